// SPDX-License-Identifier: GPL-2.0
/*
 * Counts say exactly how many more calls there are, and the sampled arcs only
 * who made them. So the change is tested on the callee, and then shared out.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/blame/callers.h"
#include "util/api.h"

/* A volume that is less clear than this would only add noise to its callers. */
#define CLEAR_P 0.01
/* Sampling alone moves a caller's rate by up to this factor. */
#define CHANGED_RATE 1.2
/* Callers that were seen to make this part of the further calls made them all. */
#define ENOUGH_SEEN 0.5

/* The further calls of @s, on the side that has @more, that @caller makes of its own accord. */
static double own_calls(const struct contrast *c, const struct subject *caller,
			const struct subject *s, enum side more, double least_factor)
{
	double high = contrast_rate(c, caller, s, more), low = contrast_rate(c, caller, s, !more);
	enum role role = contrast_node(c, caller, more)->role;

	if (caller == s || !caller->comparable || role == ROLE_DELAY || role == ROLE_SPIN ||
	    high <= least_factor * low)
		return 0;
	return (high - low) * fmin(caller->calls[BASE], caller->calls[NEW]);
}

/* Fills in @calls for each arc into @s, and returns their sum. */
static double list_own_calls(const struct contrast *c, const struct subject *s, enum side more,
			     double least_factor, double *calls)
{
	const struct node *node = contrast_node(c, s, more);
	double sum = 0;

	for (size_t k = 0; k < node->nr_in; k++) {
		const struct subject *caller = contrast_subject(c, more, node->in[k].caller);

		calls[k] = caller ? own_calls(c, caller, s, more, least_factor) : 0;
		sum += calls[k];
	}
	return sum;
}

static void share_out(const struct contrast *c, struct subject *s)
{
	enum side more = s->more_calls.value > 0 ? NEW : BASE;
	const struct node *node = contrast_node(c, s, more);
	double *calls = xcalloc(node->nr_in + 1, sizeof(*calls));
	double wanted = fabs(s->own_calls), seen = list_own_calls(c, s, more, CHANGED_RATE, calls);
	double seen_ns = 0;

	if (seen < ENOUGH_SEEN * wanted)
		seen = list_own_calls(c, s, more, 1, calls);
	if (seen >= ENOUGH_SEEN * wanted)
		wanted = seen;
	/* A call can cost far more from one caller than from another. */
	for (size_t k = 0; k < node->nr_in; k++) {
		calls[k] *= fmax(node->in[k].cpu_ns / node->in[k].calls, 1);
		seen_ns += calls[k];
	}
	for (size_t k = 0; k < node->nr_in; k++) {
		struct subject *caller = contrast_subject(c, more, node->in[k].caller);

		if (calls[k])
			*array_push(caller->changed_calls, caller->nr_changed_calls) =
				(struct changed_call){
					s, estimate_scale(s->volume, calls[k] / seen_ns * seen / wanted),
				};
	}
	s->volume = seen < wanted ? estimate_scale(s->volume, 1 - seen / wanted) : estimate_point(NAN);
	free(calls);
}

static int by_size(const void *a, const void *b)
{
	double x = fabs(((const struct changed_call *)a)->ns.value);
	double y = fabs(((const struct changed_call *)b)->ns.value);

	return (x < y) - (x > y);
}

/* Work that went from one callee to another, or into its own code, is no change in the caller. */
static void add_up(struct subject *s)
{
	struct estimate *own = &s->charge[CHARGE_CPU];

	qsort(s->changed_calls, s->nr_changed_calls, sizeof(*s->changed_calls), by_size);
	s->calling = s->changed_calls[0].ns;
	for (size_t k = 1; k < s->nr_changed_calls; k++)
		s->calling = estimate_add(s->calling, s->changed_calls[k].ns);
	if (!(own->p < CLEAR_P))
		return;
	if (fabs(own->value) > fabs(s->calling.value)) {
		*own = estimate_add(*own, s->calling);
		s->calling = estimate_point(NAN);
	} else {
		s->calling = estimate_add(s->calling, *own);
		*own = estimate_point(NAN);
	}
}

void callers_take_volume(struct contrast *c)
{
	for (struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++)
		if (s->volume.p < CLEAR_P)
			share_out(c, s);
	for (struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++)
		if (s->nr_changed_calls)
			add_up(s);
}
