/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of two sets of sampled runs, side by side. */
#ifndef FNCOST_ANALYSIS_BLAME_CONTRAST_H
#define FNCOST_ANALYSIS_BLAME_CONTRAST_H

#include "analysis/profile/api.h"
#include "analysis/runs/api.h"

/* What a caller added to a run by making one call more often, or saved by making it less. */
struct changed_call {
	const struct subject *callee;
	struct estimate ns;
};

/* A function that ran on either side. Changes are NEW less BASE, in ns a run. */
struct subject {
	int function[NR_SIDES];		/* -1 where the kernel has none */
	bool renamed;
	bool guessed;			/* that it was, or that it was inlined */
	bool comparable;		/* both sides probed it, and the callees that matter */
	double calls[NR_SIDES];		/* in a mean run, at equal parameters and work */
	struct estimate more_calls;	/* in calls, not in ns */
	bool steady;			/* its calls repeat from run to run */
	double charge_ns[NR_CHARGES][NR_SIDES];	/* for one call */
	struct estimate charge[NR_CHARGES];	/* from a change in those */
	double sampling_error_ns;	/* of the change in the CPU time of one call */
	double own_calls;		/* those further calls that its callers' calls do not explain */
	struct estimate volume;		/* from those */
	struct changed_call *changed_calls;	/* the volume that it took over, largest first */
	size_t nr_changed_calls;
	struct estimate calling;	/* from those, unless its own cost changed by more */
	double moved_ns;		/* code that went between it and its callers */
};

struct contrast {
	struct run_table sides;
	struct graph graphs[NR_SIDES];
	struct subject *subjects;
	size_t nr_subjects;
	int *subject_of[NR_SIDES];	/* by function; -1 if it never ran */
	bool unlike;			/* one side was probed far more heavily */
	bool stacks_agree;		/* the profiles are by one event */
	double busy_ns;			/* of a mean BASE run, without the probes */
	double time_ns;
	double moved_to_entry_ns;	/* code that NEW has inlined where ftrace cannot see it */
	bool work_varies;		/* its amount is not the command's to set */
};

void contrast_clear(struct contrast *contrast);

/* A node with no calls if the subject does not exist on that side. */
const struct node *contrast_node(const struct contrast *contrast, const struct subject *subject,
				 enum side side);
/* NULL if that function never ran. */
struct subject *contrast_subject(const struct contrast *contrast, enum side side,
				 uint32_t function);
/* An arc with no calls if none was sampled. */
const struct arc *contrast_arc(const struct contrast *contrast, const struct subject *caller,
			       const struct subject *callee, enum side side);
/* How often one call of @caller calls @callee. */
double contrast_rate(const struct contrast *contrast, const struct subject *caller,
		     const struct subject *callee, enum side side);
const char *contrast_name_on(const struct contrast *contrast, const struct subject *subject,
			     enum side side);
/* NEW's name for it, if it has one. */
const char *contrast_name(const struct contrast *contrast, const struct subject *subject);

#endif
