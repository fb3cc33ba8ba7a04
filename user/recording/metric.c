// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording/metric.h"
#include "util/alloc.h"

static const char *const directions[] = {
	[BETTER_UNKNOWN] = "",
	[BETTER_LOWER] = "lower",
	[BETTER_HIGHER] = "higher",
};

static const char *const roles[] = {
	[METRIC_PLAIN] = "",
	[METRIC_SCORE] = "score",
	[METRIC_RATE] = "rate",
	[METRIC_TAIL] = "tail",
	[METRIC_WORK] = "work",
	[METRIC_INFO] = "info",
};

/* Patterns for fnmatch(), each tried on every word of a name. */
static const char *const tail_words[] = { "p9[0-9]*", "9[0-9]*th", "max", "tail", "worst", NULL };
static const char *const latency_words[] = { "lat", "*latenc*", NULL };
static const char *const higher_words[] = {
	"*/s", "*/sec", "throughput", "bandwidth", "ops", "iops", "[rtqfp]ps", "[kmg]bps",
	"score", NULL
};

static const char *const lower_words[] = {
	"*time", "duration", "delay", "s", "[num]s", "sec", "secs", "[num]sec*", "seconds",
	"[num]s/*", "p[0-9]*", NULL
};

static bool has_word(const char *text, const char *const *patterns)
{
	char *copy = xstrdup(text), *rest = copy;
	bool found = false;

	for (char *word; !found && (word = strsep(&rest, " _-.:()"));)
		for (const char *const *pattern = patterns; *pattern && !found; pattern++)
			found = !fnmatch(*pattern, word, FNM_CASEFOLD);
	free(copy);
	return found;
}

static enum metric_better guess_direction(const char *text)
{
	/* "ops_latency" and "us_per_op" are latencies, and "ops_per_sec" is none. */
	if (has_word(text, latency_words) || !fnmatch("*s*[_ -]per[_ -]op*", text, FNM_CASEFOLD))
		return BETTER_LOWER;
	if (has_word(text, higher_words) || !fnmatch("*per[_ -]s*", text, FNM_CASEFOLD))
		return BETTER_HIGHER;
	return has_word(text, lower_words) ? BETTER_LOWER : BETTER_UNKNOWN;
}

static void guess(const char *name, struct metric *metric)
{
	if (!metric->better && metric->role == METRIC_RATE)
		metric->better = BETTER_HIGHER;
	if (!metric->better && metric->role == METRIC_TAIL)
		metric->better = BETTER_LOWER;
	if (metric->role == METRIC_WORK || metric->role == METRIC_INFO)
		return;
	if (!metric->better)
		metric->better = guess_direction(metric->unit) ?: guess_direction(name);
	if (!metric->role && metric->better == BETTER_LOWER && has_word(name, tail_words))
		metric->role = METRIC_TAIL;
}

static size_t find_word(const char *const *words, size_t nr, const char *word)
{
	while (--nr && strcasecmp(words[nr], word))
		;
	return nr;
}

static void take_words(char *words, struct metric *metric)
{
	for (char *word; (word = strsep(&words, " ,"));) {
		size_t better = find_word(directions, ARRAY_SIZE(directions), word);
		size_t role = find_word(roles, ARRAY_SIZE(roles), word);

		if (better)
			metric->better = (enum metric_better)better;
		else if (role)
			metric->role = (enum metric_role)role;
		else if (*word)
			snprintf(metric->unit, sizeof(metric->unit), "%s", word);
	}
}

/* Where the words start, if there are any. */
static const char *find_bracket(const char *spelling)
{
	const char *bracket = strrchr(spelling, '[');

	return bracket && bracket > spelling && spelling[strlen(spelling) - 1] == ']' ? bracket : NULL;
}

static size_t name_length(const char *spelling)
{
	const char *end = find_bracket(spelling) ?: strchr(spelling, '\0');

	while (*end && end > spelling + 1 && end[-1] == ' ')
		end--;
	return (size_t)(end - spelling);
}

char *metric_parse(const char *spelling, struct metric *metric)
{
	const char *bracket = find_bracket(spelling);
	char *name = xstrdup(spelling);

	*metric = (struct metric){};
	if (bracket) {
		name[strlen(name) - 1] = '\0';
		take_words(name + (bracket - spelling) + 1, metric);
		name[name_length(spelling)] = '\0';
	}
	guess(name, metric);
	return name;
}

char *metric_spelling(const char *name, const struct metric *metric)
{
	const char *const all[] = { metric->unit, directions[metric->better], roles[metric->role] };
	struct strlist words = {};
	char *joined, *spelling;

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		if (*all[i])
			strlist_add(&words, all[i]);
	joined = strlist_join(&words, " ");
	spelling = words.nr || find_bracket(name) ? xasprintf("%s[%s]", name, joined) : xstrdup(name);
	free(joined);
	strlist_clear(&words);
	return spelling;
}

char *metric_spell(const struct recording *rec, size_t index)
{
	struct metric metric = metric_traits(rec, index);

	return metric_spelling(rec->metric_names.items[index], &metric);
}

struct metric metric_traits(const struct recording *rec, size_t index)
{
	const char *name = rec->metric_names.items[index];
	struct metric metric = {};

	for (size_t i = 0; i < rec->metric_traits.nr; i++) {
		const char *spelling = rec->metric_traits.items[i];

		if (name_length(spelling) == strlen(name) && !strncmp(spelling, name, strlen(name))) {
			free(metric_parse(spelling, &metric));
			return metric;
		}
	}
	guess(name, &metric);
	return metric;
}

size_t metric_add(struct recording *rec, const char *name, const struct metric *metric)
{
	size_t nr = rec->metric_names.nr;
	char *spelling;

	for (size_t i = 0; i < nr; i++)
		if (!strcmp(rec->metric_names.items[i], name))
			return i;
	spelling = metric_spelling(name, metric);
	strlist_add(&rec->metric_names, name);
	strlist_add(&rec->metric_traits, spelling);
	free(spelling);
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		if (!run->metrics)
			continue;
		run->metrics = xreallocarray(run->metrics, nr + 1, sizeof(*run->metrics));
		run->metrics[nr] = NAN;
	}
	return nr;
}

static int find_role(const struct recording *rec, enum metric_role a, enum metric_role b)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		enum metric_role role = metric_traits(rec, i).role;

		if (role == a || role == b)
			return (int)i;
	}
	return -1;
}

int metric_main(const struct recording *rec)
{
	return find_role(rec, METRIC_SCORE, METRIC_RATE);
}

double run_work(const struct recording *rec, const struct run *run)
{
	int work, rate;

	if (!run->metrics)
		return NAN;
	work = find_role(rec, METRIC_WORK, METRIC_WORK);
	if (work >= 0)
		return run->metrics[work];
	rate = find_role(rec, METRIC_RATE, METRIC_RATE);
	if (rate < 0)
		return NAN;
	return run->metrics[rate] * (isnan(run->wall_s) ? run->time_s : run->wall_s);
}
