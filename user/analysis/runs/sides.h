/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Two lists of runs, to be compared with their parameters allowed for. An array
 * of values has one for each run, BASE's first; NAN leaves a run out.
 */
#ifndef FNCOST_ANALYSIS_RUNS_SIDES_H
#define FNCOST_ANALYSIS_RUNS_SIDES_H

#include "analysis/runs/runs.h"
#include "math/estimate.h"
#include "math/matrix.h"

enum side { BASE, NEW, NR_SIDES };

struct sides {
	struct runs runs[NR_SIDES];
	size_t nr;			/* of both */
	size_t *group;			/* runs with equal parameters share one */
	size_t nr_groups;
	struct matrix covariates;	/* empty if the runs can be paired by group */
	const char *disjoint;		/* a parameter whose two ranges lie apart, or NULL */
	bool same_boot;			/* set it if a boot's luck cannot tell the sides apart */
};

/* Takes over both lists. */
void sides_init(struct sides *sides, struct runs base, struct runs new);
void sides_init_phase(struct sides *sides, const struct recording *base,
		      const struct recording *new, enum phase phase);
void sides_clear(struct sides *sides);

static inline enum side sides_side(const struct sides *sides, size_t i)
{
	return i < sides->runs[BASE].nr ? BASE : NEW;
}

static inline const struct run *sides_run(const struct sides *sides, size_t i)
{
	size_t first = sides->runs[BASE].nr;

	return i < first ? sides->runs[BASE].items[i] : sides->runs[NEW].items[i - first];
}

/* The runs on the side that has fewer. */
size_t sides_fewest(const struct sides *sides);
/* log(time_s) of each run, probes included; for free(). */
double *sides_log_times(const struct sides *sides);
/* The log of the calls of a function that has these indices on the two sides; for free(). */
double *sides_log_calls(const struct sides *sides, const int function[NR_SIDES]);

/* NEW's @y less BASE's, at equal parameters. NAN if the parameters tell the sides apart. */
struct estimate sides_shift(const struct sides *sides, const double *y);
/* The sd of one run that a result of sides_shift() implies. */
double sides_run_sd(const struct sides *sides, struct estimate shift);
/* sides_shift() that also takes the parameters' effect out of @y. */
struct estimate sides_shift_adjusted(const struct sides *sides, double *y);
/* The shift by ranks (Hodges and Lehmann), of values that are free of the parameters' effect. */
struct estimate sides_shift_ranks(const struct sides *sides, double *y);
/*
 * sides_shift() with wild values pulled in to the others (Huber's estimate). It
 * takes the parameters' effect out of @y, and leaves the wild values as they are.
 */
struct estimate sides_shift_robust(const struct sides *sides, double *y);

#endif
