// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/schedstat_parse.h"
#include "util/api.h"

#define FIRST_VERSION	15
#define LAST_VERSION	17
/* The numbers of a domain line: with one imbalance in each group, and with four. */
#define NARROW		(NR_DOMAIN_FIELDS - NR_IDLE_TYPES * 4UL)
#define WIDE		(NR_DOMAIN_FIELDS - NR_IDLE_TYPES)
#define MAX_WORDS	(WIDE + 3)
#define BLANKS		" \t\f\v"

struct line {
	char *words[MAX_WORDS];
	size_t nr;		/* can be more than are kept */
	size_t number;
};

struct parser {
	struct sched_readings *readings;
	struct schedstat *stat;		/* the one being read */
	size_t first_line;		/* of that */
	size_t shape;			/* the numbers on its domain lines, once known */
	char *rest;
	struct line line;
	struct line next;		/* has no words at the end of the text */
	struct error *err;
};

#define fail(p, fmt, ...) \
	error_set((p)->err, -EINVAL, "line %zu: " fmt, (p)->line.number, ##__VA_ARGS__)

static void add_word(struct line *line, char *word)
{
	if (line->nr < MAX_WORDS)
		line->words[line->nr] = word;
	line->nr++;
}

/* Read ahead to a line that has more on it than blanks and a mail's quoting. */
static void look_ahead(struct parser *p)
{
	for (p->next.nr = 0; !p->next.nr && p->rest; p->next.number++) {
		char *text = strsep(&p->rest, "\n"), *word;

		text += strspn(text, BLANKS ">|");
		while ((word = strsep(&text, BLANKS)))
			if (*word)
				add_word(&p->next, word);
	}
}

static bool is_number(const char *word)
{
	return *word && !word[strspn(word, "0123456789")];
}

/* Whether the line starts with @prefix and a number, as in "cpu3". */
static bool starts_with(const struct line *line, const char *prefix)
{
	return !strncmp(line->words[0], prefix, strlen(prefix)) &&
	       is_number(line->words[0] + strlen(prefix));
}

/* A mail program breaks long lines. Take back the pieces, until there are @wanted words. */
static void unwrap(struct parser *p, size_t wanted)
{
	while (p->line.nr < wanted && p->next.nr && p->next.nr <= MAX_WORDS &&
	       (is_number(p->next.words[0]) ||
		(p->line.nr <= 2 && sched_mask_valid(p->next.words[0])))) {
		for (size_t i = 0; i < p->next.nr; i++)
			add_word(&p->line, p->next.words[i]);
		look_ahead(p);
	}
}

static int parse_number(struct parser *p, const char *word, uint64_t max, uint64_t *value)
{
	if (!is_number(word))
		return fail(p, "'%.40s' is not a number", word);
	*value = strtoull(word, NULL, 10);
	return *value > max ? fail(p, "%.40s is too large for its field", word) : 0;
}

static int wrong_shape(struct parser *p, size_t found, size_t wanted)
{
	if (found < wanted && !p->next.nr)
		return fail(p, "the copy is truncated: %.20s has only %zu of its %zu numbers",
			    p->line.words[0], found, wanted);
	return fail(p, "unknown shape: %.20s has %zu numbers, where %zu are expected; the line is damaged, or this kernel has changed the format",
		    p->line.words[0], found, wanted);
}

static int parse_cpu(struct parser *p)
{
	struct schedstat *stat = p->stat;
	struct sched_cpu *cpu;
	uint64_t number;
	int ret;

	unwrap(p, NR_CPU_FIELDS + 1);
	if (p->line.nr != NR_CPU_FIELDS + 1)
		return wrong_shape(p, p->line.nr - 1, NR_CPU_FIELDS);
	ret = parse_number(p, p->line.words[0] + strlen("cpu"), SCHED_MAX_CPUS - 1, &number);
	if (ret)
		return ret;
	if (stat->nr_cpus && stat->cpus[stat->nr_cpus - 1].cpu >= number)
		return fail(p, "cpu%u is repeated or out of order", (unsigned int)number);

	cpu = schedstat_get_cpu(stat, (unsigned int)number);
	for (size_t i = 0; !ret && i < NR_CPU_FIELDS; i++)
		ret = parse_number(p, p->line.words[i + 1], INT64_MAX, &cpu->values[i]);
	return ret;
}

/* The shape outranks the version: some commits print 16, and the lines of 17. */
static int parse_domain_values(struct parser *p, char *const *words, uint64_t *values)
{
	bool wide = p->shape == WIDE, idle_first = !wide && p->stat->version == 15;
	int ret = 0;

	for (size_t group = 0; group < NR_IDLE_TYPES; group++) {
		size_t idle = idle_first && group != IDLE_NEWIDLE ? !group : group;

		for (size_t i = 0; !ret && i < NR_LB_FIELDS; i++) {
			bool kind = i > LB_IMBALANCE && i <= LB_IMBALANCE_MISFIT;

			if (wide ? i == LB_IMBALANCE : kind)
				values[DOMAIN_LB(idle, i)] = SCHED_UNKNOWN;
			else
				ret = parse_number(p, *words++, INT64_MAX, &values[DOMAIN_LB(idle, i)]);
		}
	}
	for (size_t i = 0; !ret && i < NR_MOVE_FIELDS; i++)
		ret = parse_number(p, *words++, INT64_MAX, &values[DOMAIN_MOVE(i)]);
	return ret;
}

static int parse_domain(struct parser *p)
{
	struct line *line = &p->line;
	struct sched_domain domain = {};
	size_t head, found, wanted;
	struct sched_cpu *cpu;
	uint64_t level;
	int ret;

	if (!p->stat->nr_cpus)
		return fail(p, "a domain comes before any cpu line");
	cpu = &p->stat->cpus[p->stat->nr_cpus - 1];
	unwrap(p, 2);
	head = line->nr > 1 && isupper((unsigned char)*line->words[1]) ? 3 : 2;
	unwrap(p, head + (p->shape ?: WIDE));

	found = line->nr > head ? line->nr - head : 0;
	wanted = p->shape ?: p->stat->version < LAST_VERSION ? NARROW : WIDE;
	if (!p->shape && (found == WIDE || (found == NARROW && p->next.nr)))
		wanted = found;
	if (found != wanted)
		return wrong_shape(p, found, wanted);
	p->shape = found;

	ret = parse_number(p, line->words[0] + strlen("domain"), SCHED_MAX_LEVELS - 1, &level);
	if (ret)
		return ret;
	if (level != cpu->nr_domains)
		return fail(p, "domain%zu of cpu%u is expected here; a line is missing or repeated",
			    cpu->nr_domains, cpu->cpu);
	domain.level = (unsigned int)level;
	domain.name = head == 3 ? line->words[1] : NULL;
	domain.mask = line->words[head - 1];
	if (!sched_mask_valid(domain.mask))
		return fail(p, "unknown shape: '%.40s' is not a mask of CPUs", domain.mask);
	ret = parse_domain_values(p, line->words + head, domain.values);
	if (!ret)
		sched_cpu_add_domain(cpu, &domain);
	return ret;
}

static const char *widest_mask(const struct sched_cpu *cpu)
{
	return cpu->nr_domains ? cpu->domains[cpu->nr_domains - 1].mask : "";
}

struct cpulist schedstat_unlisted_cpus(const struct schedstat *stat)
{
	struct cpulist unlisted = {};

	for (size_t i = 0; i < stat->nr_cpus; i++) {
		struct cpulist span;

		if (i && !strcmp(widest_mask(&stat->cpus[i]), widest_mask(&stat->cpus[i - 1])))
			continue;
		span = sched_mask_cpus(widest_mask(&stat->cpus[i]));
		for (size_t k = 0; k < span.nr; k++)
			if (!schedstat_find_cpu(stat, span.cpus[k]) &&
			    !cpulist_has(&unlisted, span.cpus[k]))
				cpulist_add(&unlisted, span.cpus[k]);
		cpulist_clear(&span);
	}
	return unlisted;
}

/* CPUs that balance with each other have the same widest domain. */
static bool lacks_domains(const struct schedstat *stat, const struct sched_cpu *last)
{
	struct cpulist own = sched_mask_cpus(widest_mask(last));
	bool lacks = false;

	for (const struct sched_cpu *cpu = stat->cpus; cpu < last && !lacks; cpu++) {
		struct cpulist span;

		if (cpulist_has(&own, cpu->cpu))
			continue;
		span = sched_mask_cpus(widest_mask(cpu));
		lacks = cpulist_has(&span, last->cpu);
		cpulist_clear(&span);
	}
	cpulist_clear(&own);
	return lacks;
}

/* A copy that was cut between two lines shows only in the masks. */
static int check_complete(struct parser *p)
{
	const struct schedstat *stat = p->stat;
	const struct sched_cpu *last;
	struct cpulist unlisted;
	bool cut;

	if (!stat)
		return 0;
	if (!stat->nr_cpus)
		return fail(p, "the copy is truncated: it has no cpu line");
	if (stat->ticks == SCHED_UNKNOWN)
		return error_set(p->err, -EINVAL, "line %zu: no timestamp follows the version",
				 p->first_line);
	last = &stat->cpus[stat->nr_cpus - 1];
	unlisted = schedstat_unlisted_cpus(stat);
	/* One CPU can go offline while the file is being read. */
	cut = unlisted.nr > 1 && unlisted.cpus[unlisted.nr - 2] > last->cpu;
	cpulist_clear(&unlisted);
	if (cut)
		return fail(p, "the copy is truncated: it ends with cpu%u, but its masks have more CPUs",
			    last->cpu);
	if (lacks_domains(stat, last))
		return fail(p, "the copy is truncated: a domain line of cpu%u is missing", last->cpu);
	return 0;
}

static int parse_version(struct parser *p)
{
	uint64_t version = strtoull(p->line.words[1], NULL, 10);
	int ret = check_complete(p);

	if (ret)
		return ret;
	/* Version 16 changed the order of the numbers, and nothing else. */
	if (version < FIRST_VERSION || version > LAST_VERSION)
		return fail(p, "unknown schedstat version %.20s; fncost reads versions %d to %d",
			    p->line.words[1], FIRST_VERSION, LAST_VERSION);
	p->stat = schedstat_create();
	*array_push(p->readings->items, p->readings->nr) = p->stat;
	p->stat->version = (unsigned int)version;
	p->stat->ticks = SCHED_UNKNOWN;
	p->first_line = p->line.number;
	p->shape = 0;
	return 0;
}

static bool is_setting(const struct line *line, const char *name)
{
	return line->nr == 2 && !strcmp(line->words[0], name) && is_number(line->words[1]);
}

/* "cpu3 looks odd" is part of the mail. */
static bool has_numbers(const struct line *line)
{
	for (size_t i = 1; i < line->nr && i < MAX_WORDS; i++)
		if (is_number(line->words[i]))
			return true;
	return line->nr <= 3 && (line->nr == 1 || !islower((unsigned char)*line->words[1]));
}

/* Any other line is a prompt, prose, or something that a vendor's kernel adds. */
static int parse_line(struct parser *p)
{
	const struct line *line = &p->line;

	/* "version 2" may be about a patch. */
	if (is_setting(line, "version") &&
	    (!p->next.nr || is_setting(&p->next, "timestamp") || starts_with(&p->next, "cpu")))
		return parse_version(p);
	if (!p->stat)
		return 0;
	if (is_setting(line, "timestamp") && !p->stat->nr_cpus)
		return parse_number(p, line->words[1], INT64_MAX, &p->stat->ticks);
	if (starts_with(line, "cpu") && has_numbers(line))
		return parse_cpu(p);
	if (starts_with(line, "domain") && has_numbers(line))
		return parse_domain(p);
	return 0;
}

int schedstat_parse(struct sched_readings *readings, const char *data, size_t size,
		    struct error *err)
{
	struct parser p = { .readings = readings, .err = err };
	char *text;
	int ret = utf8_read_text(data, size, &text, err);

	if (ret)
		return error_set(err, ret, "it is no copy of /proc/schedstat: %s", err->msg);
	/* Web mail pads with no-break spaces. */
	for (char *at = text; (at = strstr(at, "\u00a0"));)
		memset(at, ' ', 2);
	p.rest = text;
	for (look_ahead(&p); !ret && p.next.nr;) {
		p.line = p.next;
		look_ahead(&p);
		ret = parse_line(&p);
	}
	ret = ret ?: check_complete(&p);
	if (!ret && !p.line.nr)
		ret = error_set(err, -ENOMSG,
				"it is empty; a kernel without CONFIG_SCHEDSTATS has no /proc/schedstat to copy");
	else if (!ret && !p.stat && memmem(data, size, "schedstat: No such", 18))
		ret = error_set(err, -ENOMSG,
				"that kernel has no /proc/schedstat; build it with CONFIG_SCHEDSTATS=y");
	else if (!ret && !p.stat)
		ret = error_set(err, -ENOMSG,
				"it has no 'version' and 'timestamp' lines, so it is no copy of /proc/schedstat, or one whose start is truncated");
	free(text);
	return ret;
}

void sched_readings_clear(struct sched_readings *readings)
{
	for (size_t i = 0; i < readings->nr; i++)
		schedstat_destroy(readings->items[i]);
	free(readings->items);
	*readings = (struct sched_readings){};
}
