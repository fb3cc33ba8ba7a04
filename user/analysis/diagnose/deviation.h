/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How far each event of each row lies from what is usual for that function in
 * BASE. A row of BASE is held out of its own standard.
 */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_DEVIATION_H
#define FNCOST_ANALYSIS_DIAGNOSE_DEVIATION_H

#include "analysis/diagnose/observations.h"

/* A function needs this many runs of BASE with an event to be judged on it. */
#define MIN_BASE_RUNS 5
/* No threshold is lower than this, in units of a function's spread. */
#define MIN_SCORE 4

/* A matrix has a column of events for each row, and NAN for what cannot be judged. */
struct deviations {
	bool *per_instruction;	/* for each event; otherwise it is per call, or a ratio */
	struct matrix unit;	/* the function's spread, as a log ratio */
	struct matrix z;	/* in those units */
	struct matrix grain;	/* the part of a unit that no baseline can resolve */
	struct matrix rate;	/* the event, normalised */
	struct matrix usual;	/* the rate that BASE has */
	struct matrix profiles;	/* a column for each subject: its usual rates, on a log scale */
};

/* A change of less than @threshold_pct never reaches MIN_SCORE. */
void deviations_init(struct deviations *dev, const struct observations *obs, double threshold_pct);
void deviations_clear(struct deviations *dev);

#endif
