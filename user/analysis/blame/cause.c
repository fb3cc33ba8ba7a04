// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/cause.h"
#include "analysis/runs/api.h"
#include "math/api.h"
#include "util/api.h"

#define FDR 0.01
/* The least effects worth naming, in percent of a run. */
#define MIN_COST_PCT 0.5
#define MIN_CALLS_PCT 1.0
/* Calls that repeat in every run of one side, and are never made on the other, are no luck. */
#define MIN_NEW_PCT 0.05
#define MIN_WAIT_PCT 2.0
/* Any slowdown makes every waiter wait in proportion; a victim's wait changes by more. */
#define MIN_VICTIM_CHANGE 0.25
#define MAX_PATH 16
/* A callee is named if it has this part of the change. */
#define MIN_CALLEE_SHARE 0.1
/* A subject's tests: one for each charge, then of the calls that it gets and that it makes. */
#define VOLUME NR_CHARGES
#define CALLING (NR_CHARGES + 1)
#define NR_TESTS (NR_CHARGES + 2)

const char *cause_kind_name(enum cause_kind kind)
{
	static const char *const names[] = {
		"calls", "instructions", "cycles", "time", "waiting", "new", "gone", "layout",
		"entry", "user",
	};

	return names[kind];
}

static struct estimate effect(const struct subject *s, int test)
{
	return test == VOLUME ? s->volume : test == CALLING ? s->calling : s->charge[test];
}

static bool is_waiting(int test)
{
	return test == CHARGE_PAUSE || test == CHARGE_WAIT;
}

static double run_pct(const struct contrast *c, const struct subject *s, int test)
{
	return 100 * effect(s, test).value / (is_waiting(test) ? c->time_ns : c->busy_ns);
}

/* The least effect at which further calls of @s are named. */
static double least_volume_pct(const struct contrast *c, const struct subject *s)
{
	if (!s->calls[BASE] || !s->calls[NEW])
		return s->steady ? MIN_NEW_PCT : MIN_COST_PCT;
	/* Lighter probes change the scheduling, and with it unsteady counts. */
	return s->steady || !c->unlike ? MIN_CALLS_PCT : INFINITY;
}

/* What is left of calls that undo each other is held to more. */
static double least_calling_pct(const struct contrast *c, const struct subject *s)
{
	double least = least_volume_pct(c, s->changed_calls->callee);

	return s->calling.value / s->changed_calls->ns.value < 1 ? fmax(least, MIN_COST_PCT) : least;
}

static bool matters(const struct contrast *c, const struct subject *s, int test)
{
	double size = fabs(run_pct(c, s, test));
	const double *wait_ns = s->charge_ns[CHARGE_WAIT];

	/* Lighter probes change the scheduling, and with it the waits. */
	if (test == CHARGE_WAIT)
		return !c->unlike && size >= MIN_WAIT_PCT && !role_waits_for_exit(contrast_name(c, s)) &&
		       fabs(wait_ns[NEW] - wait_ns[BASE]) >= MIN_VICTIM_CHANGE * wait_ns[BASE];
	if (test == CALLING)
		return size >= least_calling_pct(c, s);
	return size >= (test == VOLUME ? least_volume_pct(c, s) : MIN_COST_PCT);
}

static int instructions_quantity(const struct recording *rec, const struct run *run)
{
	for (size_t k = 0; k < run->nr_events; k++)
		if (!strcmp(rec->event_names.items[run->events[k]], "instructions"))
			return Q_EVENT + (int)k;
	return -1;
}

static double mean_instructions(const struct runs *runs, int function, bool inclusive)
{
	double sum = 0, weight = 0;

	for (size_t i = 0; function >= 0 && i < runs->nr; i++) {
		const struct sample *s = totals_sample(&runs->items[i]->totals, function);
		int q = instructions_quantity(runs->rec, runs->items[i]);

		if (!s || q < 0 || isnan(s->self[q].sum))
			continue;
		sum += inclusive ? s->inclusive[q].sum : s->self[q].sum;
		weight += s->weight;
	}
	return sum / weight;
}

/* The relative change in instructions for one call; NAN if they were not counted. */
static double more_instructions(const struct contrast *c, const struct subject *s)
{
	const double *charged = s->charge_ns[CHARGE_CPU];
	double self_ns = contrast_node(c, s, NEW)->self_ns - contrast_node(c, s, BASE)->self_ns;
	/* Edges carry no events, so a change in a delay loop shows only inclusively. */
	bool inclusive = fabs(self_ns) < fabs(charged[NEW] - charged[BASE]) / 2;
	double own = mean_instructions(&c->sides.runs[BASE], s->function[BASE], false);
	double more = mean_instructions(&c->sides.runs[NEW], s->function[NEW], inclusive) -
		      mean_instructions(&c->sides.runs[BASE], s->function[BASE], inclusive);

	return more / fmax(own, 1);
}

static enum cause_kind cost_kind(const struct contrast *c, const struct subject *s)
{
	const double *ns = s->charge_ns[CHARGE_CPU];
	double explained = more_instructions(c, s) / ((ns[NEW] - ns[BASE]) / fmax(ns[BASE], 1));

	if (isnan(explained))
		return CAUSE_TIME;
	/* Instructions that are added often run faster than those that were there. */
	return explained >= 0.25 ? CAUSE_INSTRUCTIONS : CAUSE_CYCLES;
}

static enum cause_kind kind_of(const struct contrast *c, const struct subject *s, int test)
{
	if (is_waiting(test))
		return CAUSE_WAITING;
	if (test == CHARGE_CPU)
		return cost_kind(c, s);
	if (!s->calls[BASE])
		return CAUSE_NEW;
	return s->calls[NEW] ? CAUSE_CALLS : CAUSE_GONE;
}

static double arc_ns(const struct arc *arc, int test)
{
	return arc->cpu_ns + (is_waiting(test) ? arc->off_ns : 0);
}

/*
 * The caller through which most of @change_ns came, leaving out those already
 * @seen. Far up the path noise drowns the change, and the heavier caller wins.
 */
static const struct subject *heaviest_caller(const struct contrast *c, const struct subject *s,
					     int test, double change_ns, const struct strlist *seen)
{
	enum side more = change_ns > 0 ? NEW : BASE;
	const struct node *node = contrast_node(c, s, more);
	const struct subject *found = NULL;
	double best = -INFINITY, size = fabs(change_ns);

	for (size_t k = 0; k < node->nr_in; k++) {
		const struct subject *caller = contrast_subject(c, more, node->in[k].caller);
		double weight = arc_ns(&node->in[k], test), merit;

		if (!caller || strlist_find(seen, contrast_name(c, caller)) >= 0)
			continue;
		merit = weight - arc_ns(contrast_arc(c, caller, s, !more), test);
		merit = fmax(merit, 0) + size / 4 * weight / (fabs(weight) + size);
		if (merit > best) {
			best = merit;
			found = caller;
		}
	}
	return found;
}

static struct strlist trace_path(const struct contrast *c, const struct subject *s, int test)
{
	double change_ns = effect(s, test).value;
	struct strlist up = {}, path = {};

	for (; s && up.nr < MAX_PATH; s = heaviest_caller(c, s, test, change_ns, &up))
		strlist_add(&up, contrast_name(c, s));
	for (size_t k = up.nr; k--;)
		strlist_add(&path, up.items[k]);
	strlist_clear(&up);
	return path;
}

static void name_changed_calls(struct cause *cause, const struct contrast *c,
			       const struct subject *s)
{
	for (const struct changed_call *call = s->changed_calls;
	     call < s->changed_calls + s->nr_changed_calls; call++) {
		enum side more = call->callee->more_calls.value > 0 ? NEW : BASE;

		if (fabs(call->ns.value) >= MIN_CALLEE_SHARE * fabs(cause->change_ns.value))
			strlist_add(&cause->callees[more], contrast_name_on(c, call->callee, more));
	}
}

static void name_chosen_waits(struct cause *cause, const struct contrast *c,
			      const struct subject *s, enum side side)
{
	const struct node *node = contrast_node(c, s, side);

	for (const struct arc *arc = node->out; arc < node->out + node->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, side, arc->callee);
		double pause_ns = arc->off_ns * c->graphs[side].nodes[arc->callee].pause_share;

		if (arc->chosen && pause_ns >= MIN_CALLEE_SHARE * fabs(cause->change_ns.value) &&
		    contrast_rate(c, s, callee, side) > contrast_rate(c, s, callee, !side))
			strlist_add(&cause->callees[side], contrast_name_on(c, callee, side));
	}
}

static struct cause describe(const struct contrast *c, const struct subject *s, int test)
{
	int old = s->function[BASE];
	struct cause cause = {
		.function = contrast_name(c, s),
		.base_function = old < 0 ? NULL : c->graphs[BASE].rec->functions[old].name,
		.guessed = s->guessed && s->renamed,
		.kind = kind_of(c, s, test),
		.victim = test == CHARGE_WAIT,
		.change_ns = effect(s, test),
		.run_pct = run_pct(c, s, test),
		.path = trace_path(c, s, test),
	};

	if (cause.kind == CAUSE_CYCLES && cause.change_ns.value > 0 &&
	    displacement_find(&cause.displacement, c, s))
		cause.kind = CAUSE_LAYOUT;
	if (test == CALLING || (test == CHARGE_CPU && isnan(s->calling.value)))
		name_changed_calls(&cause, c, s);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		const struct node *node = contrast_node(c, s, side);

		if (test == CHARGE_PAUSE)
			name_chosen_waits(&cause, c, s, side);
		cause.calls[side] = node->calls;
		cause.ns_per_call[side] = test >= VOLUME || !node->calls ? node->inclusive_ns :
									   s->charge_ns[test][side];
	}
	return cause;
}

struct cause cause_of_cost(const struct contrast *contrast, const struct subject *subject)
{
	return describe(contrast, subject, CHARGE_CPU);
}

/* The change in CPU time or in waiting, but no less than the causes that point its way. */
static double whole_ns(const struct causes *causes, bool waiting)
{
	double up = 0, down = 0, all = causes->all_ns[waiting];

	for (size_t i = 0; i < causes->nr; i++) {
		if ((causes->items[i].kind == CAUSE_WAITING) != waiting)
			continue;
		up += fmax(0, causes->items[i].change_ns.value);
		down += fmin(0, causes->items[i].change_ns.value);
	}
	return up + down >= 0 ? fmax(up, all) : fmin(down, all);
}

void causes_find(struct causes *causes, const struct contrast *c)
{
	size_t nr_tests = c->nr_subjects * NR_TESTS;
	double *p = vector_create(nr_tests), cutoff;

	*causes = (struct causes){};
	/* An effect too small to report must not loosen the cutoff for the others. */
	for (size_t t = 0; t < nr_tests; t++) {
		const struct subject *s = &c->subjects[t / NR_TESTS];
		int test = (int)(t % NR_TESTS);

		p[t] = effect(s, test).p;
		if (p[t] < 0.05)
			causes->all_ns[is_waiting(test)] += effect(s, test).value;
		if (!isnan(p[t]) && !matters(c, s, test))
			p[t] = 1;
	}
	cutoff = fdr_cutoff(p, nr_tests, FDR);
	for (size_t t = 0; t < nr_tests; t++)
		if (p[t] <= cutoff)
			*array_push(causes->items, causes->nr) =
				describe(c, &c->subjects[t / NR_TESTS], (int)(t % NR_TESTS));
	free(p);
}

void causes_weigh(struct causes *causes)
{
	const double whole[] = { whole_ns(causes, false), whole_ns(causes, true) };

	for (struct cause *cause = causes->items; cause < causes->items + causes->nr; cause++)
		cause->share_pct = 100 * cause->change_ns.value / whole[cause->kind == CAUSE_WAITING];
}

static int tier(const struct cause *cause, int direction)
{
	return 4 * (cause->change_ns.value * direction < 0) + 2 * cause->victim +
	       (cause->confirmation == NOT_CONFIRMED);
}

static int by_rank(const void *a, const void *b, void *direction)
{
	const struct cause *x = a, *y = b;
	double size_x = fabs(x->change_ns.value), size_y = fabs(y->change_ns.value);

	return (tier(x, *(int *)direction) - tier(y, *(int *)direction)) ?:
	       ((size_x < size_y) - (size_x > size_y)) ?: strcmp(x->function, y->function);
}

void causes_rank(struct causes *causes, int direction)
{
	double net_ns = 0;

	for (size_t i = 0; i < causes->nr; i++)
		if (!causes->items[i].victim)
			net_ns += causes->items[i].change_ns.value;
	if (!direction)
		direction = net_ns < 0 ? -1 : 1;
	if (causes->nr)
		qsort_r(causes->items, causes->nr, sizeof(*causes->items), by_rank, &direction);
}

void cause_clear(struct cause *cause)
{
	strlist_clear(&cause->path);
	strlist_clear(&cause->callees[BASE]);
	strlist_clear(&cause->callees[NEW]);
	strlist_clear(&cause->commits);
	free(cause->lines);
}

void causes_clear(struct causes *causes)
{
	for (size_t i = 0; i < causes->nr; i++)
		cause_clear(&causes->items[i]);
	free(causes->items);
	*causes = (struct causes){};
}
