// SPDX-License-Identifier: GPL-2.0
/*
 * What to try. The order comes from call-chain clustering (Ottoni and Maher,
 * CGO 2017): from the hottest function down, put each one's cluster behind that
 * of its commonest caller, and then lay the clusters out by density.
 */
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/api.h"
#include "analysis/layout/layout.h"
#include "util/api.h"

#define NONE SIZE_MAX
/* A caller with less of a function's calls is no reason to put it there. */
#define MIN_CALLER_SHARE 0.1
/* The builds' alignment of functions is the largest that this part of them have. */
#define ALIGNED_SHARE 0.9

/* One for each hot function. All but @head and @next count only in a cluster's first. */
struct link {
	size_t head;
	size_t next;
	size_t tail;
	uint64_t bytes;
	double visits;
	const struct hot_arc *caller;
};

static uint64_t size_of(const struct hot_function *h)
{
	return h->at[NEW].size > 0 ? (uint64_t)h->at[NEW].size : 1;
}

static bool linked_together(const struct hot_function *x, const struct hot_function *y)
{
	return x->fate != FATE_GONE && y->fate != FATE_GONE &&
	       !strcmp(x->module ?: "", y->module ?: "");
}

static void append_cluster(struct link *links, size_t to, size_t from)
{
	links[links[to].tail].next = from;
	links[to].tail = links[from].tail;
	links[to].bytes += links[from].bytes;
	links[to].visits += links[from].visits;
	for (size_t i = from; i != NONE; i = links[i].next)
		links[i].head = to;
}

static struct link *cluster(const struct layout *l)
{
	struct link *links = xcalloc(l->nr_hot + 1, sizeof(*links));

	for (size_t i = 0; i < l->nr_hot; i++)
		links[i] = (struct link){ i, NONE, i, size_of(&l->hot[i]), l->hot[i].visits, NULL };
	for (size_t k = 0; k < l->nr_arcs; k++) {
		const struct hot_arc *arc = &l->arcs[k], **best = &links[arc->callee].caller;

		if (arc->caller != arc->callee && (!*best || arc->calls > (*best)->calls) &&
		    linked_together(&l->hot[arc->caller], &l->hot[arc->callee]))
			*best = arc;
	}
	for (size_t i = 0; i < l->nr_hot; i++) {
		const struct hot_arc *arc = links[i].caller;
		size_t from = links[i].head, to = arc ? links[arc->caller].head : from;

		if (to != from && arc->calls >= MIN_CALLER_SHARE * l->hot[i].calls &&
		    links[to].bytes + links[from].bytes <= l->options.icache.page)
			append_cluster(links, to, from);
	}
	return links;
}

static int by_density(const void *a, const void *b, void *all)
{
	size_t i = *(const size_t *)a, j = *(const size_t *)b;
	const struct link *links = all;
	double x = links[i].visits / (double)links[i].bytes;
	double y = links[j].visits / (double)links[j].bytes;

	return (x < y) - (x > y) ?: (i > j) - (i < j);
}

static void find_order(struct layout *l)
{
	struct suggestion *s = &l->suggestion;
	struct link *links = cluster(l);
	size_t *heads = xcalloc(l->nr_hot + 1, sizeof(*heads)), nr = 0;

	for (size_t i = 0; i < l->nr_hot; i++)
		if (links[i].head == i && l->hot[i].fate != FATE_GONE)
			heads[nr++] = i;
	qsort_r(heads, nr, sizeof(*heads), by_density, links);
	for (size_t k = 0; k < nr; k++)
		for (size_t i = heads[k]; i != NONE; i = links[i].next)
			*array_push(s->order, s->nr) = i;
	free(heads);
	free(links);
}

static unsigned int usual_alignment(const struct layout *l)
{
	unsigned int align = l->options.icache.line;

	for (; align > 1; align /= 2) {
		double aligned = 0;

		for (size_t k = 0; k < l->suggestion.nr; k++)
			aligned += !(l->hot[l->suggestion.order[k]].at[NEW].address % align);
		if (aligned >= ALIGNED_SHARE * (double)l->suggestion.nr)
			break;
	}
	return align;
}

/* Each module is linked on its own, so its functions are packed on their own. */
static void predict(struct layout *l)
{
	struct suggestion *s = &l->suggestion;
	uint64_t *addresses = xcalloc(l->nr_hot + 1, sizeof(*addresses));

	s->packing = usual_alignment(l);
	for (size_t k = 0; k < s->nr; k++) {
		const struct hot_function *first = &l->hot[s->order[k]];
		uint64_t end = first->at[NEW].address - (uint64_t)first->at[NEW].offset;

		if (addresses[s->order[k]])
			continue;
		for (size_t j = k; j < s->nr; j++) {
			const struct hot_function *h = &l->hot[s->order[j]];

			if (!linked_together(first, h))
				continue;
			addresses[s->order[j]] = end;
			end += (size_of(h) + s->packing - 1) / s->packing * s->packing;
		}
	}
	layout_load(l, NEW, addresses, &s->pressure, &s->conflicts, &s->pages);
	free(addresses);
}

static bool has_new(const struct layout *l, enum hazard_kind kind)
{
	for (size_t i = 0; i < l->nr_hazards; i++)
		if (l->hazards[i].kind == kind && l->hazards[i].is_new)
			return true;
	return false;
}

static void advise(struct layout *l)
{
	struct suggestion *s = &l->suggestion;
	const char *how = "";

	s->alignment = l->options.icache.line;
	if (l->images[NEW]->kernel && s->alignment != 64)
		how = " in KCFLAGS";
	else if (l->images[NEW]->kernel)
		how = ", or CONFIG_DEBUG_FORCE_FUNCTION_ALIGN_64B";
	strlist_addf(&s->steps,
		     "Rebuild both A and B with functions aligned to %u bytes: -falign-functions=%u%s. A slowdown that goes away came from offsets within a line. This does not end conflicts in a set; the order does.",
		     s->alignment, s->alignment, how);
	if (l->images[NEW]->kernel && s->alignment == 64 && (!l->arch || !strcmp(l->arch, "x86_64")))
		strlist_add(&s->steps,
			    "On x86 that option also turns the ITS mitigation off, so compare only builds that both have it.");
	if (has_new(l, HAZARD_LOOP_LINE) || has_new(l, HAZARD_LOOP_FETCH))
		strlist_addf(&s->steps, "For the loops, build just their files with -falign-loops=%u.",
			     has_new(l, HAZARD_LOOP_LINE) ? s->alignment : l->options.icache.fetch);
	if (has_new(l, HAZARD_JCC))
		strlist_add(&s->steps,
			    "On the Skylake family, keep jumps off the boundaries with -Wa,-mbranches-within-32B-boundaries.");
	strlist_add(&s->steps,
		    "To confirm, record both builds with -e cycles,instructions -e " FRONT_END_EVENTS " and compare them. Go by the bare runs for the size of the slowdown: the probes take up cache too.");
}

void layout_suggest(struct layout *l)
{
	find_order(l);
	predict(l);
	advise(l);
}
