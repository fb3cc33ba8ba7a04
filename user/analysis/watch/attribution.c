// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/api.h"
#include "analysis/runs/api.h"
#include "analysis/watch/attribution.h"
#include "math/api.h"
#include "util/api.h"

/* The part of a slowdown that the load must explain, and the causes must not. */
#define EXPLAINS 0.5
/* Few functions could account for this part of it, so those need less proof than the rest. */
#define LARGE_PART 0.4
#define LARGE_P 0.01
#define MIN_WINDOWS 2
/* The functions that show how fast the machine is. */
#define MIN_REFERENCES 8
#define MAX_REFERENCES 16
/* The callees of a call may vary by this factor with the mix alone. */
#define MORE_WORK 1.25
/* No copy is slower. So reads that grow from one byte to four explain next to nothing. */
#define MAX_BYTE_NS 2

/* The log of what the calls of a median window cost at one set of prices, over another. */
static double log_price_ratio(const struct runs *runs, const double *over, const double *under)
{
	double *ratio = vector_create(runs->nr), median;

	for (size_t i = 0; i < runs->nr; i++) {
		const struct totals *totals = &runs->items[i]->totals;
		double above = 0, below = 0;

		for (size_t k = 0; k < totals->nr_counts; k++) {
			above += totals->counts[k].calls * over[totals->counts[k].function];
			below += totals->counts[k].calls * under[totals->counts[k].function];
		}
		ratio[i] = above > 0 && below > 0 ? log(above / below) : NAN;
	}
	median = summary_median(ratio, runs->nr);
	free(ratio);
	return median;
}

/*
 * How much work a survey has for each unit that the model sees. Calls are priced
 * as in the baseline, if they were timed there. Code that it lacks is no load's doing.
 * Time-driven functions count too: what only ticked over then may be the new work.
 */
static double log_work(const struct graph *base, const struct graph *side,
		       const struct runs *survey, const struct window_model *model)
{
	size_t nr = side->rec->nr_functions;
	double *priced = vector_create(2 * nr), *modelled = priced + nr, result;

	for (uint32_t f = 0; f < nr; f++) {
		int old = side->nodes[f].calls ? recording_match_function(base->rec, side->rec, f) : -1;
		double self_ns;

		if (old < 0)
			continue;
		self_ns = base->nodes[old].self_ns;
		if (!base->nodes[old].timed)
			self_ns = fmax(self_ns, side->nodes[f].self_ns);
		priced[f] = fmax(0, self_ns);
		for (size_t k = 0; k < model->nr; k++)
			if (model->terms[k].function == (uint32_t)old)
				modelled[f] = model->terms[k].call_s;
	}
	result = log_price_ratio(survey, priced, modelled);
	free(priced);
	return result;
}

/* Where the kernel can time no call: how many more there are, for the work of a typical function. */
static double unpriced_load_change(const struct run_table *sides)
{
	double *y = work_log_amounts(sides), change;

	if (!y)
		return NAN;
	for (size_t i = 0; i < sides->nr; i++)
		y[i] = log(totals_all_calls(&run_table_run(sides, i)->totals)) - y[i];
	change = run_table_shift(sides, y).value;
	free(y);
	return change;
}

/* What the calls alone would make of the model's windows now, as a log ratio. */
static double load_change(const struct contrast *c, const struct window_model *model)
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
	       cause->kind == CAUSE_CYCLES || cause->kind == CAUSE_LAYOUT;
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
		struct estimate cost = s->charge[CHARGE_CPU];
		double run_pct = 100 * cost.value / c->busy_ns;

		if (cost.p < LARGE_P && run_pct >= LARGE_PART * change_pct &&
		    !is_listed(causes, contrast_name(c, s)))
			*array_push(causes->items, causes->nr) = cause_of_cost(c, s);
	}
}

static double self_total_ns(const struct contrast *c, const struct subject *s)
{
	return contrast_node(c, s, BASE)->calls * s->charge_ns[CHARGE_CPU][BASE];
}

/* The log of the factor by which a typical one of the dearest functions got slower. */
static double common_change(const struct contrast *c)
{
	double ratios[MAX_REFERENCES], below_ns = INFINITY;
	size_t nr = 0;

	for (; nr < MAX_REFERENCES; nr++) {
		const struct subject *next = NULL;

		for (const struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++)
			if (s->charge_ns[CHARGE_CPU][NEW] > 0 && self_total_ns(c, s) < below_ns &&
			    self_total_ns(c, s) > (next ? self_total_ns(c, next) : 0))
				next = s;
		if (!next)
			break;
		below_ns = self_total_ns(c, next);
		ratios[nr] = log(next->charge_ns[CHARGE_CPU][NEW] / next->charge_ns[CHARGE_CPU][BASE]);
	}
	return nr < MIN_REFERENCES ? 0 : fmax(0, summary_median(ratios, nr));
}

/* The log of how much more often a call of @s calls what it called in BASE; NAN if that is little. */
static double callee_change(const struct contrast *c, const struct subject *s)
{
	const struct node *was = contrast_node(c, s, BASE);
	double before = 0, after = 0;

	for (const struct arc *arc = was->out; arc < was->out + was->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, BASE, arc->callee);

		if (!callee)
			continue;
		before += arc->calls / was->calls;
		after += contrast_arc(c, s, callee, NEW)->calls / contrast_node(c, s, NEW)->calls;
	}
	return before < 1 ? NAN : log(after / before);
}

/* The log of how many more bytes a call of @s moves; NAN unless they could take @change_ns. */
static double size_change(const struct contrast *c, const struct subject *s, double change_ns)
{
	double before = contrast_node(c, s, BASE)->bytes, after = contrast_node(c, s, NEW)->bytes;
	double most_ns = (after - before) * fmin(s->calls[BASE], s->calls[NEW]) * MAX_BYTE_NS;

	return before > 0 && most_ns >= EXPLAINS * change_ns ? log(after / before) : NAN;
}

/*
 * A larger read takes longer in one call. It or a caller then returns more bytes, and it may
 * go round its loop more often; but in code that is not @known, that may be the regression.
 */
static bool does_more_work(const struct contrast *c, const struct cause *cause, bool known)
{
	double needed = fmax(log(MORE_WORK),
			     EXPLAINS * log(cause->ns_per_call[NEW] / cause->ns_per_call[BASE]));

	if (cause->kind == CAUSE_NEW)
		return false;
	for (const struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++) {
		if (strlist_find(&cause->path, contrast_name(c, s)) < 0)
			continue;
		if (size_change(c, s, cause->change_ns.value) >= needed ||
		    (known && !strcmp(contrast_name(c, s), cause->function) &&
		     callee_change(c, s) >= needed))
			return true;
	}
	return false;
}

/* The part of a cause that is left once the @common change is taken off. */
static double own_part(const struct cause *cause, double common)
{
	const double *ns = cause->ns_per_call;

	return fmax(0, fmin(1, (ns[NEW] - ns[BASE] * exp(common)) / (ns[NEW] - ns[BASE])));
}

/* What a slowdown is made of: a part of the kernel's time, and two log ratios. */
struct parts {
	double own_pct;		/* functions that got slower than the rest */
	double common;		/* all of them alike */
	double load;
	bool timed;
};

static struct parts name_causes(struct alert *alert, const struct contrast *c,
				const struct slowdown *slowdown)
{
	bool timed = c->sides.runs[BASE].items[0]->sampled;
	double common = common_change(c);
	struct parts parts = {
		.common = common - slowdown->level,
		.load = timed ? load_change(c, slowdown->model) : unpriced_load_change(&c->sides),
		.timed = timed,
	};
	struct causes causes;

	causes_find(&causes, c);
	add_large_causes(&causes, c, alert->change_pct);
	causes_rank(&causes, 1);
	for (const struct cause *cause = causes.items; cause < causes.items + causes.nr; cause++) {
		if (!is_kernels_doing(cause))
			continue;
		if (does_more_work(c, cause, slowdown->known_code)) {
			parts.load += log1p(cause->run_pct / 100);
			continue;
		}
		parts.own_pct += cause->run_pct * own_part(cause, common);
		if (alert->nr_causes < STATUS_MAX_CAUSES)
			add_cause(alert, cause);
	}
	causes_clear(&causes);
	return parts;
}

static enum attribution judge(const struct parts *parts, const struct slowdown *slowdown,
			      const struct alert *alert)
{
	/* Further calls that have no known price may explain a slowdown of any size. */
	double for_load = parts->timed ? slowdown->change : slowdown->threshold_pct / 100;

	if (parts->own_pct >= EXPLAINS * alert->change_pct)
		return DUE_TO_KERNEL;
	if (parts->load >= EXPLAINS * for_load)
		return DUE_TO_LOAD;
	if (slowdown->luck && slowdown->change <= slowdown->luck)
		return parts->own_pct >= slowdown->threshold_pct ? DUE_TO_KERNEL : DUE_TO_BOOT;
	if (parts->common >= EXPLAINS * slowdown->change)
		return slowdown->known_code ? DUE_TO_MACHINE : DUE_TO_KERNEL_OR_MACHINE;
	return alert->nr_causes ? DUE_TO_KERNEL : DUE_TO_UNKNOWN;
}

/* A window's load is its own, so its counts have to be those that go with its times. */
static struct runs timed_windows(const struct recording *rec, const struct recording *other)
{
	struct runs runs = runs_of_phase(rec,
					 recording_count_runs(rec, PHASE_TIMING) ? PHASE_TIMING :
											 PHASE_SURVEY);

	apportion_costs(&runs, other && !has_timed_calls(other));
	return runs;
}

enum attribution slowdown_attribute(const struct recording *base, const struct recording *now,
				    const struct slowdown *slowdown, struct alert *alert)
{
	struct runs then = timed_windows(base, now), later = timed_windows(now, base);
	struct parts parts = { NAN, NAN, NAN, false };
	struct contrast c;

	*alert = (struct alert){ .change_pct = 100 * expm1(slowdown->change) };
	if (then.nr >= MIN_WINDOWS && later.nr >= MIN_WINDOWS) {
		runs_use_sampled_times(&then);
		runs_use_sampled_times(&later);
		contrast_init(&c, then, later);
		effects_measure(&c);
		parts = name_causes(alert, &c, slowdown);
		contrast_clear(&c);
	} else {
		runs_clear(&then);
		runs_clear(&later);
	}
	return judge(&parts, slowdown, alert);
}
