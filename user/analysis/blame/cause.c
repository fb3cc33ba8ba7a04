// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/cause.h"
#include "analysis/blame/effects.h"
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
/* A subject's tests: one for each charge, and then its volume. */
#define VOLUME NR_CHARGES
#define NR_TESTS (NR_CHARGES + 1)

const char *cause_kind_name(enum cause_kind kind)
{
	static const char *const names[] = {
		"calls", "instructions", "cycles", "time", "waiting", "new", "gone", "layout",
	};

	return names[kind];
}

static struct estimate effect(const struct subject *s, int test)
{
	return test == VOLUME ? s->volume : s->charge[test];
}

static bool is_waiting(int test)
{
	return test == CHARGE_PAUSE || test == CHARGE_WAIT;
}

static double run_pct(const struct contrast *c, const struct subject *s, int test)
{
	return 100 * effect(s, test).value / (is_waiting(test) ? c->time_ns : c->busy_ns);
}

static bool matters(const struct contrast *c, const struct subject *s, int test)
{
	double size = fabs(run_pct(c, s, test));
	const double *wait_ns = s->charge_ns[CHARGE_WAIT];

	/* Lighter probes change the scheduling, and with it waits and unsteady counts. */
	if (test == CHARGE_WAIT)
		return !c->unlike && size >= MIN_WAIT_PCT &&
		       fabs(wait_ns[NEW] - wait_ns[BASE]) >= MIN_VICTIM_CHANGE * wait_ns[BASE];
	if (test == VOLUME && s->calls[BASE] && s->calls[NEW])
		return size >= MIN_CALLS_PCT && (s->steady || !c->unlike);
	return size >= (test == VOLUME && s->steady ? MIN_NEW_PCT : MIN_COST_PCT);
}

static enum cause_kind cost_kind(const struct contrast *c, const struct subject *s)
{
	const double *ns = s->charge_ns[CHARGE_CPU];
	double explained = effects_instructions(c, s) / ((ns[NEW] - ns[BASE]) / fmax(ns[BASE], 1));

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

static struct cause describe(const struct contrast *c, const struct subject *s, int test)
{
	int old = s->function[BASE];
	struct cause cause = {
		.function = contrast_name(c, s),
		.base_function = old < 0 ? NULL : c->graphs[BASE].rec->functions[old].name,
		.kind = kind_of(c, s, test),
		.victim = test == CHARGE_WAIT,
		.change_ns = effect(s, test),
		.run_pct = run_pct(c, s, test),
		.path = trace_path(c, s, test),
	};

	if (cause.kind == CAUSE_CYCLES && cause.change_ns.value > 0 &&
	    displacement_find(&cause.displacement, c, s))
		cause.kind = CAUSE_LAYOUT;
	for (enum side side = BASE; side < NR_SIDES; side++) {
		const struct node *node = contrast_node(c, s, side);

		cause.calls[side] = node->calls;
		cause.ns_per_call[side] = test == VOLUME || !node->calls ? node->inclusive_ns :
									   s->charge_ns[test][side];
	}
	return cause;
}

struct cause cause_of_cost(const struct contrast *contrast, const struct subject *subject)
{
	return describe(contrast, subject, CHARGE_CPU);
}

/* The change in CPU time or in waiting, but no less than the causes that point its way. */
static double whole_ns(const struct causes *causes, const struct contrast *c, bool waiting)
{
	double up = 0, down = 0, all = 0;

	for (size_t i = 0; i < causes->nr; i++) {
		if ((causes->items[i].kind == CAUSE_WAITING) != waiting)
			continue;
		up += fmax(0, causes->items[i].change_ns.value);
		down += fmin(0, causes->items[i].change_ns.value);
	}
	for (size_t i = 0; i < c->nr_subjects; i++) {
		for (int test = 0; test < NR_TESTS; test++) {
			struct estimate e = effect(&c->subjects[i], test);

			if (is_waiting(test) == waiting && e.p < 0.05)
				all += e.value;
		}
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
		if (!isnan(p[t]) && !matters(c, s, test))
			p[t] = 1;
	}
	cutoff = fdr_cutoff(p, nr_tests, FDR);
	for (size_t t = 0; t < nr_tests; t++)
		if (p[t] <= cutoff)
			*array_push(causes->items, causes->nr) =
				describe(c, &c->subjects[t / NR_TESTS], (int)(t % NR_TESTS));
	for (size_t i = 0; i < causes->nr; i++) {
		struct cause *cause = &causes->items[i];

		cause->share_pct = 100 * cause->change_ns.value /
				   whole_ns(causes, c, cause->kind == CAUSE_WAITING);
	}
	free(p);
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

void causes_clear(struct causes *causes)
{
	for (size_t i = 0; i < causes->nr; i++)
		strlist_clear(&causes->items[i].path);
	free(causes->items);
	*causes = (struct causes){};
}
