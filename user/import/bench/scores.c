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

static void combine(struct score *score, double value)
{
	const char *last_word = strrchr(score->name, '_');

	score->nr_values++;
	if (score->metric.role == METRIC_WORK)
		score->value += value;
	else if (last_word && !strcmp(last_word, "_max"))
		score->value = fmax(score->value, value);
	else
		score->value += (value - score->value) / (double)score->nr_values;
}

void scores_put(struct scores *scores, double value, const char *spelling, ...)
{
	struct score score = { .value = value, .nr_values = 1 }, *known;
	va_list args;
	char *text;

	if (!isfinite(value))
		return;
	va_start(args, spelling);
	text = xvasprintf(spelling, args);
	va_end(args);
	score.name = metric_parse(text, &score.metric);
	free(text);

	known = scores_find(scores, score.name);
	if (known)
		combine(known, value);
	if (known || scores->nr == MAX_SCORES)
		free(score.name);
	else
		*array_push(scores->items, scores->nr) = score;
}

void scores_put_score(struct scores *scores, const struct score *score)
{
	char *spelling = metric_spelling(score->name, &score->metric);

	scores_put(scores, score->value, "%s", spelling);
	free(spelling);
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
	*scores = (struct scores){};
}
