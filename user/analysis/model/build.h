/* SPDX-License-Identifier: GPL-2.0 */
/* How a recording's times follow from its counts. */
#ifndef FNCOST_ANALYSIS_MODEL_BUILD_H
#define FNCOST_ANALYSIS_MODEL_BUILD_H

#include "analysis/model/validate.h"
#include "util/api.h"

struct model_options {
	unsigned int criteria;	/* a union; none is CRITERION_AUTO */
	enum kind kind;
	bool any_kind;		/* choose it by cross-validation instead */
	double budget_pct;	/* INFINITY for no limit */
	const double *static_scores;	/* for each function of the recording, or NULL */
	bool path;		/* fill in the model's field of that name */
	bool alternatives;	/* likewise */
};

/* A forest has only an importance, and the other kinds only the times; the rest is NAN. */
struct model_term {
	const char *name;	/* the recording's */
	double calls;		/* in a mean run */
	double ns_per_call;	/* of all the work that a call stands for */
	double time_share_pct;
	double importance_pct;
	double overhead_pct;
};

/* How another set of functions does on held-out runs. */
struct model_point {
	unsigned int criteria;	/* that chose it; none on the path */
	bool chosen;		/* it is the model's own */
	enum kind kind;
	size_t nr_functions;
	double call_share_pct;
	double r2;
	double residual_pct;
};

struct model {
	struct runs runs;	/* the model runs, or else the survey runs */
	struct dataset data;	/* data.time_s has each run's time */
	double work;		/* what each run was scaled to, if they last a set time; or NAN */
	unsigned int criteria;
	double budget_pct;
	struct fit fit;
	struct validation validation;	/* with each run's held-out prediction */
	double r2_full;		/* held out, with every function that is not time-driven */
	enum kind kind_full;
	struct model_term *terms;	/* from the weightiest */
	size_t nr_terms;
	double call_share_pct;	/* of all the calls that the recording knows of */
	double overhead_pct;
	bool overhead_assumed;	/* from ASSUMED_PROBE_NS */
	struct model_point *path;	/* from one function, through the model's, to all */
	size_t nr_path;
	struct model_point *alternatives;	/* each criterion, and some unions */
	size_t nr_alternatives;
	struct strlist time_driven;
	struct strlist notes;
};

/* Mark the time-driven functions first. @model points into @rec. */
int model_build(const struct recording *rec, const struct model_options *options,
		struct model *model, struct error *err);
void model_clear(struct model *model);

#endif
