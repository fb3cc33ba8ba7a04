/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Two lists of runs, to be compared with their parameters allowed for. An array
 * of values has one for each run, BASE's first; NAN leaves a run out.
 */
#ifndef FNCOST_ANALYSIS_RUNS_RUN_TABLE_H
#define FNCOST_ANALYSIS_RUNS_RUN_TABLE_H

#include "analysis/runs/run_list.h"
#include "math/api.h"

enum side { BASE, NEW, NR_SIDES };

/* Add the notes of both sides to @notes, each with whose it is. */
void sides_merge_notes(struct strlist *notes, const struct strlist *base,
		       const struct strlist *new);

struct run_table {
	struct runs runs[NR_SIDES];
	size_t nr;			/* of both */
	size_t *group;			/* runs with equal parameters share one */
	size_t nr_groups;
	struct matrix covariates;	/* empty if the runs can be paired by group */
	const char *disjoint;		/* a parameter whose two ranges lie apart, or NULL */
	bool same_boot;			/* set it if a boot's luck cannot tell the sides apart */
};

/* Takes over both lists. */
void run_table_init(struct run_table *sides, struct runs base, struct runs new);
void run_table_init_phase(struct run_table *sides, const struct recording *base,
			  const struct recording *new, enum phase phase);
/* The runs of @from for which @y is not NAN. */
void run_table_init_known(struct run_table *sides, const struct run_table *from, const double *y);
void run_table_clear(struct run_table *sides);

static inline enum side run_table_side(const struct run_table *sides, size_t i)
{
	return i < sides->runs[BASE].nr ? BASE : NEW;
}

static inline const struct run *run_table_run(const struct run_table *sides, size_t i)
{
	size_t first = sides->runs[BASE].nr;

	return i < first ? sides->runs[BASE].items[i] : sides->runs[NEW].items[i - first];
}

static inline const struct recording *run_table_rec(const struct run_table *sides, size_t i)
{
	return sides->runs[run_table_side(sides, i)].rec;
}

/* The runs on the side that has fewer. */
size_t run_table_fewest(const struct run_table *sides);
/* log(time_s) of each run, probes included; for free(). */
double *run_table_log_times(const struct run_table *sides);
/* The log of the calls of a function that has these indices on the two sides; for free(). */
double *run_table_log_calls(const struct run_table *sides, const int function[NR_SIDES]);
/* The same for the values of a metric, as run_metric() gives them. */
double *run_table_metric(const struct run_table *sides, const int metric[NR_SIDES]);

/* NEW's @y less BASE's, at equal parameters. NAN if the parameters tell the sides apart. */
struct estimate run_table_shift(const struct run_table *sides, const double *y);
/* The sd of one run that a result of run_table_shift() implies. */
double run_table_run_sd(const struct run_table *sides, struct estimate shift);
/* run_table_shift() that also takes the parameters' effect out of @y. */
struct estimate run_table_shift_adjusted(const struct run_table *sides, double *y);
/* The shift by ranks (Hodges and Lehmann), of values that are free of the parameters' effect. */
struct estimate run_table_shift_ranks(const struct run_table *sides, double *y);
/*
 * run_table_shift() with outliers pulled in to the others (Huber's estimate). It
 * takes the parameters' effect out of @y, and leaves the outliers as they are.
 */
struct estimate run_table_shift_robust(const struct run_table *sides, double *y);

#endif
