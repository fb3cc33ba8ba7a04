/* SPDX-License-Identifier: GPL-2.0 */
/* Stacks laid side by side, as a flame graph shows them. */
#ifndef FNCOST_ANALYSIS_PROFILE_FLAME_H
#define FNCOST_ANALYSIS_PROFILE_FLAME_H

#include "analysis/profile/costs.h"

/* Times are on the CPU, in a run. */
struct flame_frame {
	const struct function *function;	/* NULL for the callers too small to follow */
	unsigned int depth;
	double start_ns;
	double total_ns;
	/* Of the function, on all its paths. The last two are NAN with no BASE. */
	double self_ns;
	double base_self_ns;
	/* The rise in @self_ns over its time with callees in BASE; 0 if chance may explain it. */
	double change_pct;
};

struct flame {
	struct flame_frame *frames;	/* for free(); a caller comes before its callees */
	size_t nr;			/* 0 unless calls were timed, in BASE too */
	double total_ns;
};

/* @base may be NULL. The result points into the recording of @profile. */
struct flame flame_build(const struct profile *profile, const struct profile *base);
struct flame flame_compare(const struct recording *base, const struct recording *new);

#endif
