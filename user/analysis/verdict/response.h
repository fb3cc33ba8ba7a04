/* SPDX-License-Identifier: GPL-2.0 */
/* What a comparison takes for a run's time: the clock's, or the benchmark's own score. */
#ifndef FNCOST_ANALYSIS_VERDICT_RESPONSE_H
#define FNCOST_ANALYSIS_VERDICT_RESPONSE_H

#include "analysis/runs/run_table.h"
#include "recording/metric.h"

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

/* The score if most runs of both sides have it. Otherwise @notes may gain the reason. */
void response_choose(struct response *response, const struct recording *base,
		      const struct recording *new, struct strlist *notes);
/* run_table_init_phase() for the runs that can be measured with it. */
void response_pick_runs(const struct response *response, struct run_table *sides,
			 const struct recording *base, const struct recording *new,
			 enum phase phase);
/* The seconds that run @i took for its work, probes included. */
double response_time_s(const struct response *response, const struct run_table *sides, size_t i);
/* The log of the work that each run reported, for free(); or NULL. */
double *response_log_work(const struct response *response, const struct run_table *sides);

/* The metric of that index in each of @runs, or NAN; for free(). */
double *runs_metric(const struct runs *runs, int metric);
/*
 * The last digit to which the values were rounded, as a share of their median. If their
 * scatter @dithers the rounding, as noise does and a sweep does not, and is wide
 * enough to average it out, that is 0. NAN is no value.
 */
double rounding_step(const double *values, size_t n, bool dithers);

#endif
