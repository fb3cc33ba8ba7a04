// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording/direction.h"
#include "recording/metric.h"
#include "recording/unit.h"
#include "util/api.h"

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

static void guess(const char *name, struct metric *metric)
{
	if (!metric->better && metric->role == METRIC_RATE)
		metric->better = BETTER_HIGHER;
	if (!metric->better && metric->role == METRIC_TAIL)
		metric->better = BETTER_LOWER;
	if (metric->role == METRIC_WORK || metric->role == METRIC_INFO)
		return;
	if (!metric->better)
		metric->better = direction_of(name, metric->unit);
	if (!metric->role && metric->better == BETTER_LOWER && direction_is_tail(name))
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
	const char *bracket = strrchr(spelling, '['), *end = strrchr(spelling, ']');

	return bracket && bracket > spelling && end && !end[1] ? bracket : NULL;
}

static size_t name_length(const char *spelling)
{
	const char *end = find_bracket(spelling) ?: strchr(spelling, '\0');

	while (*end && end > spelling + 1 && end[-1] == ' ')
		end--;
	return (size_t)(end - spelling);
}

/* Only what @spelling says outright. */
static void read_bracket(const char *spelling, struct metric *metric)
{
	const char *bracket = find_bracket(spelling);
	char *words = xstrdup(bracket ? bracket + 1 : "]");

	*metric = (struct metric){};
	words[strlen(words) - 1] = '\0';
	take_words(words, metric);
	free(words);
}

char *metric_parse(const char *spelling, struct metric *metric)
{
	char *name = xstrdup(spelling);

	name[name_length(spelling)] = '\0';
	read_bracket(spelling, metric);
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

static char **find_spelling(const struct recording *rec, const char *name)
{
	size_t length = strlen(name);

	for (size_t i = 0; i < rec->metric_traits.nr; i++) {
		char **spelling = &rec->metric_traits.items[i];

		if (!strncmp(*spelling, name, length) && name_length(*spelling) == length)
			return spelling;
	}
	return NULL;
}

struct metric metric_traits(const struct recording *rec, size_t index)
{
	const char *name = rec->metric_names.items[index];
	char **spelling = find_spelling(rec, name);
	struct metric metric = {};

	if (spelling)
		free(metric_parse(*spelling, &metric));
	else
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

int metric_set_direction(struct recording *rec, const char *spelling)
{
	char *glob = xstrndup(spelling, name_length(spelling));
	struct metric said;
	int nr = 0;

	read_bracket(spelling, &said);
	for (size_t i = 0; said.better && i < rec->metric_names.nr; i++) {
		const char *name = rec->metric_names.items[i];
		struct metric metric = metric_traits(rec, i);
		char **known = find_spelling(rec, name);

		if (strcmp(glob, name) != 0 && fnmatch(glob, name, 0))
			continue;
		metric.better = said.better;
		metric.role = said.role ?: metric.role == METRIC_INFO ? METRIC_PLAIN : metric.role;
		known = known ?: array_push(rec->metric_traits.items, rec->metric_traits.nr);
		free(*known);
		*known = metric_spelling(name, &metric);
		nr++;
	}
	free(glob);
	return said.better ? nr : -EINVAL;
}

static void convert(struct recording *rec, size_t index, double factor, const char *unit)
{
	const char *name = rec->metric_names.items[index];
	struct metric metric = metric_traits(rec, index);
	char **spelling = find_spelling(rec, name);

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->metrics)
			run->metrics[index] *= factor;
	snprintf(metric.unit, sizeof(metric.unit), "%s", unit);
	free(*spelling);
	*spelling = metric_spelling(name, &metric);
}

int metric_adopt_units(struct recording *rec, const struct recording *model, struct error *err)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		int index = strlist_find(&model->metric_names, rec->metric_names.items[i]);
		struct metric ours = metric_traits(rec, i), theirs;
		double factor;

		if (index < 0 || !*ours.unit)
			continue;
		theirs = metric_traits(model, (size_t)index);
		factor = *theirs.unit ? unit_factor(ours.unit, theirs.unit) : 1;
		if (isnan(factor))
			return error_set(err, -EINVAL,
					 "%.80s is in %s in %s, but in %s in %s; measure both in the same way",
					 rec->metric_names.items[i], theirs.unit, model->path, ours.unit,
					 rec->path);
		if (factor != 1)
			convert(rec, i, factor, theirs.unit);
	}
	return 0;
}

static int find_role(const struct recording *rec, enum metric_role a, enum metric_role b)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		char **spelling = find_spelling(rec, rec->metric_names.items[i]);
		struct metric metric;

		read_bracket(spelling ? *spelling : "", &metric);
		if (metric.role == a || metric.role == b)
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
