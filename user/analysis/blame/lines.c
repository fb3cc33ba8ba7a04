// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/lines.h"
#include "util/api.h"

#define MAX_CAUSES 10
#define LINES_SHOWN 5
#define MIN_SAMPLES 10
#define MIN_SHARE_PCT 5

/* A place in the function's code. As a struct stack_total's frame, its offset comes first. */
struct spots {
	struct stack_total *items;
	size_t nr;
	double samples, weight;
};

/*
 * The frame of @function in which a sample's time belongs to the cause, or NULL. It does if it is
 * below one of the @callees that changed; or with none, if it is in no other traceable function.
 */
static const struct call_frame *charged_frame(const struct recording *rec, uint32_t leaf,
					       const char *function, const struct strlist *callees)
{
	bool charged = !callees->nr;

	for (int at = (int)leaf; at >= 0; at = rec->frames.items[at].parent) {
		const struct call_frame *frame = &rec->frames.items[at];

		if (!strcmp(frame->name, function))
			return charged ? frame : NULL;
		if (callees->nr)
			charged |= strlist_find(callees, frame->name) >= 0;
		else if (recording_find_function(rec, frame->name) >= 0)
			return NULL;
	}
	return NULL;
}

static struct spots find_spots(const struct runs *runs, const char *function,
			       const struct strlist *callees)
{
	struct spots spots = {};

	for (size_t i = 0; i < runs->nr; i++) {
		const struct run *run = runs->items[i];

		for (const struct stack_total *s = run->stacks; s < run->stacks + run->nr_stacks; s++) {
			const struct call_frame *frame = charged_frame(runs->rec, s->frame, function, callees);

			if (!frame)
				continue;
			*array_push(spots.items, spots.nr) =
				(struct stack_total){ frame->offset, s->samples, s->weight };
			spots.samples += s->samples;
			spots.weight += s->weight;
		}
	}
	spots.nr = stack_totals_normalize(spots.items, spots.nr);
	return spots;
}

static bool same_line(const struct source_line *a, const struct source_line *b)
{
	return a->line == b->line && a->call_line == b->call_line && same_text(a->file, b->file) &&
	       same_text(a->call_file, b->call_file);
}

static int by_share(const void *a, const void *b)
{
	double x = ((const struct cause_line *)a)->share_pct, y = ((const struct cause_line *)b)->share_pct;

	return (x < y) - (x > y);
}

static void add_lines(struct cause *cause, const char *function, const struct spots *spots,
		      struct source_map *map)
{
	for (const struct stack_total *spot = spots->items; spot < spots->items + spots->nr; spot++) {
		struct source_line line;
		size_t k = 0;

		if (!source_map_line(map, function, spot->frame, &line))
			continue;
		while (k < cause->nr_lines && !same_line(&cause->lines[k].source, &line))
			k++;
		if (k == cause->nr_lines)
			array_push(cause->lines, cause->nr_lines)->source = line;
		cause->lines[k].share_pct += 100 * spot->weight / spots->weight;
	}
	if (cause->nr_lines)
		qsort(cause->lines, cause->nr_lines, sizeof(*cause->lines), by_share);
	while (cause->nr_lines > LINES_SHOWN ||
	       (cause->nr_lines > 1 && cause->lines[cause->nr_lines - 1].share_pct < MIN_SHARE_PCT))
		cause->nr_lines--;
}

void lines_find(struct causes *causes, enum side side, const struct recording *rec,
		struct source_map *map)
{
	struct runs runs = places_runs(rec);

	for (size_t i = 0; places_are_of_time(places_event(&runs)) && i < causes->nr && i < MAX_CAUSES; i++) {
		struct cause *cause = &causes->items[i];
		const char *function = side == BASE ? cause->base_function ?: cause->function :
						      cause->function;
		const struct strlist none = {};
		struct spots spots;

		/* A task that waits gives no samples. */
		if (cause->kind == CAUSE_WAITING || (cause->change_ns.value > 0) != (side == NEW))
			continue;
		spots = find_spots(&runs, function,
				   cause->kind == CAUSE_CALLS ? &cause->callees[side] : &none);
		if (spots.samples >= MIN_SAMPLES && spots.weight > 0)
			add_lines(cause, function, &spots, map);
		free(spots.items);
	}
	runs_clear(&runs);
}
