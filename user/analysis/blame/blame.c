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

static struct runs sampled_runs(const struct recording *rec, enum phase phase)
{
	struct runs runs = runs_of_phase(rec, phase);
	size_t nr = 0;

	for (size_t i = 0; i < runs.nr; i++)
		if (runs.items[i]->totals.nr_samples)
			runs.items[nr++] = runs.items[i];
	runs.nr = nr;
	return runs;
}

static bool has_enough_samples(const struct runs *runs)
{
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++)
		nr += !!runs->items[i]->totals.nr_samples;
	return nr >= MIN_RUNS;
}

/* Takes over both lists. Returns false, with nothing to clear, if a side has too few samples. */
static bool measure(struct contrast *contrast, struct runs base, struct runs new)
{
	if (!has_enough_samples(&base) || !has_enough_samples(&new)) {
		runs_clear(&base);
		runs_clear(&new);
		return false;
	}
	contrast_init(contrast, base, new);
	effects_measure(contrast);
	callers_take_volume(contrast);
	return true;
}

static bool measure_timed(struct contrast *contrast, const struct recording *base,
			  enum phase base_phase, const struct recording *new, enum phase new_phase)
{
	return measure(contrast, sampled_runs(base, base_phase), sampled_runs(new, new_phase));
}

static bool measure_stacks(struct contrast *contrast, const struct recording *base,
			   const struct recording *new)
{
	return places_agree(base, new) &&
	       measure(contrast, apportion_survey(base), apportion_survey(new));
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
		/* Few tests were planned, so each needs no correction; but a trace is not it. */
		if (e.p < 0.05 && e.value / cause->change_ns.value >= 0.2)
			cause->confirmation = CONFIRMED;
		else
			cause->confirmation = NOT_CONFIRMED;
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

void blame_find(struct blame *blame, const struct recording *base, const struct recording *new,
		int direction)
{
	struct timed_findings timed = {};
	struct contrast c;
	bool was_timed;

	*blame = (struct blame){
		.reason = "It takes at least two sampled runs on each side, such as the survey runs of 'fncost record'.",
	};
	was_timed = measure_timed(&c, base, PHASE_SURVEY, new, PHASE_SURVEY) ||
		    measure_timed(&c, base, PHASE_MODEL, new, PHASE_MODEL);
	blame->from_stacks = !was_timed && measure_stacks(&c, base, new);
	if (was_timed || blame->from_stacks) {
		blame->reason = "No function's cost, calls or waiting changed clearly enough to name it.";
		causes_find(&blame->causes, &c);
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
	if (measure_timed(&c, base, PHASE_SUSPECTS, new, PHASE_SUSPECTS) ||
	    measure_timed(&c, base, PHASE_SURVEY, new, PHASE_SUSPECTS) ||
	    measure_timed(&c, base, PHASE_MODEL, new, PHASE_SUSPECTS)) {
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
