// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "analysis/blame/renames.h"
#include "analysis/blame/subjects.h"
#include "util/api.h"

/* Callees with no probe spoil a self time once they are this much of it. */
#define HIDDEN_SHARE 0.02
/* Sampling alone does not make a function seem to wait this many times as often. */
#define MORE_WAITS 1.5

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

/* Of a caller whose calls were not timed there, the counts tell more than the stacks. */
static double rate_on_other_side(const struct contrast *c, const struct subject *caller,
				 const struct subject *callee, enum side side)
{
	const struct node *there = contrast_node(c, caller, !side);
	double calls = contrast_arc(c, caller, callee, side)->calls +
		       contrast_node(c, callee, !side)->calls - contrast_node(c, callee,
									      side)->calls;

	return there->waits_known || !there->calls ? contrast_rate(c, caller, callee, !side) :
						     fmax(0, calls / there->calls);
}

/* How long a wait takes is up to others, but whether to wait at all is up to the caller. */
static void mark_chosen_calls(const struct contrast *c, const struct subject *subject,
			      enum side side)
{
	const struct node *node = contrast_node(c, subject, side);

	for (struct arc *arc = node->out; arc < node->out + node->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, side, arc->callee);

		arc->chosen = node->waits_known && callee && watched(c, callee, !side) &&
			      fabs(log(contrast_rate(c, subject, callee, side) /
				       rate_on_other_side(c, subject, callee,
							  side))) > log(MORE_WAITS);
	}
}

static bool timed_everything(const struct recording *rec)
{
	return phase_choose(rec, rec, FOR_CALLS, 1, run_has_samples, NULL) == PHASE_SURVEY;
}

void contrast_init(struct contrast *c, struct runs base, struct runs new)
{
	/* Else a cause would look too small to name where the probes are dear. */
	double bare_share = runs_bare_share(&base);

	*c = (struct contrast){
		.unlike = base.items[0]->phase != new.items[0]->phase ||
			  (base.phase == PHASE_SURVEY &&
			   timed_everything(base.rec) != timed_everything(new.rec)),
		.stacks_agree = places_agree(base.rec, new.rec),
	};
	run_table_init(&c->sides, base, new);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		size_t nr = c->sides.runs[side].rec->nr_functions + 1;

		graph_init(&c->graphs[side], &c->sides.runs[side]);
		c->subject_of[side] = xcalloc(nr, sizeof(int));
		memset(c->subject_of[side], 0xff, nr * sizeof(int));
	}
	add_subjects(c, BASE);
	add_subjects(c, NEW);
	if (base.rec->all_functions && new.rec->all_functions)
		renames_join(c);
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
