/* SPDX-License-Identifier: GPL-2.0 */
/* Runs that took far longer than the others, which medians and ranks do not show. */
#ifndef FNCOST_ANALYSIS_VERDICT_STALLS_H
#define FNCOST_ANALYSIS_VERDICT_STALLS_H

#include "analysis/runs/api.h"

/* Fewer may be accidents, however long. */
#define MIN_STALLS 3
/* From this p-value down they make a regression. */
#define STALL_P 0.01

struct stalls {
	size_t nr[NR_SIDES];
	size_t runs[NR_SIDES];
	double p;		/* that NEW has so many by chance */
	struct estimate mean;	/* the change in the mean, which feels them */
};

/* How far above the others a stall is, among these logs. */
double stalls_margin(const double *y, size_t n);
/* Set @stalled for each of @runs, and return how many are. */
size_t stalls_mark(const struct runs *runs, const double *y, double margin, bool *stalled);
/* @y are logs that are free of the parameters' effect. @stalled, if given, gets a flag a run. */
struct stalls stalls_find(const struct run_table *sides, const double *y, bool *stalled);
/* With nothing measured. */
struct stalls stalls_none(void);
/* Make the p-value that of one test among @nr. */
void stalls_correct(struct stalls *stalls, double nr);

#endif
