/* SPDX-License-Identifier: GPL-2.0 */
/* The share of each counted function, and of each call between two, in the stacks of profile runs. */
#ifndef FNCOST_ANALYSIS_PROFILE_SHARES_H
#define FNCOST_ANALYSIS_PROFILE_SHARES_H

#include "analysis/runs/api.h"

/* A frame, among those of the functions that were counted. */
struct frame_link {
	int function;	/* the nearest at or above it, or -1 */
	int caller;	/* the frame above that function's, or -1 */
	bool recurs;	/* the function is further up too, and has the time there */
};

/* In parts of a run's CPU time, summed over some profile runs. */
struct shares {
	double nr_runs;
	double nr_samples;
	double *self;
	double *inclusive;
	struct edge *edges;	/* as in struct totals, with the share for cpu_ns */
	size_t nr_edges;
	size_t nr_merged;	/* private */
};

/* One for each frame of @rec, among the functions that have @calls; for free(). */
struct frame_link *shares_link_frames(const struct recording *rec, const double *calls);
/* Of the runs of @profile from @first on, in steps of @stride. */
void shares_init(struct shares *shares, const struct frame_link *links, const struct runs *profile,
		 size_t first, size_t stride);
void shares_clear(struct shares *shares);

#endif
