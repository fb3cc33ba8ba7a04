// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "import/bench/results.h"
#include "util/api.h"

struct part {
	struct scores figure;	/* at most one */
	enum combining how;
};

void results_put(struct results *results, const struct score *figure, const char *key, bool last,
		 enum combining how)
{
	char *text = xasprintf("%s\n%s", figure->name, key ?: "");
	size_t nr = results->keys.list.nr, index = names_add(&results->keys, text);
	struct part *part = index == nr ? array_push(results->parts, nr) : &results->parts[index];

	if (last)
		scores_clear(&part->figure);
	part->how = how;
	scores_combine(&part->figure, figure, key ? COMBINE_USUALLY : how);
	free(text);
}

static void drop_parts(struct results *results)
{
	for (size_t i = 0; i < results->keys.list.nr; i++)
		scores_clear(&results->parts[i].figure);
	free(results->parts);
	results->parts = NULL;
	names_clear(&results->keys);
}

static void combine_parts(const struct results *results, bool main, struct scores *figures)
{
	for (size_t i = 0; i < results->keys.list.nr; i++) {
		const struct part *part = &results->parts[i];

		if (part->figure.nr && metric_is_main(&part->figure.items->metric) == main)
			scores_combine(figures, part->figure.items, part->how);
	}
}

void results_complete(struct results *results, const char *benchmark, const char *name,
		      const char *setup)
{
	struct scores figures = {};

	combine_parts(results, true, &figures);
	combine_parts(results, false, &figures);
	drop_parts(results);
	if (figures.nr)
		*array_push(results->items, results->nr) = (struct result){
			benchmark, xstrdup(name),
			xasprintf("%s\n%s", setup, figures.items->metric.unit), figures,
		};
}

void results_truncate(struct results *results, size_t nr)
{
	drop_parts(results);
	while (results->nr > nr) {
		struct result *result = &results->items[--results->nr];

		free(result->name);
		free(result->setup);
		scores_clear(&result->figures);
	}
	if (!nr) {
		free(results->items);
		results->items = NULL;
	}
}
