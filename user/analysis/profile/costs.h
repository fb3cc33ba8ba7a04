/* SPDX-License-Identifier: GPL-2.0 */
/* What each function costs, over the runs that tell the most. NAN is "not measured". */
#ifndef FNCOST_ANALYSIS_PROFILE_COSTS_H
#define FNCOST_ANALYSIS_PROFILE_COSTS_H

#include "analysis/runs/api.h"

/* Up to this many probed functions, those that never ran get a row too. */
#define PROFILE_MAX_IDLE_ROWS 1000
#define Z_95 1.96
/* The least sd of the price of a probe, for a call that is timed and for each of its callees. */
#define MIN_PROBE_ERROR_NS 1.5
#define MEAN_CHANGE_FDR 0.01

/* A mean, and half the width of its 95% interval. */
struct profile_mean {
	double value;
	double error;
};

struct profile_cost {
	struct profile_mean inclusive;
	struct profile_mean self;
};

enum { PROFILE_P50, PROFILE_P90, PROFILE_P99, NR_PROFILE_PERCENTILES };

struct profile_row {
	const struct function *function;
	struct profile_mean calls;	/* in a run */
	uint64_t samples;		/* in all runs */
	/* Per call, by enum quantity; the k-th of event_names is Q_EVENT + k. */
	struct profile_cost *costs;
	double total_ns;		/* on the CPU, in a run */
	double self_total_ns;
	double latency_ns[NR_PROFILE_PERCENTILES];
	double ipc;
};

struct profile_table {
	int cpu;			/* -1 for all of them */
	struct profile_row *rows;
	size_t nr;
};

struct profile {
	const struct recording *rec;
	struct runs runs;		/* that the tables come from */
	enum phase phase;
	size_t nr_runs;
	size_t nr_probed;
	bool sampled;
	struct profile_table all;
	struct profile_table *cpus;	/* ascending */
	size_t nr_cpus;
	struct strlist notes;		/* the recording's, and then any of its own */
};

/* The rows come in no order. The result points into @rec. */
void profile_build(struct profile *profile, const struct recording *rec, bool per_cpu);
/*
 * The same, to set against @other, which may be NULL. In a @baseline a cost below zero is
 * kept: it is nothing to show, yet a rise from it counts.
 */
void profile_build_beside(struct profile *profile, const struct recording *rec,
			  const struct recording *other, bool baseline);
void profile_clear(struct profile *profile);

/*
 * The p-value of a difference between two profiles, or NAN. They have many, so pass it to
 * fdr_cutoff(). @drift is the sd of a difference that the two errors do not show.
 */
double mean_change_p(struct profile_mean base, struct profile_mean now, double drift, double df);

#endif
