/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a model's functions are called more or less often in NEW. */
#ifndef FNCOST_ANALYSIS_VERDICT_COUNTS_H
#define FNCOST_ANALYSIS_VERDICT_COUNTS_H

#include "analysis/model/api.h"
#include "analysis/runs/api.h"

struct count_change {
	const char *name;	/* BASE's */
	double calls[NR_SIDES];	/* in a mean run */
	struct estimate change;
};

struct counts {
	struct count_change *changes;	/* the significant ones, largest first; for free() */
	size_t nr_changes;
	bool steady_work;	/* some counts repeat from run to run, and none of those moved */
	double steady_volume;	/* the part of a run that is due to those that did move */
};

/*
 * @fit is of @overlap's base. Unless the volume of calls has clearly moved, so that some of
 * the counts must have, each has to be clear of a recording's luck too.
 */
void counts_compare(struct counts *counts, const struct run_table *sides,
		    const struct overlap *overlap, const struct fit *fit, bool volume_moved);

#endif
