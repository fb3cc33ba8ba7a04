/* SPDX-License-Identifier: GPL-2.0 */
/* Runs as a table of counts and times: what a model is fitted to. */
#ifndef FNCOST_ANALYSIS_RUNS_DATASET_H
#define FNCOST_ANALYSIS_RUNS_DATASET_H

#include "analysis/runs/run_list.h"
#include "math/api.h"

/* What counting one call is taken to cost where the file does not say. */
#define ASSUMED_PROBE_NS 50

struct dataset {
	struct matrix calls;	/* a row a run, a column a function */
	uint32_t *functions;	/* of each column */
	double *time_s;		/* without the probes */
	double *overhead_pct;	/* of counting each column, over all the runs */
	struct matrix self_s;	/* like @calls, or empty; NAN for a function that has no times */
	bool *deterministic;	/* or NULL; whether the parameters alone determine each column */
};

struct range {
	double low;
	double high;
};

/* Every function that was probed in all of @runs, ran in some, and is not time-driven. */
void dataset_init(struct dataset *data, const struct runs *runs);
/* Just these @functions, which were probed in all of @runs. */
void dataset_init_functions(struct dataset *data, const struct runs *runs,
			    const uint32_t *functions, size_t nr);
/* The rows of @from for which @keep is set, or all if it is NULL. */
void dataset_init_rows(struct dataset *data, const struct dataset *from, const bool *keep);
/* The same with only the @nr columns that @cols lists. */
void dataset_init_part(struct dataset *data, const struct dataset *from, const bool *keep,
		       const size_t *cols, size_t nr);
void dataset_clear(struct dataset *data);

/* Fill in self_s, if any of @runs was sampled. */
void dataset_add_self_times(struct dataset *data, const struct runs *runs);
/* Multiply a run's times and counts. */
void dataset_scale_row(struct dataset *data, size_t row, double scale);
/* What takes run @i of @runs to that much @work; 1 if either amount is unknown. */
double dataset_work_scale(const struct runs *runs, size_t i, double work);
/* Multiply each run's times and counts by that. */
void dataset_scale_work(struct dataset *data, const struct runs *runs, double work);

double dataset_mean_calls(const struct dataset *data, size_t col);
/* For free(). */
double *dataset_log_times(const struct dataset *data);
/* The fewest and the most calls in a run. */
struct range dataset_range(const struct dataset *data, size_t col);
/* With a margin, as one run in n of the same workload sets a record anyway. */
bool range_covers(struct range range, double calls);

#endif
