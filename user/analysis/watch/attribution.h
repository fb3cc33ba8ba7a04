/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a slowdown is the kernel's doing, from a survey then and one now. */
#ifndef FNCOST_ANALYSIS_WATCH_ATTRIBUTION_H
#define FNCOST_ANALYSIS_WATCH_ATTRIBUTION_H

#include "analysis/watch/status.h"
#include "analysis/watch/window_model.h"

enum attribution {
	DUE_TO_UNKNOWN,
	DUE_TO_KERNEL,		/* calls cost more */
	DUE_TO_LOAD,		/* there are calls that the model does not count, or larger ones */
	DUE_TO_MACHINE,		/* all calls cost more alike, in code that is known */
	DUE_TO_KERNEL_OR_MACHINE,	/* the same, in code that is not */
	DUE_TO_BOOT,		/* no more than a new boot's luck */
};

/* Changes are log ratios. */
struct slowdown {
	const struct window_model *model;
	double level;		/* what this boot is known to add to it */
	double change;		/* of the windows, beyond that */
	double luck;		/* the most that this boot may add, if that is not known yet */
	double threshold_pct;
	bool known_code;	/* this kernel is the baseline's, or has kept to the model */
};

/* The model is of @base. Fills in @alert, without making it fire. */
enum attribution slowdown_attribute(const struct recording *base, const struct recording *now,
				    const struct slowdown *slowdown, struct alert *alert);

#endif
