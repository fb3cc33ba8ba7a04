/* SPDX-License-Identifier: GPL-2.0 */
/*
 * AutoPerf's model (arXiv 1709.07536): functions are grouped by k-means, and an
 * autoencoder learns how the events of each group move together in BASE.
 */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_RECONSTRUCTION_H
#define FNCOST_ANALYSIS_DIAGNOSE_RECONSTRUCTION_H

#include "analysis/diagnose/deviation.h"

struct reconstruction {
	size_t nr_groups;
	size_t *group;		/* of each subject */
	/* What is left of each row's z. No network saw the rows of BASE that it judges. */
	struct matrix residual;
};

void reconstruction_init(struct reconstruction *rc, const struct observations *obs,
			 const struct deviations *dev, uint64_t seed);
void reconstruction_clear(struct reconstruction *rc);

#endif
