/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a departure is the kernel's doing, from a survey then and one now. */
#ifndef FNCOST_ANALYSIS_WATCH_INQUIRY_H
#define FNCOST_ANALYSIS_WATCH_INQUIRY_H

#include "analysis/watch/expectation.h"
#include "analysis/watch/status.h"

enum culprit {
	CULPRIT_UNKNOWN,
	CULPRIT_KERNEL,		/* calls cost more */
	CULPRIT_LOAD,		/* there are calls that the model does not count, or larger ones */
	CULPRIT_MACHINE,	/* all calls cost more alike, in code that is known */
	CULPRIT_KERNEL_OR_MACHINE,	/* the same, in code that is not */
	CULPRIT_BOOT,		/* no more than a new boot's luck */
};

/* Changes are log ratios. */
struct inquiry {
	const struct expectation *model;
	double level;		/* what this boot is known to add to it */
	double change;		/* of the windows, beyond that */
	double luck;		/* the most that this boot may add, if that is not known yet */
	double threshold_pct;
	bool known_code;	/* this kernel is the baseline's, or has kept to the model */
};

/* The model is of @base. Fills in @alert, without making it fire. */
enum culprit inquiry_hold(const struct recording *base, const struct recording *now,
			  const struct inquiry *inquiry, struct alert *alert);

#endif
