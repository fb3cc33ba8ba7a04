/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of a recording's runs, and which of its phases to take them from. */
#ifndef FNCOST_ANALYSIS_RUNS_RUN_LIST_H
#define FNCOST_ANALYSIS_RUNS_RUN_LIST_H

#include "recording/api.h"

struct runs {
	const struct recording *rec;
	const struct run **items;
	size_t nr;
	enum phase phase;
	struct run *copies;	/* what the items point to, if they were given other times */
	size_t nr_apportioned;	/* the copies that have samples and edges of their own */
};

/* What is wanted of the runs. Each has its order of preference among the phases. */
enum purpose {
	FOR_CALLS,	/* the counts and costs of as many functions as possible */
	FOR_TIMES,	/* counts, and times that the probes hardly disturbed */
	FOR_SCORES,	/* the benchmark's own figures, which need no counts */
	FOR_SCHED,	/* the scheduler's statistics, from many runs with few probes */
};

/* Whether a run is of use. Where one is asked for, NULL takes all. */
typedef bool run_test(const struct run *run, const void *arg);
bool run_is_timed(const struct run *run, const void *arg);
bool run_has_samples(const struct run *run, const void *arg);
/* @metric points to an int, as for run_metric(). */
bool run_has_metric(const struct run *run, const void *metric);

/* The best phase in which each recording has @least runs that pass @test, or NR_PHASES. */
enum phase phase_choose(const struct recording *a, const struct recording *b, enum purpose use,
			size_t least, run_test *test, const void *arg);
/* The runs that pass @test, of the best phase that has any. */
struct runs runs_choose(const struct recording *rec, enum purpose use, run_test *test,
			const void *arg);
struct runs runs_where(const struct recording *rec, enum phase phase, run_test *test,
		       const void *arg);
/* The runs of that phase which have a time. */
struct runs runs_of_phase(const struct recording *rec, enum phase phase);
/* The dilation runs, or else the timing runs, whose probes slow the survey's work too. */
struct runs runs_slowed(const struct recording *rec);
/* Those of @runs that have the parameters of @run. */
struct runs runs_like(const struct runs *runs, const struct run *run);
/* Those of @runs for which @values has no NAN. */
struct runs runs_known(const struct runs *runs, const double *values);
void runs_clear(struct runs *runs);

/* The mean of a figure of each run, such as run_net_time_s(). */
double runs_mean(const struct runs *runs, double (*figure)(const struct run *run));
/* The calls of @function in each run, NAN where it was not probed; for free(). */
double *runs_calls(const struct runs *runs, uint32_t function);
/* The same for the self time of one call, NAN where none was sampled. */
double *runs_self_ns(const struct runs *runs, uint32_t function);
/* In how many of them each function of the recording was probed; for free(). */
size_t *runs_probing(const struct runs *runs);
/* Whether it was in all of them; for free(). */
bool *runs_probed(const struct runs *runs);
/* The mean calls a run of each function of the recording; for free(). */
double *runs_mean_calls(const struct runs *runs);
/* Copy the values of @y that belong to @boot and are not NAN. Returns how many. */
size_t runs_of_boot(const struct runs *runs, const double *y, size_t boot, double *values);

/* The value of the parameter @name, or NULL. */
const char *run_param(const struct recording *rec, const struct run *run, const char *name);
/* The values of the parameters in @names as one string, for free(). */
char *run_setting(const struct recording *rec, const struct run *run, const struct strlist *names);
/* NAN if it has no such value, or @metric is -1. */
double run_metric(const struct run *run, int metric);
double run_time_s(const struct run *run);
double run_cpu_s(const struct run *run);
double run_probe_s(const struct run *run);
/* The run's time without what the probes took, where that is known. */
double run_net_time_s(const struct run *run);
/* The same for its CPU time, or its time if that is longer or the only one known. */
double run_net_busy_s(const struct run *run);
/* Its CPU time without what the probes took; NAN if that is not known. */
double run_net_cpu_s(const struct run *run);
/* The mean of those that are known. */
double runs_net_cpu_s(const struct runs *runs);
/*
 * The part of their net time that they would take with no probes. Heavy probing
 * costs more than its calibrated price, and bare runs with the same parameters
 * show how much.
 */
double runs_bare_share(const struct runs *runs);

#endif
