/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a departure is the kernel's doing or the load's, from a survey then and one now. */
#ifndef FNCOST_ANALYSIS_INQUIRY_H
#define FNCOST_ANALYSIS_INQUIRY_H

#include "analysis/expectation.h"
#include "analysis/status.h"

enum culprit {
	CULPRIT_UNKNOWN,
	CULPRIT_KERNEL,		/* calls cost more */
	CULPRIT_LOAD,		/* there are calls that the model does not count */
};

/*
 * @model is of @base, and its windows took @change longer, as a log ratio.
 * Fills in @alert, without making it fire.
 */
enum culprit inquiry_hold(const struct recording *base, const struct recording *now,
			  const struct expectation *model, double change, struct alert *alert);

#endif
