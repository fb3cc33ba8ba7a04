// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/blame.h"
#include "analysis/blame/callers.h"
#include "analysis/blame/effects.h"
#include "analysis/blame/subjects.h"
#include "util/api.h"

#define MIN_RUNS 2
/* Moved code is listed from this part of a run. */
#define MIN_MOVE 0.001

static struct runs costs_of(const struct recording *rec, enum phase phase, bool only_stacks)
{
	struct runs runs = runs_where(rec, phase,
				      phase == PHASE_SURVEY ? run_is_timed : run_has_samples, NULL);

	if (phase == PHASE_SURVEY)
		apportion_costs(&runs, only_stacks);
	return runs;
}

static bool has_enough_samples(const struct runs *runs)
{
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++)
		nr += !!runs->items[i]->totals.nr_samples;
	return nr >= MIN_RUNS;
}

/* Returns false, with nothing to clear, if a side has too few samples. */
static bool measure_by(struct contrast *contrast, const struct recording *base,
		       enum phase base_phase,
		       const struct recording *new, enum phase new_phase, bool only_stacks)
{
	struct runs before, after;

	if (!recording_count_runs(base, base_phase) || !recording_count_runs(new, new_phase) ||
	    (only_stacks && !places_agree(base, new)))
		return false;
	before = costs_of(base, base_phase, only_stacks);
	after = costs_of(new, new_phase, only_stacks);
	if (!has_enough_samples(&before) || !has_enough_samples(&after)) {
		runs_clear(&before);
		runs_clear(&after);
		return false;
	}
	contrast_init(contrast, before, after);
	effects_measure(contrast);
	callers_take_volume(contrast);
	return true;
}

static bool measure(struct contrast *contrast, const struct recording *base, enum phase base_phase,
		    const struct recording *new, enum phase new_phase)
{
	return measure_by(contrast, base, base_phase, new, new_phase,
			  !has_timed_calls(base) || !has_timed_calls(new));
}

static bool knows_waits(const struct contrast *c, enum side side)
{
	for (const struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++)
		if (contrast_node(c, s, side)->waits_known)
			return true;
	return false;
}

static void list_moves(struct blame *blame, const struct contrast *c)
{
	for (size_t i = 0; i < c->nr_subjects; i++) {
		const struct subject *s = &c->subjects[i];
		const struct node *node = contrast_node(c, s, s->function[BASE] < 0 ? NEW : BASE);
		bool one_sided = s->function[BASE] < 0 || s->function[NEW] < 0;
		double self_ns = node->self_ns * node->calls;
		struct move *move;

		if (!(self_ns >= MIN_MOVE * c->busy_ns) ||
		    !(s->renamed || (one_sided && s->moved_ns >= self_ns / 2)))
			continue;
		move = array_push(blame->moves, blame->nr_moves);
		move->guessed = s->guessed;
		for (enum side side = BASE; side < NR_SIDES; side++)
			if (s->function[side] >= 0)
				move->name[side] = contrast_name_on(c, s, side);
	}
}

/* NULL if @c cannot test @cause. */
static const struct subject *subject_of(const struct contrast *c, const struct cause *cause)
{
	for (size_t i = 0; i < c->nr_subjects; i++) {
		const struct subject *s = &c->subjects[i];

		if (s->comparable && !strcmp(contrast_name(c, s), cause->function))
			return s;
	}
	return NULL;
}

/* The result of the test that found @cause. */
static struct estimate retest(const struct subject *s, const struct cause *cause)
{
	if (cause->kind == CAUSE_WAITING)
		return s->charge[cause->victim ? CHARGE_WAIT : CHARGE_PAUSE];
	if (cause->kind == CAUSE_CALLS || cause->kind == CAUSE_NEW || cause->kind == CAUSE_GONE) {
		if (!cause->callees[BASE].nr && !cause->callees[NEW].nr)
			return s->volume;
		if (!isnan(s->calling.value))
			return s->calling;
	}
	return isnan(s->charge[CHARGE_CPU].value) ? s->calling : s->charge[CHARGE_CPU];
}

static bool names_origin(const struct causes *causes, const struct cause *cause)
{
	for (size_t i = 0; i < causes->nr; i++)
		if (!strcmp(causes->items[i].function, cause->function) &&
		    causes->items[i].victim == cause->victim)
			return true;
	return false;
}

/* Few such tests are made, so each needs no correction; but a trace of the change is not it. */
static bool bears_out(struct estimate e, const struct cause *cause)
{
	return e.p < 0.05 && e.value / cause->change_ns.value >= 0.2;
}

/* Put the survey's causes to the test of the suspects runs, and add what only those show. */
static void confirm(struct causes *causes, const struct contrast *c)
{
	struct causes found;

	for (size_t i = 0; i < causes->nr; i++) {
		struct cause *cause = &causes->items[i];
		const struct subject *s = subject_of(c, cause);
		struct estimate e = s ? retest(s, cause) : estimate_point(NAN);
		struct displacement again;

		if (isnan(e.p))
			continue;
		/* These runs may have counted the events that the survey lacked. */
		if (cause->kind == CAUSE_LAYOUT && displacement_find(&again, c, s) && again.event)
			cause->displacement = again;
		cause->confirmation = bears_out(e, cause) ? CONFIRMED : NOT_CONFIRMED;
	}
	causes_find(&found, c);
	for (size_t i = 0; i < found.nr; i++) {
		if (names_origin(causes, &found.items[i]))
			continue;
		found.items[i].confirmation = CONFIRMED;
		*array_push(causes->items, causes->nr) = found.items[i];
		found.items[i] = (struct cause){};
	}
	causes_clear(&found);
}

/* Its own function, or a callee: by frame pointers, a stack skips the caller of memset(). */
static const struct subject *bearer_of(const struct contrast *c, const struct cause *cause)
{
	const struct subject *s = subject_of(c, cause), *best = NULL;
	const struct node *node = s ? contrast_node(c, s, NEW) : NULL;

	for (size_t k = 0; node && k <= node->nr_out; k++) {
		const struct subject *next = k ? contrast_subject(c, NEW, node->out[k - 1].callee) :
					s;

		if (next && bears_out(next->charge[CHARGE_CPU], cause) &&
		    (!best || next->charge[CHARGE_CPU].p < best->charge[CHARGE_CPU].p))
			best = next;
	}
	return best;
}

/*
 * Where the calls of a function differ widely, a few timed ones say less than its share of the
 * stacks. Add the costs in @direction that the stacks show clearly, and that @timed bears out.
 */
static void add_from_stacks(struct causes *causes, const struct contrast *timed, int direction)
{
	struct causes found;
	struct contrast c;

	if (!measure_by(&c, timed->graphs[BASE].rec, PHASE_SURVEY, timed->graphs[NEW].rec,
			PHASE_SURVEY, true))
		return;
	causes_find(&found, &c);
	for (const struct cause *hint = found.items; hint < found.items + found.nr; hint++) {
		const struct subject *s = hint->kind == CAUSE_TIME &&
					hint->change_ns.value * direction > 0 ?
					  bearer_of(timed, hint) : NULL;
		const struct cause named = { .function = s ? contrast_name(timed, s) : NULL };

		if (s && !names_origin(causes, &named))
			*array_push(causes->items, causes->nr) = cause_of_cost(timed, s);
	}
	causes_clear(&found);
	contrast_clear(&c);
}

void blame_find(struct blame *blame, const struct recording *base, const struct recording *new,
		int direction)
{
	struct timed_findings timed = {};
	struct contrast c;

	*blame = (struct blame){
		.reason = "It takes at least two sampled runs on each side, such as the survey runs of 'fncost record'.",
	};
	if (measure(&c, base, PHASE_SURVEY, new, PHASE_SURVEY) ||
	    measure(&c, base, PHASE_MODEL, new, PHASE_MODEL)) {
		blame->from_stacks = !knows_waits(&c, BASE) || !knows_waits(&c, NEW);
		blame->reason = "No function's cost, calls or waiting changed clearly enough to name it.";
		causes_find(&blame->causes, &c);
		if (direction && c.sides.runs[BASE].phase == PHASE_SURVEY && !blame->from_stacks)
			add_from_stacks(&blame->causes, &c, direction);
		list_moves(blame, &c);
		if (c.sides.runs[BASE].phase == PHASE_SURVEY)
			kernel_entries_find(&blame->entries, &c);
		timed = (struct timed_findings){
			.sought = true,
			.work_varies = c.work_varies,
			.cpu_ns = 1e9 * runs_net_cpu_s(&c.sides.runs[BASE]),
			.moved_to_entry_ns = c.moved_to_entry_ns,
		};
		contrast_clear(&c);
	}
	if (measure(&c, base, PHASE_SUSPECTS, new, PHASE_SUSPECTS) ||
	    measure(&c, base, PHASE_SURVEY, new, PHASE_SUSPECTS) ||
	    measure(&c, base, PHASE_MODEL, new, PHASE_SUSPECTS)) {
		blame->reason = "None of the suspects changed clearly enough to name it.";
		timed.sought = true;
		confirm(&blame->causes, &c);
		contrast_clear(&c);
	}
	cpu_parts_find(&blame->parts, &blame->causes, base, new, timed);
	if (blame->causes.nr)
		blame->reason = NULL;
	causes_weigh(&blame->causes);
	causes_rank(&blame->causes, direction);
}

void blame_clear(struct blame *blame)
{
	causes_clear(&blame->causes);
	kernel_entries_clear(&blame->entries);
	free(blame->moves);
	*blame = (struct blame){};
}
