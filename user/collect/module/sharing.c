// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/module/caveats.h"
#include "collect/module/sharing.h"
#include "util/api.h"

/* Each function has a line "NAME [MODULE] (TRACERS) ..."; further lines are indented. */
int sharing_read(struct names *shared, long ours, struct error *err)
{
	char *text, *rest, *line;
	int ret = tracefs_read("enabled_functions", &text, err);

	for (rest = text; (line = strsep(&rest, "\n"));) {
		size_t length = strcspn(line, " \t");
		const char *tracers = strchr(line, '(');

		if (length && tracers && strtol(tracers + 1, NULL, 10) > ours)
			names_add_n(shared, line, length);
	}
	free(text);
	return ret;
}

/* tracefs does not say which of several functions of one name it means. */
static bool is_shared(const struct names *shared, const struct recording *rec, uint32_t function)
{
	const char *name = rec->functions[function].name;

	return names_find_n(shared, name, strcspn(name, "#")) >= 0;
}

void sharing_note(const struct names *shared, struct recording *rec, const struct site *sites,
		  size_t nr_sites)
{
	struct strlist names = {};

	for (size_t i = 0; shared->list.nr && i < nr_sites; i++)
		if (sites[i].function != SITE_HIDDEN && is_shared(shared, rec, sites[i].function))
			strlist_add(&names, rec->functions[sites[i].function].name);
	caveat_add_names(rec,
			 "Another tracer was attached to these functions too, so their probes cost more, and they and their callers may lack times",
			 &names);
	strlist_clear(&names);
}

void sharing_miss_samples(const struct names *shared, const struct recording *rec,
			  struct totals *totals)
{
	for (size_t i = 0; shared->list.nr && i < totals->nr_samples; i++) {
		struct sample *sample = &totals->samples[i];
		double spoilt = is_shared(shared, rec, sample->function) ? sample->weight : 0;
		size_t nr;
		const struct edge *edges = totals_edges(totals, sample->function, &nr);

		for (size_t k = 0; k < nr; k++)
			spoilt += is_shared(shared, rec, edges[k].callee) ? edges[k].calls : 0;
		sample->missed += fmin(spoilt, sample->weight);
	}
}
