/* SPDX-License-Identifier: GPL-2.0 */
/* Two recordings' runs as tables with the same columns. */
#ifndef FNCOST_ANALYSIS_RUNS_OVERLAP_H
#define FNCOST_ANALYSIS_RUNS_OVERLAP_H

#include "analysis/runs/dataset.h"

struct overlap {
	struct dataset base;
	struct dataset other;
	struct strlist absent;		/* functions that the other kernel does not have */
	struct strlist uncounted;	/* those that its runs did not count */
};

/* Keep those of @base's @functions that every run of @other counted too. */
void overlap_init(struct overlap *overlap, const struct runs *base, const struct runs *other,
		  const uint32_t *functions, size_t nr);
void overlap_clear(struct overlap *overlap);
/* Tell what was left out, calling the other recording @name. */
void overlap_note_missing(const struct overlap *overlap, const char *name, struct strlist *notes);

#endif
