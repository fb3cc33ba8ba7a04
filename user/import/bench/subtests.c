// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/subtests.h"
#include "util/api.h"

struct subtest {
	const char *benchmark;
	const char *name;
	const char *setup;
	struct scores scores;
	size_t nr_results;
};

static bool is_namesake(const struct subtest *subtest, const char *benchmark, const char *name)
{
	return !strcmp(subtest->benchmark, benchmark) && !strcmp(subtest->name, name);
}

int subtests_add(struct subtests *all, const struct result *result)
{
	size_t i = 0;

	while (i < all->nr && !(is_namesake(&all->items[i], result->benchmark, result->name) &&
				!strcmp(all->items[i].setup, result->setup)))
		i++;
	if (i == MAX_SCORES)
		return -1;
	if (i == all->nr)
		*array_push(all->items, all->nr) = (struct subtest){
			.benchmark = result->benchmark, .name = result->name, .setup = result->setup,
		};
	for (size_t f = 0; f < result->figures.nr; f++)
		scores_put_score(&all->items[i].scores, &result->figures.items[f]);
	all->items[i].nr_results++;
	return (int)i;
}

/* A mean over only some of the results would not be the subtest's. */
static bool is_complete(const struct subtest *subtest, const struct score *score)
{
	return score->weight >= (double)subtest->nr_results;
}

/* A score of 0 has no logarithm, and a mean of the others would not be of the same subtests. */
static void put_geometric_mean(const struct subtests *all, struct scores *scores)
{
	struct score mean;
	double log_sum = 0;

	if (!all->items->scores.nr)
		return;
	mean = all->items->scores.items[0];
	for (size_t i = 0; i < all->nr; i++) {
		const struct score *score = scores_find(&all->items[i].scores, mean.name);

		if (!score || !metric_is_main(&score->metric) ||
		    !is_complete(&all->items[i], score) || !(score->value > 0) ||
		    strcmp(score->metric.unit, mean.metric.unit) != 0)
			return;
		log_sum += log(score->value);
	}
	mean.value = exp(log_sum / (double)all->nr);
	scores_put_score(scores, &mean);
}

/* Namesakes are numbered by their setups, since parallel copies end in any order. */
static char *label(const struct subtests *all, const struct subtest *subtest)
{
	size_t namesakes = 0, rank = 1;
	bool mixed = false;
	char *name, *numbered;

	for (const struct subtest *other = all->items; other < all->items + all->nr; other++) {
		mixed |= strcmp(other->benchmark, subtest->benchmark) != 0;
		if (!is_namesake(other, subtest->benchmark, subtest->name))
			continue;
		namesakes++;
		rank += strverscmp(other->setup, subtest->setup) < 0;
	}
	if (mixed && *subtest->name)
		name = xasprintf("%s.%s", subtest->benchmark, subtest->name);
	else
		name = xstrdup(*subtest->name ? subtest->name : subtest->benchmark);
	for (char *at = name; (at = strpbrk(at, " []")); at++)
		*at = '_';
	numbered = namesakes > 1 ? xasprintf("%s-%zu", name, rank) : xstrdup(name);
	free(name);
	return numbered;
}

static void put_labelled(const struct subtests *all, const struct subtest *subtest,
			 struct scores *scores)
{
	char *prefix = label(all, subtest);

	for (size_t i = 0; i < subtest->scores.nr; i++) {
		struct score score = subtest->scores.items[i];

		/* The work of different subtests does not add up. */
		if (score.metric.role == METRIC_WORK || !is_complete(subtest, &score))
			continue;
		if (metric_is_main(&score.metric))
			score.metric.role = METRIC_PLAIN;
		score.name = xasprintf("%s.%s", prefix, score.name);
		scores_put_score(scores, &score);
		free(score.name);
	}
	free(prefix);
}

void subtests_finish(struct subtests *subtests, struct scores *scores)
{
	if (subtests->nr == 1) {
		for (size_t i = 0; i < subtests->items->scores.nr; i++)
			if (is_complete(subtests->items, &subtests->items->scores.items[i]))
				scores_put_score(scores, &subtests->items->scores.items[i]);
	} else if (subtests->nr) {
		put_geometric_mean(subtests, scores);
		for (size_t i = 0; i < subtests->nr; i++)
			put_labelled(subtests, &subtests->items[i], scores);
	}
	for (size_t i = 0; i < subtests->nr; i++)
		scores_clear(&subtests->items[i].scores);
	free(subtests->items);
	*subtests = (struct subtests){};
}
