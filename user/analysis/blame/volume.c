// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/blame/volume.h"
#include "math/api.h"

/* Deeper than nearly any stack. */
#define STACK_DEPTH 32
/* Rates come from samples, so a smaller remainder of the further calls is only their noise. */
#define MIN_OWN_PART 0.25
/* Code that is inlined costs the same, to within this part. */
#define INLINING_ERROR 0.05
/* A time-driven function that outgrows the time by this factor has found another caller. */
#define BEYOND_TIME 10

static double clamp(double value, double low, double high)
{
	return fmin(high, fmax(low, value));
}

static enum side side_with_more(const struct subject *s)
{
	return s->more_calls.value > 0 ? NEW : BASE;
}

/* The change in the calls of @s that only follows from its callers'. */
static double inherited_calls(const struct contrast *c, const struct subject *s, enum side more)
{
	const struct node *node = contrast_node(c, s, more);
	double sum = 0;

	for (size_t k = 0; k < node->nr_in; k++) {
		const struct subject *caller = contrast_subject(c, more, node->in[k].caller);
		enum role role = c->graphs[more].nodes[node->in[k].caller].role;

		if (!caller || caller == s)
			continue;
		if (role == ROLE_DELAY || role == ROLE_SPIN)
			sum += contrast_arc(c, caller, s, NEW)->calls -
			       contrast_arc(c, caller, s, BASE)->calls;
		else
			sum += contrast_rate(c, caller, s, more) *
			       (caller->calls[NEW] - caller->calls[BASE]);
	}
	return sum;
}

/* Of the @expected further calls of @s. Within its error, that is all of them. */
static double part_seen(const struct subject *s, double expected)
{
	double seen = s->calls[NEW] - s->calls[BASE];

	return fabs(seen - expected) > 2 * s->more_calls.se ? clamp(seen / expected, 0, 1) : 1;
}

/*
 * What a further call of @s costs: its own code, and the callees whose calls followed. Of each
 * of those, @followed has the part that did; the rest is called as before, by another way.
 * With NULL for it, that is all of every callee.
 */
static double marginal_ns(const struct contrast *c, const struct subject *s, const double *followed)
{
	enum side more = side_with_more(s);
	const struct node *node = contrast_node(c, s, more);
	double sum = fmin(node->self_ns, s->charge_ns[CHARGE_CPU][more] ?: INFINITY);

	for (const struct arc *arc = node->out; arc < node->out + node->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, more, arc->callee);
		double expected = s->more_calls.value * arc->calls / node->calls, part = 1;

		if (!callee || callee == s)
			continue;
		if (followed)
			part = part_seen(callee, expected) * followed[callee - c->subjects];
		sum += part * (1 - c->graphs[more].nodes[arc->callee].spin_share) * arc->cpu_ns /
		       node->calls;
	}
	return sum;
}

/* For each subject, the part of a call's time that comes and goes with its further calls. */
static double *find_followed(const struct contrast *c)
{
	double *followed = vector_create(c->nr_subjects);

	for (size_t i = 0; i < c->nr_subjects; i++)
		followed[i] = 1;
	for (int depth = 0; depth < STACK_DEPTH; depth++) {
		for (size_t i = 0; i < c->nr_subjects; i++) {
			const struct subject *s = &c->subjects[i];
			double part = marginal_ns(c, s, followed) / marginal_ns(c, s, NULL);

			followed[i] = isnan(part) || !(s->more_calls.p < 0.05) ? 1 : clamp(part, 0, 1);
		}
	}
	return followed;
}

/* Inlining moves code between a function and its callers: cancel the one against the other. */
static void cancel_moved_code(const struct contrast *c, struct subject *s, enum side more)
{
	const struct node *node = contrast_node(c, s, more);
	double sign = more == NEW ? 1 : -1;

	for (size_t k = 0; k < node->nr_in; k++) {
		struct subject *caller = contrast_subject(c, more, node->in[k].caller);
		struct estimate *own = caller ? &caller->charge[CHARGE_CPU] : NULL;
		double calls, moved;

		if (!own || caller == s || isnan(own->se))
			continue;
		calls = (contrast_rate(c, caller, s, more) - contrast_rate(c, caller, s, !more)) *
			caller->calls[NEW];
		if (calls < 0.5 * node->in[k].calls)
			continue;
		moved = clamp(-sign * own->value, 0, calls * fmax(node->self_ns, 0));
		/* Its time is nearer to no change than to the callee's, and may be only noise. */
		if (moved < calls * node->self_ns / 2 && !(own->p < 0.05))
			continue;
		s->moved_ns += moved;
		s->volume = estimate_with_error(estimate_move(s->volume, -sign * moved),
						moved ? hypot(own->se, INLINING_ERROR * moved) : 0);
		*own = estimate_with_error(estimate_move(*own, sign * moved), INLINING_ERROR * moved);
	}
}

static double calls_from_untraced(const struct node *node)
{
	double calls = node->calls;

	for (size_t k = 0; k < node->nr_in; k++)
		calls -= node->in[k].calls;
	return calls;
}

/* The other kernel lacks it, and there its callees are called by code that ftrace cannot see. */
static bool is_inlined_in_entry_code(const struct contrast *c, const struct subject *s,
				     enum side more)
{
	const struct node *node = contrast_node(c, s, more);
	double calls = 0, taken_over = 0;

	if (s->function[!more] >= 0 || node->nr_in)
		return false;
	for (const struct arc *arc = node->out; arc < node->out + node->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, more, arc->callee);

		if (!callee || !contrast_node(c, callee, !more)->calls)
			continue;
		calls += arc->calls;
		taken_over += clamp(calls_from_untraced(contrast_node(c, callee, !more)) -
				    calls_from_untraced(contrast_node(c, callee, more)), 0, arc->calls);
	}
	return taken_over > calls / 2;
}

static void move_to_entry_code(struct contrast *c, struct subject *s, enum side more)
{
	double ns = s->own_calls * contrast_node(c, s, more)->self_ns;

	s->guessed = true;
	s->moved_ns = fabs(ns);
	s->volume = estimate_with_error(estimate_move(s->volume, -ns), INLINING_ERROR * fabs(ns));
	c->moved_to_entry_ns -= ns;
}

/* Its calls follow the time, and have changed by no more than that explains. */
static bool follows_time(const struct contrast *c, const struct subject *s)
{
	double stretch = runs_mean(&c->sides.runs[NEW], run_time_s) /
			 runs_mean(&c->sides.runs[BASE], run_time_s);
	int old = s->function[BASE];

	return old >= 0 && (c->graphs[BASE].rec->functions[old].flags & FUNCTION_TIME_DRIVEN) &&
	       fabs(log((s->calls[NEW] + 1) / (s->calls[BASE] + 1))) <
	       fabs(log(stretch)) + log(BEYOND_TIME);
}

static void measure(struct contrast *c, struct subject *s, const double *followed)
{
	enum side more = side_with_more(s);
	const struct node *node = contrast_node(c, s, more);
	double own;

	if (isnan(node->self_ns) || node->role == ROLE_DELAY || node->role == ROLE_PAUSE ||
	    node->role == ROLE_SPIN || follows_time(c, s))
		return;
	own = 1 - inherited_calls(c, s, more) / s->more_calls.value;
	own = own > MIN_OWN_PART ? fmin(own, 1) : 0;
	s->own_calls = own * s->more_calls.value;
	s->volume = estimate_scale(s->more_calls, own * fmax(0, marginal_ns(c, s, followed)));
	if (!own || !(s->more_calls.p < 0.001))
		return;
	if (is_inlined_in_entry_code(c, s, more))
		move_to_entry_code(c, s, more);
	else
		cancel_moved_code(c, s, more);
}

void volume_measure(struct contrast *c)
{
	double *followed = find_followed(c);

	for (size_t i = 0; i < c->nr_subjects; i++)
		if (c->subjects[i].comparable)
			measure(c, &c->subjects[i], followed);
	free(followed);
}
