// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/runs/overlap.h"
#include "util/api.h"

#define MAX_NAMES 8

void overlap_init(struct overlap *overlap, const struct runs *base, const struct runs *other,
		  const uint32_t *functions, size_t nr)
{
	uint32_t *ours = xcalloc(2 * nr + 1, sizeof(*ours)), *theirs = ours + nr;
	bool *probed = runs_probed(other);
	size_t kept = 0;

	*overlap = (struct overlap){};
	for (size_t k = 0; k < nr; k++) {
		int match = recording_match_function(other->rec, base->rec, functions[k]);
		const char *name = base->rec->functions[functions[k]].name;

		if (match >= 0 && probed[match]) {
			ours[kept] = functions[k];
			theirs[kept++] = match;
		} else if (match < 0 && other->rec->all_functions) {
			strlist_add(&overlap->absent, name);
		} else {
			strlist_add(&overlap->uncounted, name);
		}
	}
	dataset_init_functions(&overlap->base, base, ours, kept);
	dataset_init_functions(&overlap->other, other, theirs, kept);
	free(probed);
	free(ours);
}

void overlap_clear(struct overlap *overlap)
{
	dataset_clear(&overlap->base);
	dataset_clear(&overlap->other);
	strlist_clear(&overlap->absent);
	strlist_clear(&overlap->uncounted);
}

static void note_names(const struct strlist *names, const char *who, const char *verb,
		       struct strlist *notes)
{
	struct strlist first = { names->items, names->nr < MAX_NAMES ? names->nr : MAX_NAMES };
	char *list;

	if (!names->nr)
		return;
	list = strlist_join(&first, ", ");
	if (first.nr < names->nr)
		strlist_addf(notes, "%s %s %s and %zu more; the model was refitted without them.",
			     who, verb, list, names->nr - first.nr);
	else
		strlist_addf(notes, "%s %s %s; the model was refitted without %s.", who, verb, list,
			     names->nr > 1 ? "them" : "it");
	free(list);
}

void overlap_note_missing(const struct overlap *overlap, const char *name, struct strlist *notes)
{
	note_names(&overlap->absent, name, "has no function", notes);
	note_names(&overlap->uncounted, name, "did not count", notes);
}
