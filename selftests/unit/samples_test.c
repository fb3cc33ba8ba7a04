// SPDX-License-Identifier: GPL-2.0
/*
 * Each output in selftests/scores/samples gives its scores. Cut short, mixed with another or in
 * another locale, it gives those or none. It tries one case in STRIDE, which is 1 in the slow set.
 */
#include <ctype.h>
#include <stdlib.h>

#include "import/bench/benchmarks.h"
#include "import/bench/modular.h"
#include "ktap.h"
#include "math/api.h"
#include "util/api.h"

#define MAX_SHOWN 2
#define MAX_COPIES 6

struct output {
	char *path;
	const char *command;
	char *text;
	char *twin;		/* the same test with other figures, as a second copy prints it */
	struct strlist wanted;
	const char *shorter;
	struct scores scores;
};

static struct output *samples;
static size_t nr_samples, stride;
static struct strlist manifest;
static struct rng rng;
static bool lines_are_broken, in_script;
static struct { size_t seen, tried, scored, clean, wrong; } tally;

#define for_each_sample(s) for (struct output *(s) = samples; (s) < samples + nr_samples; (s)++)

static char *read_file(const char *name)
{
	char *path = xasprintf("selftests/%s", name), *text;
	size_t size;

	if (file_read(path, 1 << 20, &text, &size)) {
		printf("Bail out! cannot read %s\n", path);
		exit(1);
	}
	free(path);
	return text;
}

static struct scores scores_of(const char *text, const char *command)
{
	struct scores scores = {};

	benchmark_read(text, command, &scores);
	return scores;
}

/* With what a script might print before and after. */
static struct scores scores_in_script(const char *text, const char *command)
{
	char *all = xasprintf("%s%s%s", "Linux box 6.12.9 #1 SMP x86_64\nStarting 2 copies\n========\n",
			      text, "done\nreal\t0m1.204s\nuser\t0m0.101s\nsys\t0m1.020s\n");
	struct scores scores = scores_of(all, command);

	free(all);
	return scores;
}

static struct scores scores_of_both(const char *a, const char *b, const char *command)
{
	char *text = xasprintf("%s%s", a, b);
	struct scores scores = scores_of(text, command);

	free(text);
	return scores;
}

/* netperf's tables keep their figures when they cannot keep the names of their banners. */
static const struct score *find_counterpart(const struct scores *right, const struct score *score)
{
	for (size_t i = 0; strstr(score->name, "netperf-") && i < right->nr; i++)
		if (right->items[i].value == score->value)
			return &right->items[i];
	return scores_find(right, score->name);
}

/* A score in @got that @right does not have, or NULL. */
static const struct score *find_wrong(const struct scores *got, const struct scores *right)
{
	for (const struct score *s = got->items; s < got->items + got->nr; s++) {
		const struct score *r = find_counterpart(right, s);

		if (!r || fabs(s->value - r->value) > 1e-9 * r->value ||
		    strcmp(s->metric.unit, r->metric.unit) != 0 || s->metric.role != r->metric.role)
			return s;
	}
	return NULL;
}

/* Its lines in sorted order, with no empty ones, single blanks, and 0 for each run of digits. */
static char *form_of(const char *text)
{
	char *plain = xcalloc(strlen(text) + 1, 1), *to = plain, *form;
	struct strlist lines = {};

	while (*text) {
		size_t digits = strspn(text, "0123456789"), blanks = strspn(text, " \t");
		bool at_start = to == plain || to[-1] == '\n';

		if (digits)
			*to++ = '0';
		else if (blanks && !at_start && text[blanks] != '\n')
			*to++ = ' ';
		else if (!blanks && !(at_start && *text == '\n'))
			*to++ = *text;
		text += digits + blanks ?: 1;
	}
	strlist_split(&lines, plain, '\n');
	qsort(lines.items, lines.nr, sizeof(*lines.items), order_text);
	form = strlist_join(&lines, "\n");
	strlist_clear(&lines);
	free(plain);
	return form;
}

/* If digits only moved between numbers, @text is what two whole copies print for other figures. */
static bool is_clean_output(const struct output *s, const char *text)
{
	char *both = xasprintf("%s%s", s->text, s->twin), *clean = form_of(both), *form = form_of(text);
	bool same = !strcmp(form, clean);

	free(both);
	free(clean);
	free(form);
	return same;
}

static bool is_due(void)
{
	return tally.seen++ % stride == 0;
}

/* Takes over @text, which must give nothing but what one of the @nr in @right has. */
static void judge(const struct output *sample, const char *command, char *text,
		  const struct scores *right, size_t nr)
{
	static const struct output *last;
	static size_t shown;
	struct scores got = (in_script ? scores_in_script : scores_of)(text, command);
	const struct score *wrong = NULL;

	for (size_t i = 0; i < nr && (!i || wrong); i++)
		wrong = find_wrong(&got, &right[i]);
	if (wrong && lines_are_broken && is_clean_output(sample, text)) {
		tally.clean++;
		wrong = NULL;
	}
	tally.tried++;
	tally.scored += got.nr > 0;
	tally.wrong += !!wrong;
	shown = sample == last ? shown : 0;
	last = sample;
	if (wrong && shown++ < MAX_SHOWN) {
		char *safe = utf8_escape(text, true);

		printf("# %s: %s = %.9g from: %s\n", sample->path, wrong->name, wrong->value, safe);
		free(safe);
	}
	scores_clear(&got);
	free(text);
}

static void report(void)
{
	printf("# %zu tried, %zu with scores, %zu like clean output of other figures, %zu wrong\n",
	       tally.tried, tally.scored, tally.clean, tally.wrong);
	CHECK(tally.scored);
	CHECK_EQ(tally.wrong, 0);
	memset(&tally, 0, sizeof(tally));
}

static void check_wanted(const struct output *sample, const char *line)
{
	struct metric metric;
	char *name = metric_parse(strchr(line, ' ') + 1, &metric);
	const struct score *score = scores_find(&sample->scores, name);
	double value = strtod(line, NULL);
	bool ok;

	if (!strncmp(line, "none", 4))
		ok = CHECK(!score);
	else
		ok = CHECK(score) && CHECK_NEAR(score->value, value, value * 1e-4) &&
		     CHECK(!strcmp(score->metric.unit, metric.unit)) &&
		     CHECK_EQ(score->metric.better, metric.better) &&
		     CHECK_EQ(score->metric.role, metric.role);
	if (!ok)
		printf("# %s: %s\n", sample->path, line);
	free(name);
}

static void samples_give_their_scores(void)
{
	for_each_sample(s) {
		CHECK(s->wanted.nr);
		for (size_t i = 0; i < s->wanted.nr; i++)
			check_wanted(s, s->wanted.items[i]);
	}
}

/* Where line @i of @text starts, from 0; or its end. */
static size_t line_start(const char *text, size_t i)
{
	const char *at = text;

	for (; i && *at; i--)
		at = strchrnul(at, '\n') + !!strchr(at, '\n');
	return (size_t)(at - text);
}

static size_t count_lines(const char *text)
{
	size_t nr = 0;

	for (; *text; text++)
		nr += *text == '\n';
	return nr;
}

/* Of the longest shorter run within @length bytes, whose last line end may be missing. */
static struct scores shorter_scores(const struct output *s, size_t length)
{
	const char *json_end = strstr(s->text, "}}");
	size_t end = json_end && s->text + length >= json_end + 2 ? json_end + 2 - s->text : 0;
	struct scores scores;
	char *text, *next;

	for (const char *at = s->shorter ?: ""; *at; at = next) {
		size_t start = line_start(s->text, strtoul(at, &next, 10)), last = start;

		while (last && isspace((unsigned char)s->text[last - 1]))
			last--;
		while (last && s->text[last - 1] != '\n')
			last--;
		end = last < length ? start : end;
	}
	text = xstrndup(s->text, end);
	scores = scores_of(text, s->command);
	free(text);
	return scores;
}

static void cut_at_every_byte(void)
{
	for_each_sample(s) {
		for (size_t length = 0; s->text[length]; length++) {
			struct scores right[3] = { s->scores };
			size_t line = length;

			if (!is_due())
				continue;
			while (line && s->text[line - 1] != '\n')
				line--;
			right[1] = shorter_scores(s, length);
			right[2] = shorter_scores(s, line);
			judge(s, s->command, xstrndup(s->text, length), right, ARRAY_SIZE(right));
			scores_clear(&right[1]);
			scores_clear(&right[2]);
		}
	}
	report();
}

/* Adds @step to the byte at @at of the twin, unless that makes it another test. */
static void vary(struct output *s, const struct scores *same, char *at, int step)
{
	struct scores both, twin;
	bool alike;

	*at = (char)(*at + step);
	both = scores_of_both(s->text, s->twin, s->command);
	twin = scores_of(s->twin, s->command);
	alike = both.nr == same->nr && twin.nr == s->scores.nr;
	for (size_t i = 0; alike && i < both.nr; i++) {
		const struct score *score = scores_find(same, both.items[i].name);

		alike = score && both.items[i].weight == same->items[i].weight &&
			!strcmp(score->metric.unit, both.items[i].metric.unit);
	}
	*at = (char)(*at - (alike ? 0 : step));
	scores_clear(&both);
	scores_clear(&twin);
}

/* Change each number that can change, and then each unit that suits itself to its number. */
static void make_twin(struct output *s)
{
	static const struct { const char *text; char first; } others[] = {
		{ "Gbits", 'M' }, { "GBytes", 'M' }, { "Mbits", 'K' }, { "MiB", 'K' }, { "GB/sec", 'M' },
		{ "usec): min", 'n' }, { "ec0", 'a' },
	};
	struct scores same = scores_of_both(s->text, s->text, s->command);

	s->twin = xstrdup(s->text);
	for (char *at = s->twin; (at = strpbrk(at, "12345678")); at += strspn(at, "0123456789."))
		/* That is will-it-scale's number of tasks. */
		if (at == s->twin || at[-1] != '\n' || at[1] != ',')
			vary(s, &same, at, 1);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		for (const char *at = s->text; (at = strstr(at, others[i].text)); at++)
			vary(s, &same, s->twin + (at - s->text), others[i].first - *at);
	scores_clear(&same);
}

/* What two outputs give one after the other is what they should give together. */
struct pair {
	const struct output *sample;
	const char *a, *b;
	char *command;
	struct scores right[2];
};

static struct pair pair_of(const struct output *s, const struct output *other)
{
	struct pair p = { s, s->text, other ? other->text : s->twin,
			  xasprintf("%s & %s", s->command, (other ?: s)->command), {} };

	p.right[0] = scores_of_both(p.a, p.b, p.command);
	p.right[1] = scores_of_both(p.b, p.a, p.command);
	return p;
}

static void pair_clear(struct pair *p)
{
	scores_clear(&p->right[0]);
	scores_clear(&p->right[1]);
	free(p->command);
}

/* The first prints @i bytes, the second @j, and then each the rest. */
static void judge_switch(const struct pair *p, size_t i, size_t j)
{
	judge(p->sample, p->command,
	      xasprintf("%.*s%.*s%s%s", (int)i, p->a, (int)j, p->b, p->a + i, p->b + j), p->right, 2);
}

/* They take turns at random, for up to @most lines or bytes. */
static void judge_shuffle(const struct pair *p, bool by_line, size_t most)
{
	char *text = xcalloc(strlen(p->a) + strlen(p->b) + 1, 1), *to = text;
	const char *rest[2];

	rest[0] = p->a;
	rest[1] = p->b;
	for (size_t side = rng_below(&rng, 2); *rest[0] || *rest[1]; side = !side) {
		size_t nr = 1 + rng_below(&rng, most);

		nr = by_line ? line_start(rest[side], nr) : strnlen(rest[side], nr);
		to = mempcpy(to, rest[side], nr);
		rest[side] += nr;
	}
	judge(p->sample, p->command, text, p->right, 2);
}

static void copies_have_other_figures(void)
{
	for_each_sample(s) {
		struct scores twin;

		make_twin(s);
		twin = scores_of(s->twin, s->command);
		if (!CHECK(find_wrong(&twin, &s->scores)))
			printf("# %s\n", s->path);
		scores_clear(&twin);
	}
}

static void copies_mixed_by_line(void)
{
	for_each_sample(s) {
		struct pair p = pair_of(s, NULL);
		size_t nr = count_lines(s->text);

		for (size_t i = 0; i < nr * (nr + 1); i++)
			if (is_due())
				judge_switch(&p, line_start(p.a, i % nr), line_start(p.b, i / nr));
		for (size_t i = 0; i < 200; i++)
			if (is_due())
				judge_shuffle(&p, true, 1 + i % 8);
		pair_clear(&p);
	}
	report();
}

static void copies_mixed_within_lines(void)
{
	for_each_sample(s) {
		struct pair p = pair_of(s, NULL);
		size_t length = strlen(s->text);

		for (size_t i = 0; i < length; i++) {
			if (!is_due())
				continue;
			judge_switch(&p, i, length);
		}
		pair_clear(&p);
	}
	report();
}

static void copies_mixed_at_random_bytes(void)
{
	for_each_sample(s) {
		struct pair p = pair_of(s, NULL);

		for (size_t i = 0; i < 200; i++)
			if (is_due())
				judge_shuffle(&p, false, strlen(s->text));
		pair_clear(&p);
	}
	report();
}

/* As stdio does on a pipe, each of @nr copies writes a block of @size bytes whenever it runs. */
static void judge_blocks(const struct output *s, size_t nr, size_t size)
{
	size_t length = strlen(s->text), done[MAX_COPIES] = {};
	char *mixed = xcalloc(nr * length + 1, 1), *to = mixed;
	/* The whole outputs, in the order in which they began, and in which they ended. */
	struct strlist orders[2] = {};
	struct scores right[2];

	while (orders[1].nr < nr) {
		size_t i = rng_below(&rng, nr), left = length - done[i], block = left < size ? left : size;
		const char *text = i % 2 ? s->twin : s->text;

		if (!done[i])
			strlist_add(&orders[0], text);
		if (left && block == left)
			strlist_add(&orders[1], text);
		to = mempcpy(to, text + done[i], block);
		done[i] += block;
	}
	for (size_t k = 0; k < 2; k++) {
		char *apart = strlist_join(&orders[k], "");

		right[k] = scores_of(apart, s->command);
		strlist_clear(&orders[k]);
		free(apart);
	}
	judge(s, s->command, mixed, right, 2);
	scores_clear(&right[0]);
	scores_clear(&right[1]);
}

static void copies_write_in_blocks(void)
{
	for_each_sample(s) {
		for (size_t i = 0; i < 400; i++) {
			in_script = i % 2;
			if (is_due())
				judge_blocks(s, 2 + i % (MAX_COPIES - 1),
					     strlen(s->text) * (25 + rng_below(&rng, 75)) / 100 + 1);
		}
	}
	in_script = false;
	report();
}

static void a_script_hides_no_break(void)
{
	in_script = true;
	copies_mixed_within_lines();
	copies_mixed_at_random_bytes();
	in_script = false;
}

static void a_script_is_not_taken_for_a_break(void)
{
	for_each_sample(s) {
		/* A bare number is a score only if it is all that was printed. */
		for (int copies = 1; count_lines(s->text) > 1 && copies <= 3; copies++) {
			char *text = xasprintf("%s%s%s", s->text, copies > 1 ? s->twin : "",
					       copies > 2 ? s->text : "");
			struct scores right = scores_of(text, s->command);
			struct scores got = scores_in_script(text, s->command);

			if (!CHECK(got.nr == right.nr && !find_wrong(&got, &right)))
				printf("# %s, %d copies\n", s->path, copies);
			scores_clear(&right);
			scores_clear(&got);
			free(text);
		}
	}
}

static void a_long_log_is_not_taken_for_a_break(void)
{
	char *prose = read_file("../LICENSE");

	for (size_t first = 0; first < 200; first += 10) {
		for (size_t nr = 10; nr < 70; nr++) {
			size_t from = line_start(prose, first);
			char *log = xstrndup(prose + from, line_start(prose + from, nr));
			struct scores got = scores_of_both(log, "Pipe latency: 4.2 microseconds\n", "");

			CHECK_EQ(got.nr, 1);
			scores_clear(&got);
			free(log);
		}
	}
	free(prose);
}

/* Each of these has every letter an even number of times, and lines that come only once. */
static void repeats_are_not_taken_for_broken_copies(void)
{
	static const char *const between[] = {
		"--------\n", "0\n", "# Thread 0: 1 2\n# Thread 0: 3\n",
		"pipe small\npipe large\nsocket small\nsocket large\n", "8\n--------\n", "run a\nrun b\n",
		"pkg: ring\nok ring 1.2s\npkg: ring/io\nok ring/io 0.4s\n", "cpu0 cpu1\n",
	};
	char *text = read_file("scores/hackbench.txt");

	for (size_t i = 0; i < ARRAY_SIZE(between); i++) {
		char *first = xasprintf("%s%s", text, between[i]);
		struct scores got = scores_of_both(first, text, "");

		if (CHECK_EQ(got.nr, 1))
			CHECK_NEAR(got.items->value, 0.041, 1e-9);
		scores_clear(&got);
		free(first);
	}
	free(text);
}

static void different_tests_mixed_by_line(void)
{
	for_each_sample(s) {
		for (const struct output *other = samples; other < s; other++) {
			struct pair p;

			if (!is_due())
				continue;
			p = pair_of(s, other);
			/* A program's JSON hides its text, and so gives no answer for the two. */
			for (size_t i = 0; i < 8 && find_wrong(p.right, &s->scores) &&
			     find_wrong(p.right, &other->scores); i++)
				judge_shuffle(&p, true, 1 + i);
			pair_clear(&p);
		}
	}
	report();
}

/* @text with every plain number as printf's ' flag gives it. */
static char *localise(const char *text, const char *mark, const char *separator)
{
	char *result = xcalloc(strlen(text) + 1, 4), *to = result;

	while (*text) {
		size_t run = strspn(text, "0123456789."), digits = strspn(text, "0123456789");
		bool plain = digits && !memchr(text + digits + 1, '.', run - digits - (run > digits));

		if (!plain) {
			to = mempcpy(to, text, run ?: 1);
			text += run ?: 1;
			continue;
		}
		for (bool padded = *text == '0'; digits; run--) {
			*to++ = *text++;
			if (--digits && digits % 3 == 0 && !padded)
				to = stpcpy(to, separator);
		}
		if (run > 1) {
			to = mempcpy(stpcpy(to, mark), text + 1, run - 1);
			text += run;
		}
	}
	return result;
}

static void other_locales(void)
{
	static const char *const locales[][2] = {
		{ ",", "" }, { ",", "." }, { ".", "," }, { ",", "\u202f" }, { ",", "\u00a0" },
		{ ".", "'" }, { ".", "\u2019" },
	};

	for_each_sample(s) {
		for (size_t i = 0; i < ARRAY_SIZE(locales); i++) {
			char *text = localise(s->text, locales[i][0], locales[i][1]);
			struct scores got = scores_of(text, s->command);

			/* Of these programs, only perf follows the locale. */
			if (strstr(s->path, "/perf-") && !CHECK_EQ(got.nr, s->scores.nr))
				printf("# %s, locale %zu\n", s->path, i);
			judge(s, s->command, text, &s->scores, 1);
			scores_clear(&got);
		}
	}
	report();
}

static void logs_and_mails_change_nothing(void)
{
	static const char *const around[][2] = {
		{ "", "\r\n" }, { "> ", "\n" }, { "[  303.181283] ", "\n" }, { "", "\t\n\n" },
		{ "2025-03-03T10:00:00.123Z ", "\n" }, { "[10:00:00] ", "\n" },
		{ "\033[1;32m", "\033[0m\n" },
	};

	for_each_sample(s) {
		for (size_t i = 0; i < ARRAY_SIZE(around); i++) {
			char *joint = xasprintf("%s%s", around[i][1], around[i][0]), *body, *text;
			struct strlist lines = {};
			struct scores got;

			strlist_split(&lines, s->text, '\n');
			body = strlist_join(&lines, joint);
			text = xasprintf("\ufeff%s%s", around[i][0], body);
			got = scores_of(text, s->command);
			if (!CHECK(got.nr == s->scores.nr && !find_wrong(&got, &s->scores)))
				printf("# %s, form %zu\n", s->path, i);
			scores_clear(&got);
			strlist_clear(&lines);
			free(joint);
			free(body);
			free(text);
		}
	}
}

/* The third is the sum of the first two modulo 2, but not modulo 3. */
static void dependence_is_modulo_the_prime(void)
{
	for (unsigned int prime = 2; prime <= 3; prime++) {
		unsigned char vectors[][4] = { { 1, 1, 0 }, { 0, 1, 1 }, { 1, 0, 1 }, { 1, 0, 0, 1 }, {} };
		bool independent[ARRAY_SIZE(vectors)];

		modular_find_independent(*vectors, ARRAY_SIZE(vectors), 4, prime, independent);
		for (size_t i = 0; i < 3; i++)
			CHECK_EQ(independent[i], prime == 3);
		CHECK(independent[3] && !independent[4]);
	}
}

static void load_samples(void)
{
	char *text = read_file("scores/samples");
	struct output *s = NULL;

	strlist_split(&manifest, text, '\n');
	for (size_t i = 0; i < manifest.nr; i++) {
		char *line = manifest.items[i];

		if (isalpha((unsigned char)*line)) {
			s = array_push(samples, nr_samples);
			s->path = strsep(&line, " ");
			s->command = line;
			s->text = read_file(s->path);
			s->scores = scores_of(s->text, s->command);
		} else if (s && !strncmp(line, "\tshorter", 8)) {
			s->shorter = line + 8;
		} else if (s && *line == '\t') {
			strlist_add(&s->wanted, line + 1);
		}
	}
	free(text);
}

int main(void)
{
	stride = strtoul(getenv("STRIDE") ?: "23", NULL, 10) ?: 1;
	rng_seed(&rng, 1);
	load_samples();
	RUN(dependence_is_modulo_the_prime);
	RUN(samples_give_their_scores);
	RUN(logs_and_mails_change_nothing);
	RUN(other_locales);
	RUN(cut_at_every_byte);
	RUN(copies_have_other_figures);
	RUN(copies_mixed_by_line);
	RUN(repeats_are_not_taken_for_broken_copies);
	RUN(a_script_is_not_taken_for_a_break);
	RUN(a_long_log_is_not_taken_for_a_break);
	RUN(different_tests_mixed_by_line);
	RUN(copies_write_in_blocks);
	lines_are_broken = true;
	RUN(copies_mixed_within_lines);
	RUN(copies_mixed_at_random_bytes);
	RUN(a_script_hides_no_break);
	return ktap_done();
}
