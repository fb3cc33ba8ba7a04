/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of a recording's runs. */
#ifndef FNCOST_ANALYSIS_RUNS_RUN_LIST_H
#define FNCOST_ANALYSIS_RUNS_RUN_LIST_H

#include "recording/recording.h"

struct runs {
	const struct recording *rec;
	const struct run **items;
	size_t nr;
};

/* The runs of that phase which have a time. */
struct runs runs_of_phase(const struct recording *rec, enum phase phase);
void runs_clear(struct runs *runs);
/* The calls of @function in each run, NAN where it was not probed; for free(). */
double *runs_calls(const struct runs *runs, uint32_t function);
/* Whether each function of the recording was probed in all of them; for free(). */
bool *runs_probed(const struct runs *runs);
/* The mean calls a run of each function of the recording; for free(). */
double *runs_mean_calls(const struct runs *runs);

/* The value of the parameter @name, or NULL. */
const char *run_param(const struct recording *rec, const struct run *run, const char *name);
bool run_same_params(const struct recording *rec, const struct run *a, const struct run *b);
/* The run's time without what the probes took, where that is known. */
double run_net_time_s(const struct run *run);
/* The same for its CPU time, or its time if that is longer or the only one known. */
double run_net_busy_s(const struct run *run);
/*
 * The part of their net time that they would take with no probes. Heavy probing
 * costs more than its calibrated price, and bare runs with the same parameters
 * show how much.
 */
double runs_bare_share(const struct runs *runs);

#endif
