/* SPDX-License-Identifier: GPL-2.0 */
/* Where the samples of a recording's profile runs fell. */
#ifndef FNCOST_ANALYSIS_PROFILE_PLACES_H
#define FNCOST_ANALYSIS_PROFILE_PLACES_H

#include "analysis/runs/api.h"

struct place_share {
	const char *name;
	double share_pct;
};

struct places {
	const char *event;	/* NULL if there is no profile */
	double samples;
	double user_pct;
	double entry_pct;
	struct place_share *items;	/* the functions that were interrupted, the commonest first */
	size_t nr;
};

/* The profile runs that have stacks, or those of stat, by the event of the first of them. */
struct runs places_runs(const struct recording *rec);
/* NULL if @runs is empty. */
const char *places_event(const struct runs *runs);
/* Whether the shares of @event are shares of CPU time. */
bool places_are_of_time(const char *event);
/* Whether both profiles are of time, by one event: the clock and an NMI do not see the same code. */
bool places_agree(const struct recording *a, const struct recording *b);
/* The part of @run's weight that is below the frame named @place, such as FRAME_USER. */
double places_share(const struct recording *rec, const struct run *run, const char *place);
/* The number of samples in all the stacks of @run. */
double places_samples(const struct run *run);

/* Of the stacks below the frame named @place, or of all if that is NULL. They point into @rec. */
void places_find(struct places *places, const struct recording *rec, const char *place);
void places_clear(struct places *places);

#endif
