// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/scores.h"
#include "util/api.h"

struct score *scores_find(const struct scores *scores, const char *name)
{
	for (size_t i = 0; i < scores->nr; i++)
		if (!strcmp(scores->items[i].name, name))
			return &scores->items[i];
	return NULL;
}

static enum combining usual_combining(const struct score *score)
{
	if (score->metric.role == METRIC_WORK)
		return COMBINE_SUM;
	return same_text(strrchr(score->name, '_'), "_max") ? COMBINE_MAX : COMBINE_USUALLY;
}

void scores_combine(struct scores *scores, const struct score *score, enum combining how)
{
	struct score *known = scores_find(scores, score->name);

	if (!(fabs(score->value) <= MAX_VALUE) || (!known && scores->nr == MAX_SCORES))
		return;
	if (!known) {
		known = array_push(scores->items, scores->nr);
		*known = *score;
		known->name = xstrdup(score->name);
		return;
	}
	how = how ?: usual_combining(known);
	known->weight += score->weight;
	if (how == COMBINE_SUM)
		known->value += score->value;
	else if (how == COMBINE_MAX)
		known->value = fmax(known->value, score->value);
	else
		known->value += (score->value - known->value) * score->weight / known->weight;
}

void scores_put_score(struct scores *scores, const struct score *score)
{
	struct score one = *score;

	one.weight = 1;
	scores_combine(scores, &one, COMBINE_USUALLY);
}

void scores_put(struct scores *scores, double value, const char *spelling)
{
	struct score score = { .value = value };

	score.name = metric_parse(spelling, &score.metric);
	scores_put_score(scores, &score);
	free(score.name);
}

void scores_store(const struct scores *scores, struct recording *rec, struct run *run)
{
	size_t had = run->metrics ? rec->metric_names.nr : 0;

	if (!scores->nr)
		return;
	for (size_t i = 0; i < scores->nr; i++)
		metric_add(rec, scores->items[i].name, &scores->items[i].metric);
	run->metrics = xreallocarray(run->metrics, rec->metric_names.nr, sizeof(*run->metrics));
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		const struct score *score = scores_find(scores, rec->metric_names.items[i]);

		if (score || i >= had)
			run->metrics[i] = score ? score->value : NAN;
	}
}

void scores_clear(struct scores *scores)
{
	for (size_t i = 0; i < scores->nr; i++)
		free(scores->items[i].name);
	free(scores->items);
	free(scores->refusal);
	*scores = (struct scores){};
}
