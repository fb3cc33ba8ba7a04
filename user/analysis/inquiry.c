// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cause.h"
#include "analysis/effects.h"
#include "analysis/inquiry.h"
#include "analysis/repriced.h"
#include "math/summary.h"
#include "util/alloc.h"

/* The part of a departure that the load must explain, and the causes must not. */
#define EXPLAINS 0.5
/* Few functions could account for this part of it, so those need less proof than the rest. */
#define LARGE_PART 0.4
#define LARGE_P 0.01
#define MIN_WINDOWS 2

/* The log of what the calls of a median window cost at one set of prices, over another. */
static double log_price_ratio(const struct runs *runs, const double *over, const double *under)
{
	double *ratio = vector_create(runs->nr), median;
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++) {
		const struct totals *totals = &runs->items[i]->totals;
		double above = 0, below = 0;

		for (size_t k = 0; k < totals->nr_counts; k++) {
			above += totals->counts[k].calls * over[totals->counts[k].function];
			below += totals->counts[k].calls * under[totals->counts[k].function];
		}
		if (above > 0 && below > 0)
			ratio[nr++] = log(above / below);
	}
	median = nr ? summary_median(ratio, nr) : NAN;
	free(ratio);
	return median;
}

/*
 * How much work a survey has for each unit that the model sees. Calls are priced
 * as in the baseline, if they ran there. Code that it lacks is no load's doing.
 * Clocks count too: what only ticked over in the baseline may be the new work.
 */
static double log_work(const struct graph *base, const struct graph *side,
		       const struct runs *survey, const struct expectation *model)
{
	size_t nr = side->rec->nr_functions;
	double *priced = vector_create(2 * nr), *modelled = priced + nr, result;

	for (uint32_t f = 0; f < nr; f++) {
		int old = side->nodes[f].calls ? recording_match_function(base->rec, side->rec, f) : -1;

		if (old < 0)
			continue;
		priced[f] = fmax(0, isnan(base->nodes[old].self_ns) ? side->nodes[f].self_ns :
								      base->nodes[old].self_ns);
		for (size_t k = 0; k < model->nr; k++)
			if (model->terms[k].function == (uint32_t)old)
				modelled[f] = model->terms[k].call_s;
	}
	result = log_price_ratio(survey, priced, modelled);
	free(priced);
	return result;
}

/* What the calls alone would make of the model's windows now, as a log ratio. */
static double load_change(const struct contrast *c, const struct expectation *model)
{
	return log_work(&c->graphs[BASE], &c->graphs[NEW], &c->sides.runs[NEW], model) -
	       log_work(&c->graphs[BASE], &c->graphs[BASE], &c->sides.runs[BASE], model);
}

/* The two surveys saw different loads, so calls and waits prove nothing. */
static bool is_kernels_doing(const struct cause *cause)
{
	if (cause->change_ns.value <= 0)
		return false;
	if (cause->kind == CAUSE_NEW)
		return !cause->base_function;
	return cause->kind == CAUSE_TIME || cause->kind == CAUSE_INSTRUCTIONS ||
	       cause->kind == CAUSE_CYCLES;
}

static void add_cause(struct alert *alert, const struct cause *cause)
{
	struct alert_cause *to = &alert->causes[alert->nr_causes++];

	snprintf(to->function, sizeof(to->function), "%s", cause->function);
	snprintf(to->kind, sizeof(to->kind), "%s", cause_kind_name(cause->kind));
	to->kernel_pct = cause->run_pct;
	to->base_ns = cause->ns_per_call[BASE];
	to->now_ns = cause->ns_per_call[NEW];
}

static bool is_listed(const struct causes *causes, const char *function)
{
	for (size_t i = 0; i < causes->nr; i++)
		if (is_kernels_doing(&causes->items[i]) && !strcmp(causes->items[i].function, function))
			return true;
	return false;
}

/* That something changed is known already, and a short survey has little power to spare. */
static void add_large_causes(struct causes *causes, const struct contrast *c, double change_pct)
{
	for (const struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++) {
		const double *ns = s->charge_ns[CHARGE_CPU];
		struct estimate cost = s->charge[CHARGE_CPU];
		double run_pct = 100 * cost.value / c->busy_ns;

		if (cost.p < LARGE_P && run_pct >= LARGE_PART * change_pct &&
		    !is_listed(causes, contrast_name(c, s)))
			*array_push(causes->items, causes->nr) = (struct cause){
				.function = contrast_name(c, s),
				.kind = CAUSE_TIME,
				.change_ns = cost,
				.run_pct = run_pct,
				.ns_per_call = { ns[BASE], ns[NEW] },
			};
	}
}

/* Returns the part of the kernel's time, in percent, that all the causes added. */
static double name_causes(struct alert *alert, const struct contrast *c)
{
	struct causes causes;
	double cost_pct = 0;

	causes_find(&causes, c);
	add_large_causes(&causes, c, alert->change_pct);
	causes_rank(&causes, 1);
	for (size_t i = 0; i < causes.nr; i++) {
		if (!is_kernels_doing(&causes.items[i]))
			continue;
		cost_pct += causes.items[i].run_pct;
		if (alert->nr_causes < STATUS_MAX_CAUSES)
			add_cause(alert, &causes.items[i]);
	}
	causes_clear(&causes);
	return cost_pct;
}

static enum culprit judge(const struct recording *base, const struct recording *now,
			  const struct expectation *model, double change, struct alert *alert)
{
	struct contrast c;
	bool load;

	contrast_init(&c, runs_of_phase(base, PHASE_SURVEY), runs_of_phase(now, PHASE_SURVEY));
	effects_measure(&c);
	load = name_causes(alert, &c) < EXPLAINS * alert->change_pct &&
	       load_change(&c, model) >= EXPLAINS * change;
	contrast_clear(&c);
	if (load)
		return CULPRIT_LOAD;
	return alert->nr_causes ? CULPRIT_KERNEL : CULPRIT_UNKNOWN;
}

static bool is_surveyed(const struct recording *rec)
{
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	bool enough = survey.nr >= MIN_WINDOWS;

	runs_clear(&survey);
	return enough;
}

enum culprit inquiry_hold(const struct recording *base, const struct recording *now,
			  const struct expectation *model, double change, struct alert *alert)
{
	struct recording views[NR_SIDES];
	enum culprit found;

	*alert = (struct alert){ .change_pct = 100 * expm1(change) };
	if (!is_surveyed(base) || !is_surveyed(now))
		return CULPRIT_UNKNOWN;
	views[BASE] = repriced_view(base);
	views[NEW] = repriced_view(now);
	found = judge(&views[BASE], &views[NEW], model, change, alert);
	repriced_clear(&views[BASE]);
	repriced_clear(&views[NEW]);
	return found;
}
