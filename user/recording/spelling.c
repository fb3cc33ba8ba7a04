// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "recording/metric.h"
#include "recording/spelling.h"

/* What @theirs calls item @index of @ours; unchanged if either has both spellings. */
static const char *counterpart(const struct strlist *ours, size_t index,
			       const struct strlist *theirs)
{
	const char *name = ours->items[index];

	if (strlist_find(theirs, name) >= 0)
		return name;
	for (size_t i = 0; i < theirs->nr; i++)
		if (!strcasecmp(theirs->items[i], name) && strlist_find(ours, theirs->items[i]) < 0)
			return theirs->items[i];
	return name;
}

void spelling_adopt(struct recording *rec, const struct recording *model)
{
	struct strlist *params = &rec->param_names, *metrics = &rec->metric_names;

	for (size_t i = 0; i < params->nr; i++)
		memmove(params->items[i], counterpart(params, i, &model->param_names),
			strlen(params->items[i]));
	for (size_t i = 0; i < metrics->nr; i++) {
		struct metric traits = metric_traits(rec, i);
		const char *name = counterpart(metrics, i, &model->metric_names);
		char *spelling;

		if (name == metrics->items[i])
			continue;
		memcpy(metrics->items[i], name, strlen(name) + 1);
		spelling = metric_spelling(name, &traits);
		strlist_add(&rec->metric_traits, spelling);
		free(spelling);
	}
}
