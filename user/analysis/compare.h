/* SPDX-License-Identifier: GPL-2.0 */
/* Whether NEW is slower than BASE, and why. */
#ifndef FNCOST_ANALYSIS_COMPARE_H
#define FNCOST_ANALYSIS_COMPARE_H

#include "analysis/blame.h"
#include "analysis/differences.h"
#include "analysis/verdict.h"

#define DEFAULT_THRESHOLD_PCT 2

struct compare_options {
	double threshold_pct;
	bool same_inputs;	/* whatever the recordings say */
};

struct compared_side {
	const struct recording *rec;
	size_t runs;		/* that were judged */
	size_t bare_runs;
	size_t boots;
	double time_s;		/* their mean */
	double overhead_pct;	/* that the probes added to them */
};

struct comparison {
	struct compared_side sides[NR_SIDES];
	double threshold_pct;
	bool same_inputs;
	struct differences differences;
	struct split split;
	struct ruling ruling;
	struct blame blame;
	struct strlist notes;
};

/* Mark BASE's clocks first. @out points into both. What cannot be judged is inconclusive. */
void compare_recordings(const struct recording *base, const struct recording *new,
			const struct compare_options *options, struct comparison *out);
void comparison_clear(struct comparison *comparison);

#endif
