/* SPDX-License-Identifier: GPL-2.0 */
/* Call stacks, estimated from who called whom. */
#ifndef FNCOST_ANALYSIS_PROFILE_STACKS_H
#define FNCOST_ANALYSIS_PROFILE_STACKS_H

#include "analysis/profile/costs.h"

#define STACKS_MAX_DEPTH 128
#define STACKS_MAX_FRAMES 100000

struct stack_frame {
	const struct function *function;	/* NULL for the callers too small to follow */
	int parent;				/* an earlier frame, or -1 */
	double self_ns;				/* in a run */
};

struct stacks {
	struct stack_frame *frames;		/* for free() */
	size_t nr;
};

/*
 * Share out each function's self time over the paths that lead to it, on the
 * assumption that what it calls does not depend on who called it. Past
 * STACKS_MAX_FRAMES, each function adds at most one more frame.
 */
struct stacks stacks_build(const struct profile *profile);

#endif
