/* SPDX-License-Identifier: GPL-2.0 */
/* How a recording's times follow from its counts. */
#ifndef FNCOST_ANALYSIS_MODEL_H
#define FNCOST_ANALYSIS_MODEL_H

#include "analysis/validate.h"
#include "util/error.h"

struct model_options {
	bool all;		/* keep every function */
	double budget_pct;	/* INFINITY for no limit */
};

struct model_term {
	const char *name;	/* the recording's */
	double calls;		/* in a mean run */
	double ns_per_call;	/* of all the work that a call stands for */
	double time_share_pct;
	double overhead_pct;
};

struct model {
	struct runs runs;	/* the model runs, or else the survey runs */
	struct strategy strategy;
	struct dataset data;
	struct fit fit;
	struct validation validation;
	double r2_full;		/* held out, with every function but the clocks */
	struct model_term *terms;	/* by share of the time */
	size_t nr_terms;
	double call_share_pct;	/* of all the calls that the recording knows of */
	double overhead_pct;
	bool overhead_assumed;	/* from ASSUMED_PROBE_NS */
	struct strlist clocks;
	struct strlist notes;
};

struct prediction {
	double *predicted_s;
	double *actual_s;
	size_t nr;
};

/* The model runs, or the survey runs of a recording that did not get that far. */
struct runs model_runs(const struct recording *rec);
/* How to fit @data by default: whole if `record` chose its functions, else pruned. */
struct strategy model_strategy(const struct recording *rec, const struct dataset *data);

/* Mark the clocks first. @model points into @rec. */
int model_build(const struct recording *rec, const struct model_options *options,
		struct model *model, struct error *err);
void model_clear(struct model *model);

/*
 * Predict each of model_runs(@other). If those did not count some function of
 * the model, it is refitted without it, and gains a note that says so.
 */
int model_predict(struct model *model, const struct recording *other,
		  struct prediction *prediction, struct error *err);
void prediction_clear(struct prediction *prediction);

#endif
