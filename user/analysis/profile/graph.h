/* SPDX-License-Identifier: GPL-2.0 */
/* The call graph of a mean run, from sampled runs. */
#ifndef FNCOST_ANALYSIS_PROFILE_GRAPH_H
#define FNCOST_ANALYSIS_PROFILE_GRAPH_H

#include "analysis/profile/role.h"
#include "analysis/runs/api.h"

/* Figures are for a whole run. */
struct arc {
	uint32_t caller;
	uint32_t callee;
	double calls;
	double cpu_ns;
	double off_ns;		/* asleep, or waiting for a CPU */
	bool chosen;		/* the other side makes this call far more or less often */
};

struct node {
	bool probed;
	bool timed;		/* its CPU time is from timed calls, and not from the stacks */
	bool waits_known;
	enum role role;
	double calls;
	double self_ns;		/* on the CPU, for one call; NAN if none was sampled */
	double inclusive_ns;
	double others_share;	/* of that as it was measured, which was other CPUs' turns */
	double off_ns;
	double bytes;		/* that one call returns; 0 if it returns no size */
	double callees;		/* probed calls that one call makes */
	double spin_share;	/* of its inclusive time, which is its caller's waiting */
	double pause_share;	/* of its time off the CPU, which is in pauses and awaiting */
	struct arc *out;
	size_t nr_out;
	const struct arc *in;
	size_t nr_in;
};

struct graph {
	const struct recording *rec;
	struct node *nodes;	/* for each function of the recording */
	struct arc *by_caller;
	struct arc *by_callee;
	size_t nr_arcs;
};

/* What one call is charged with, once symptoms are passed to their callers. */
enum charge {
	CHARGE_CPU,	/* its own code, and delay loops */
	CHARGE_PAUSE,	/* sleeps that are its own doing */
	CHARGE_WAIT,	/* waiting for locks, events and a CPU */
	NR_CHARGES
};

void graph_init(struct graph *graph, const struct runs *runs);
void graph_clear(struct graph *graph);
/* NULL if no such call was sampled. */
const struct arc *graph_arc(const struct graph *graph, int caller, int callee);
/* The CPU time of a call with its callees, in that run or else in a mean one; NAN if in none. */
double graph_inclusive_ns(const struct graph *graph, const struct run *run, uint32_t function);
/* Nanoseconds a call in that run; NAN if it has no sample, or the charge is its caller's. */
double graph_charge_ns(const struct graph *graph, const struct run *run, uint32_t function,
		       enum charge charge);

#endif
