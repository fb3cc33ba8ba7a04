// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/contrast.h"
#include "util/api.h"

/* A renamed function keeps its main caller, and its calls within this. */
#define RENAME_CALLS 0.2
/* Callees with no probe spoil a self time once they are this much of it. */
#define HIDDEN_SHARE 0.02
/* Sampling alone does not make a function seem to wait this many times as often. */
#define MORE_WAITS 1.5

const struct node *contrast_node(const struct contrast *contrast, const struct subject *subject,
				 enum side side)
{
	static const struct node none = { .self_ns = NAN, .inclusive_ns = NAN };
	int function = subject->function[side];

	return function < 0 ? &none : &contrast->graphs[side].nodes[function];
}

struct subject *contrast_subject(const struct contrast *contrast, enum side side,
				 uint32_t function)
{
	int at = contrast->subject_of[side][function];

	return at < 0 ? NULL : &contrast->subjects[at];
}

const struct arc *contrast_arc(const struct contrast *contrast, const struct subject *caller,
			       const struct subject *callee, enum side side)
{
	static const struct arc none;

	return graph_arc(&contrast->graphs[side], caller->function[side],
			 callee->function[side]) ?: &none;
}

double contrast_rate(const struct contrast *contrast, const struct subject *caller,
		     const struct subject *callee, enum side side)
{
	double calls = contrast_node(contrast, caller, side)->calls;

	return calls ? contrast_arc(contrast, caller, callee, side)->calls / calls : 0;
}

const char *contrast_name(const struct contrast *contrast, const struct subject *subject)
{
	enum side side = subject->function[NEW] < 0 ? BASE : NEW;

	return contrast->graphs[side].rec->functions[subject->function[side]].name;
}

static void add_subjects(struct contrast *c, enum side side)
{
	const struct recording *rec = c->graphs[side].rec, *other = c->graphs[!side].rec;

	for (uint32_t f = 0; f < rec->nr_functions; f++) {
		struct subject *subject;
		int match;

		if (!c->graphs[side].nodes[f].calls || c->subject_of[side][f] >= 0)
			continue;
		match = recording_match_function(other, rec, f);
		c->subject_of[side][f] = (int)c->nr_subjects;
		if (match >= 0)
			c->subject_of[!side][match] = (int)c->nr_subjects;
		subject = array_push(c->subjects, c->nr_subjects);
		subject->function[side] = (int)f;
		subject->function[!side] = match;
	}
}

static const struct subject *main_caller(const struct contrast *c, const struct subject *subject,
					 enum side side)
{
	const struct node *node = contrast_node(c, subject, side);
	const struct arc *best = node->in;

	for (size_t k = 1; k < node->nr_in; k++)
		if (node->in[k].calls > best->calls)
			best = &node->in[k];
	return best ? contrast_subject(c, side, best->caller) : NULL;
}

static bool only_on(const struct subject *subject, enum side side)
{
	return subject->function[side] >= 0 && subject->function[!side] < 0;
}

/* The function that only NEW has and that stands where @old stood, or NULL. */
static struct subject *successor(const struct contrast *c, const struct subject *old)
{
	const struct subject *caller = main_caller(c, old, BASE);
	const struct node *was = contrast_node(c, old, BASE);
	struct subject *found = NULL;
	double best = INFINITY;

	for (struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++) {
		const struct node *is = contrast_node(c, s, NEW);
		double calls, cost;

		if (!only_on(s, NEW) || main_caller(c, s, NEW) != caller)
			continue;
		calls = fabs(log(is->calls / was->calls));
		cost = fabs(log(fmax(is->inclusive_ns, 1) / fmax(was->inclusive_ns, 1)));
		/* With no caller to go by, the cost has to match too. */
		if (calls <= RENAME_CALLS && (caller || cost <= RENAME_CALLS) &&
		    calls + cost < best) {
			best = calls + cost;
			found = s;
		}
	}
	return found;
}

/* Returns whether it found any, which may identify their callees in turn. */
static bool join_renamed(struct contrast *c)
{
	bool found = false;

	for (size_t i = 0; i < c->nr_subjects; i++) {
		struct subject *old = &c->subjects[i];
		struct subject *new = only_on(old, BASE) ? successor(c, old) : NULL;

		if (!new)
			continue;
		old->function[NEW] = new->function[NEW];
		old->renamed = true;
		c->subject_of[NEW][new->function[NEW]] = (int)i;
		new->function[NEW] = -1;
		found = true;
	}
	return found;
}

/* Whether that side would have seen the subject run. */
static bool watched(const struct contrast *c, const struct subject *subject, enum side side)
{
	if (subject->function[side] < 0)
		return c->graphs[side].rec->all_functions;
	return contrast_node(c, subject, side)->probed;
}

/* Whether self time on the other side includes callees that @side timed apart. */
static bool hides_callees(const struct contrast *c, const struct subject *subject, enum side side)
{
	const struct node *node = contrast_node(c, subject, side);
	double hidden_ns = 0;

	for (size_t k = 0; k < node->nr_out; k++) {
		const struct subject *callee = contrast_subject(c, side, node->out[k].callee);

		if (callee && !watched(c, callee, !side))
			hidden_ns += node->out[k].cpu_ns;
	}
	return hidden_ns > HIDDEN_SHARE * fabs(node->self_ns) * node->calls;
}

/* How long a wait takes is up to others, but whether to wait at all is up to the caller. */
static void mark_chosen_calls(const struct contrast *c, const struct subject *subject,
			      enum side side)
{
	const struct node *node = contrast_node(c, subject, side);

	for (struct arc *arc = node->out; arc < node->out + node->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, side, arc->callee);

		arc->chosen = callee && watched(c, callee, !side) &&
			      fabs(log(contrast_rate(c, subject, callee, side) /
				       contrast_rate(c, subject, callee, !side))) > log(MORE_WAITS);
	}
}

void contrast_init(struct contrast *c, struct runs base, struct runs new)
{
	/* Else a cause would look too small to name where the probes are dear. */
	double bare_share = runs_bare_share(&base);

	*c = (struct contrast){ .unlike = base.items[0]->phase != new.items[0]->phase };
	run_table_init(&c->sides, base, new);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		size_t nr = c->sides.runs[side].rec->nr_functions + 1;

		graph_init(&c->graphs[side], &c->sides.runs[side]);
		c->subject_of[side] = xcalloc(nr, sizeof(int));
		memset(c->subject_of[side], 0xff, nr * sizeof(int));
	}
	add_subjects(c, BASE);
	add_subjects(c, NEW);
	while (base.rec->all_functions && new.rec->all_functions && join_renamed(c))
		;
	for (size_t i = 0; i < c->nr_subjects; i++) {
		struct subject *s = &c->subjects[i];

		s->comparable = (s->function[BASE] >= 0 || s->function[NEW] >= 0) &&
				watched(c, s, BASE) && watched(c, s, NEW) &&
				!hides_callees(c, s, BASE) && !hides_callees(c, s, NEW);
		mark_chosen_calls(c, s, BASE);
		mark_chosen_calls(c, s, NEW);
	}
	for (size_t i = 0; i < base.nr; i++) {
		c->busy_ns += 1e9 * bare_share * run_net_busy_s(base.items[i]) / (double)base.nr;
		c->time_ns += 1e9 * bare_share * run_net_time_s(base.items[i]) / (double)base.nr;
	}
}

void contrast_clear(struct contrast *contrast)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		graph_clear(&contrast->graphs[side]);
		free(contrast->subject_of[side]);
	}
	free(contrast->subjects);
	run_table_clear(&contrast->sides);
}
