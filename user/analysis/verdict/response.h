/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which runs a comparison judges, and what it takes for their time: the clock's, or the
 * benchmark's own score. That is decided here, once, and the stages get the result.
 */
#ifndef FNCOST_ANALYSIS_VERDICT_RESPONSE_H
#define FNCOST_ANALYSIS_VERDICT_RESPONSE_H

#include "analysis/runs/api.h"
#include "recording/api.h"

/* On each side, to count beside the model runs. A single one may have stalled, unseen. */
#define MIN_BARE_RUNS 2

struct response {
	const char *name;	/* of the score, in BASE; NULL for the clock */
	struct metric traits;
	int metric[NR_SIDES];	/* its index */
	bool reports_work;	/* the benchmark tells how much each run did */
	bool coarse_score;	/* the clock was chosen since the score has too few digits */
	/* These make a typical BASE run's work 1, and its score its time. */
	double unit_work;
	double scale;
};

/* The runs of one phase that the response can measure. */
struct timed_runs {
	struct run_table table;
	double *time_s;		/* less the probes; with BOUND_TIME, for equal work */
	double *log_work;	/* NULL if nothing tells it */
};

struct compared_runs {
	struct response response;
	enum bound bound;
	struct timed_runs probed;
	struct timed_runs bare;
	/* For the other metrics, as a run that reports no score may still have a tail. */
	struct run_table all_model;
	struct run_table all_bare;
	bool untimed;		/* a side has metrics alone, so only @all_model has its runs */
};

/* @notes gains the reason wherever the choice is not the usual one. */
void compared_runs_init(struct compared_runs *runs, const struct recording *base,
			const struct recording *new, bool same_boot, struct strlist *notes);
void compared_runs_clear(struct compared_runs *runs);

/*
 * The last digit to which the values were rounded, as a share of their median. If their
 * scatter @dithers the rounding, as noise does and a sweep does not, and is wide
 * enough to average it out, that is 0. NAN is no value.
 */
double rounding_step(const double *values, size_t n, bool dithers);

#endif
