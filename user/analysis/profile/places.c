// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/places.h"
#include "util/api.h"

static const char *event_of(const struct recording *rec, const struct run *run)
{
	return run->nr_stacks ? frames_name_at(&rec->frames, run->stacks->frame, 0) : NULL;
}

struct runs places_runs(const struct recording *rec)
{
	struct runs runs = runs_of_phase(rec,
					 recording_count_runs(rec, PHASE_PROFILE) ? PHASE_PROFILE :
											  PHASE_SURVEY);
	const char *event = NULL;
	size_t nr = 0;

	for (size_t i = 0; i < runs.nr; i++) {
		event = event ?: event_of(rec, runs.items[i]);
		if (event && same_text(event, event_of(rec, runs.items[i])))
			runs.items[nr++] = runs.items[i];
	}
	runs.nr = nr;
	return runs;
}

const char *places_event(const struct runs *runs)
{
	return runs->nr ? event_of(runs->rec, runs->items[0]) : NULL;
}

bool places_are_of_time(const char *event)
{
	return same_text(event, "cycles") || same_text(event, "cpu-cycles") ||
	       same_text(event, "cpu-clock");
}

bool places_agree(const struct recording *a, const struct recording *b)
{
	struct runs ours = places_runs(a), theirs = places_runs(b);
	const char *event = places_event(&ours);
	bool agree = places_are_of_time(event) && same_text(event, places_event(&theirs));

	runs_clear(&theirs);
	runs_clear(&ours);
	return agree;
}

static bool is_below(const struct recording *rec, const struct stack_total *stack, const char *place)
{
	return !place || !strcmp(frames_name_at(&rec->frames, stack->frame, 1), place);
}

static double weight_below(const struct recording *rec, const struct run *run, const char *place)
{
	double sum = 0;

	for (size_t i = 0; i < run->nr_stacks; i++)
		sum += is_below(rec, &run->stacks[i], place) ? run->stacks[i].weight : 0;
	return sum;
}

double places_share(const struct recording *rec, const struct run *run, const char *place)
{
	return weight_below(rec, run, place) / weight_below(rec, run, NULL);
}

double places_samples(const struct run *run)
{
	double sum = 0;

	for (size_t i = 0; i < run->nr_stacks; i++)
		sum += run->stacks[i].samples;
	return sum;
}

static int by_share(const void *a, const void *b)
{
	const struct place_share *x = a, *y = b;

	return ((x->share_pct < y->share_pct) - (x->share_pct > y->share_pct)) ?:
	       strcmp(x->name, y->name);
}

void places_find(struct places *places, const struct recording *rec, const char *place)
{
	struct runs runs = places_runs(rec);
	struct names names = {};
	double all = 0;

	*places = (struct places){ .event = places_event(&runs) };
	for (size_t i = 0; i < runs.nr; i++)
		all += weight_below(rec, runs.items[i], NULL);
	for (size_t i = 0; all > 0 && i < runs.nr; i++) {
		const struct run *run = runs.items[i];

		places->user_pct += 100 * weight_below(rec, run, FRAME_USER) / all;
		places->entry_pct += 100 * weight_below(rec, run, FRAME_ENTRY) / all;
		for (const struct stack_total *s = run->stacks; s < run->stacks + run->nr_stacks; s++) {
			const char *name = rec->frames.items[s->frame].name;
			size_t index;

			if (!is_below(rec, s, place))
				continue;
			index = names_add(&names, name);
			if (index == places->nr)
				array_push(places->items, places->nr)->name = name;
			places->items[index].share_pct += 100 * s->weight / all;
			places->samples += s->samples;
		}
	}
	if (places->nr)
		qsort(places->items, places->nr, sizeof(*places->items), by_share);
	names_clear(&names);
	runs_clear(&runs);
}

void places_clear(struct places *places)
{
	free(places->items);
	*places = (struct places){};
}
