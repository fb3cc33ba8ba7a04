/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes gathered during one run, on one CPU or on all of them. */
#ifndef FNCOST_RECORDING_TOTALS_H
#define FNCOST_RECORDING_TOTALS_H

#include <stddef.h>
#include <stdint.h>

#define MAX_RUN_EVENTS 6

/* What a sample measures. The k-th event of a run is Q_EVENT + k. */
enum quantity {
	Q_CPU_NS,	/* on the CPU, without interrupts and probes */
	Q_SLEEP_NS,
	Q_WAIT_NS,	/* runnable, and waiting for a CPU */
	Q_EVENT,
	NR_QUANTITIES = Q_EVENT + MAX_RUN_EVENTS
};

struct count {
	uint32_t function;
	double calls;
};

/*
 * A sampled call of value x stands for w calls. These are the sums of w * x
 * and w * x * x; both are NAN if the quantity was not measured. Probe costs
 * are subtracted from x, so it can be slightly negative.
 */
struct moments {
	double sum;
	double sum_sq;
};

/* Sampled calls that took from @low_ns up to @high_ns, on and off the CPU. */
struct bucket {
	double low_ns;
	double high_ns;
	double weight;
};

/*
 * The sampled calls of one function. The mean per call is sum / weight, and
 * weight * weight / weight_sq is the effective number of samples.
 */
struct sample {
	uint32_t function;
	uint64_t samples;
	double weight;
	double weight_sq;
	double missed;		/* the weight of those that could not be timed; not stored */
	double stack_samples;	/* that its self time comes from, if no call gave it; not stored */
	double bytes;		/* the sum of w * result if the function returns a size, or else 0 */
	/* Callees included, except nested calls of the function itself. */
	struct moments inclusive[NR_QUANTITIES];
	/* Without the callees that were probed in the same run. */
	struct moments self[NR_QUANTITIES];
	struct bucket *buckets;		/* ascending, and none empty */
	size_t nr_buckets;
};

/*
 * The direct calls, tail calls too, that the sampled calls of @caller made to
 * @callee. They carry the caller's weights: divide by its sample's weight for
 * figures per call of the caller. Times include the callee's own callees.
 */
struct edge {
	uint32_t caller;
	uint32_t callee;
	double calls;
	double cpu_ns;
	double sleep_ns;
	double wait_ns;
};

enum loss {
	LOSS_UNSAFE_CONTEXT,	/* NMI, RCU not watching, suspend */
	LOSS_NO_FRAME,		/* too many samples were open */
	LOSS_NO_MEMORY,		/* the CPU's table of samples was full */
	LOSS_TASK_EXITED,
	LOSS_SPANNED,		/* open across the start or end of a run */
	LOSS_LEFT_SCOPE,	/* moved to a CPU outside the scope */
	LOSS_PMU,		/* a counter was not running */
	LOSS_UNBALANCED,	/* returned out of order */
	LOSS_THROTTLED,		/* in an interrupt, when those had been timed for too long */
	NR_LOSSES
};

/* entries = exits + in_flight + the sum of lost[] */
struct ledger {
	int64_t entries;
	int64_t exits;
	int64_t in_flight;	/* the change over the run */
	int64_t lost[NR_LOSSES];
};

struct totals {
	int cpu;		/* -1 for the sum over the CPUs */
	struct count *counts;	/* by function; no zeros */
	size_t nr_counts;
	struct sample *samples;	/* by function */
	size_t nr_samples;
	struct edge *edges;	/* by caller, then callee */
	size_t nr_edges;
	struct ledger ledger;
};

/* The name in files and reports, such as "no_frame". */
const char *loss_name(enum loss loss);

/* Put the arrays in the order given above. */
void totals_sort(struct totals *totals);
/* Add to the calls of @function, which is the last one listed or a later one. */
void totals_append_calls(struct totals *totals, uint32_t function, double calls);
/* Drop the samples of all but the @nr ascending @functions, and the edges out of them. */
void totals_keep_samples(struct totals *totals, const uint32_t *functions, size_t nr);
void totals_clear(struct totals *totals);
/* 0 if the function is not listed: see run_calls() for whether it was probed. */
double totals_calls(const struct totals *totals, uint32_t function);
double totals_all_calls(const struct totals *totals);
/* NULL if no call of the function was sampled. */
const struct sample *totals_sample(const struct totals *totals, uint32_t function);
/* The sd over the mean, for calls of that @weight; NAN if the mean is not above 0. */
double moments_scatter(struct moments m, double weight);
/* That of a call's self time; NAN for NULL. */
double sample_scatter(const struct sample *sample);
/* The relative error of the mean self time, from having only samples of it; NAN if unknown. */
double sample_self_error(const struct sample *sample);
/* The same for the time off the CPU, callees included. */
double sample_off_cpu_error(const struct sample *sample);
/* The first of the @nr edges out of @caller. */
const struct edge *totals_edges(const struct totals *totals, uint32_t caller, size_t *nr);

#endif
