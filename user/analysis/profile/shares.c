// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/places.h"
#include "analysis/profile/shares.h"
#include "math/api.h"
#include "util/api.h"

/* Above a stack are the event and a place such as FRAME_KERNEL, which make no calls. */
#define OUTERMOST_DEPTH 2

/* What is above one of these in a stack made no call: it was interrupted, or began a thread. */
static const char *const roots[] = {
	"asm_sysvec_*", "asm_common_interrupt", "el1h_64_irq", "replay_soft_interrupts",
	"decrementer_common*", "hardware_interrupt_common*", "h_virt_irq_common*", "*doorbell*_common*",
	"kthread", NULL
};

/* They turn interrupts on, and so get the samples that fell due in their callers. */
static const char *const unmaskers[] = { "_raw_*_unlock_irq*", "finish_task_switch*", NULL };

static bool matches(const char *const *patterns, const char *name)
{
	while (*patterns && fnmatch(*patterns, name, 0))
		patterns++;
	return *patterns;
}

static bool is_on_stack(const struct frame_link *links, int frame, int function)
{
	while (frame >= 0 && links[frame].function != function)
		frame = links[frame].caller;
	return frame >= 0;
}

/* The number of the pair of a call site and a function. */
static size_t number_call(struct names *calls, int site, const char *function)
{
	char *key = xasprintf("%d %s", site, function);
	size_t number = names_add(calls, key);

	free(key);
	return number;
}

/*
 * Frame pointers skip the caller of a function that is in its prologue. That shows as a
 * call from a site which otherwise reaches the function through one more frame.
 */
static void restore_skipped_callers(struct frame_link *links, const struct frames *frames)
{
	size_t *deeper = xcalloc(frames->nr + 1, sizeof(*deeper)), known;
	bool *calls_others = xcalloc(frames->nr + 1, sizeof(*calls_others));
	struct names calls = {};

	for (size_t i = 0; i < frames->nr; i++) {
		const struct call_frame *frame = &frames->items[i];

		if (frame->parent < 0)
			continue;
		calls_others[frame->parent] = true;
		if (strcmp(frame->name, frames->items[frame->parent].name) != 0)
			deeper[number_call(&calls, frames->items[frame->parent].parent, frame->name)] = i;
	}
	known = calls.list.nr;
	for (size_t i = 0; i < frames->nr; i++) {
		size_t call = number_call(&calls, frames->items[i].parent, frames->items[i].name);

		if (!calls_others[i] && call < known && frames->items[i].depth > OUTERMOST_DEPTH)
			links[i] = links[deeper[call]];
	}
	names_clear(&calls);
	free(calls_others);
	free(deeper);
}

struct frame_link *shares_link_frames(const struct recording *rec, const double *calls)
{
	const struct frames *frames = &rec->frames;
	struct frame_link *links = xcalloc(frames->nr + 1, sizeof(*links));

	for (size_t i = 0; i < frames->nr; i++) {
		const struct call_frame *frame = &frames->items[i];
		int function = recording_find_function(rec, frame->name);

		if (frame->parent < 0 || matches(roots, frame->name))
			links[i] = (struct frame_link){ -1, -1, false };
		else if (function < 0 || !calls[function] || matches(unmaskers, frame->name))
			links[i] = links[frame->parent];
		else
			links[i] = (struct frame_link){
				function, frame->parent, is_on_stack(links, frame->parent, function),
			};
	}
	restore_skipped_callers(links, frames);
	return links;
}

static void merge_edges(struct shares *shares)
{
	struct edge *edges = shares->edges;
	size_t nr = 0;

	totals_sort(&(struct totals){ .edges = edges, .nr_edges = shares->nr_edges });
	for (size_t i = 0; i < shares->nr_edges; i++) {
		if (nr && edges[nr - 1].caller == edges[i].caller && edges[nr - 1].callee == edges[i].callee)
			edges[nr - 1].cpu_ns += edges[i].cpu_ns;
		else
			edges[nr++] = edges[i];
	}
	shares->nr_edges = nr;
	shares->nr_merged = nr;
}

static void add_stack(struct shares *shares, const struct frame_link *links, uint32_t frame, double share)
{
	struct frame_link link = links[frame];

	if (link.function >= 0)
		shares->self[link.function] += share;
	for (; link.function >= 0; link = links[link.caller]) {
		int caller = links[link.caller].function;

		if (link.recurs)
			continue;
		shares->inclusive[link.function] += share;
		if (caller >= 0)
			*array_push(shares->edges, shares->nr_edges) = (struct edge){
				.caller = (uint32_t)caller,
				.callee = (uint32_t)link.function,
				.cpu_ns = share,
			};
	}
	if (shares->nr_edges > 2 * shares->nr_merged + MAX_FRAME_DEPTH)
		merge_edges(shares);
}

static void add_profile(struct shares *shares, const struct frame_link *links, const struct run *run)
{
	double all = 0;

	for (size_t i = 0; i < run->nr_stacks; i++)
		all += run->stacks[i].weight;
	for (size_t i = 0; all > 0 && i < run->nr_stacks; i++)
		add_stack(shares, links, run->stacks[i].frame, run->stacks[i].weight / all);
	shares->nr_runs += all > 0;
	shares->nr_samples += places_samples(run);
}

void shares_init(struct shares *shares, const struct frame_link *links, const struct runs *profile,
		 size_t first, size_t stride)
{
	*shares = (struct shares){
		.self = vector_create(profile->rec->nr_functions),
		.inclusive = vector_create(profile->rec->nr_functions),
	};
	for (size_t i = first; i < profile->nr; i += stride)
		add_profile(shares, links, profile->items[i]);
	merge_edges(shares);
}

void shares_clear(struct shares *shares)
{
	free(shares->self);
	free(shares->inclusive);
	free(shares->edges);
}
