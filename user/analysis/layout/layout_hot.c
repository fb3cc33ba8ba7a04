// SPDX-License-Identifier: GPL-2.0
/* From a profile to the functions that are hot. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/layout_heat.h"
#include "analysis/profile/api.h"
#include "util/api.h"

/* The index in hot[] of a function of @profile, or -1 if neither build has it. */
static long entry_of(struct heat *heat, const struct recording *profile, uint32_t function)
{
	struct layout *l = heat->layout;
	enum side side = profile == l->images[BASE]->rec ? BASE : NEW;
	int found = image_match(l->images[side], profile, function);
	struct hot_function *h;

	if (found < 0) {
		side = !side;
		found = image_match(l->images[side], profile, function);
	}
	if (found < 0)
		return -1;
	if (heat->entry[side][found] >= 0)
		return heat->entry[side][found];
	h = array_push(l->hot, l->nr_hot);
	h->name = profile->functions[function].name;
	h->module = image_function(l->images[side], (size_t)found)->module;
	h->self_ns = NAN;
	h->at[side].function = found;
	h->at[!side].function = l->partner[side][found];
	for (side = BASE; side < NR_SIDES; side++)
		if (h->at[side].function >= 0)
			heat->entry[side][h->at[side].function] = h - l->hot;
	return h - l->hot;
}

static void mark_idle(struct heat *heat, const struct graph *graph)
{
	heat->measured = true;
	for (uint32_t f = 0; f < graph->rec->nr_functions; f++) {
		for (enum side side = BASE; graph->nodes[f].probed && side < NR_SIDES; side++) {
			int found = image_match(heat->layout->images[side], graph->rec, f);

			if (found >= 0 && heat->entry[side][found] < 0)
				heat->entry[side][found] = ENTRY_IDLE;
		}
	}
}

/* A table can list a function and leave its calls blank. A survey lists some that it skipped. */
static void note_uncounted(struct layout *l, const struct graph *graph)
{
	const struct recording *profile = graph->rec;
	const char *first = NULL;
	size_t nr = 0;

	for (uint32_t f = 0; !profile->all_functions && f < profile->nr_functions; f++)
		if (!graph->nodes[f].probed && !nr++)
			first = profile->functions[f].name;
	if (nr)
		strlist_addf(&l->notes,
			     "%s gives no calls for %zu of its functions, such as %s. They may be hot, and were left out.",
			     profile->path, nr, first);
}

/* Both builds get the same heat, the greater of two, so that only placement differs. */
static int add_profile(struct heat *heat, const struct recording *profile, struct error *err)
{
	struct runs runs = runs_with_costs(profile, NULL);
	struct layout *l = heat->layout;
	double calls = 0, placed = 0;
	struct graph graph;

	graph_init(&graph, &runs);
	for (uint32_t f = 0; f < profile->nr_functions; f++) {
		const struct node *node = &graph.nodes[f];
		long i = node->calls > 0 ? entry_of(heat, profile, f) : -1;

		calls += fmax(node->calls, 0);
		if (i < 0)
			continue;
		placed += node->calls;
		l->hot[i].calls = fmax(l->hot[i].calls, node->calls);
		l->hot[i].self_ns = fmax(l->hot[i].self_ns, node->self_ns * node->calls);
		heat->most_calls = fmax(heat->most_calls, node->calls);
	}
	for (size_t k = 0; k < graph.nr_arcs; k++) {
		const struct arc *arc = &graph.by_caller[k];
		long caller = arc->calls > 0 ? entry_of(heat, profile, arc->caller) : -1;
		long callee = caller >= 0 ? entry_of(heat, profile, arc->callee) : -1;

		if (callee >= 0)
			*array_push(l->arcs, l->nr_arcs) =
				(struct hot_arc){ (size_t)caller, (size_t)callee, arc->calls };
	}
	if (graph.nr_arcs && l->has_code)
		mark_idle(heat, &graph);
	note_uncounted(l, &graph);
	graph_clear(&graph);
	runs_clear(&runs);
	if (!calls)
		return error_set(err, -ENODATA, "%s counts no calls, so it cannot say what is hot",
				 profile->path);
	if (!placed)
		return error_set(err, -ENODATA, "none of the functions that ran in %s is in %s or %s",
				 profile->path, l->images[BASE]->rec->path,
				 l->images[NEW]->rec->path);
	if (placed < 0.99 * calls)
		strlist_addf(&l->notes,
			     "%.0f%% of the calls in %s are to functions that neither build has, and were left out.",
			     100 * (1 - placed / calls), profile->path);
	return 0;
}

static int by_visits(const void *a, const void *b, void *all)
{
	const struct hot_function *x = (const struct hot_function *)all + *(const size_t *)a;
	const struct hot_function *y = (const struct hot_function *)all + *(const size_t *)b;

	return (x->visits < y->visits) - (x->visits > y->visits) ?: strcmp(x->name, y->name);
}

/* Sort, and drop the functions that have no hot span. */
static void keep_hot(struct layout *l)
{
	struct hot_function *all = l->hot;
	size_t nr = l->nr_hot, nr_arcs = 0;
	size_t *order = xcalloc(nr, sizeof(*order)), *rank = xcalloc(nr, sizeof(*rank));

	for (size_t i = 0; i < nr; i++)
		order[i] = i;
	qsort_r(order, nr, sizeof(*order), by_visits, all);
	l->hot = xcalloc(nr, sizeof(*l->hot));
	l->nr_hot = 0;
	for (size_t i = 0; i < nr; i++) {
		struct hot_function *h = &all[order[i]];

		rank[order[i]] = i;
		if (h->visits) {
			l->hot[l->nr_hot++] = *h;
		} else {
			code_clear(&h->at[BASE].code);
			code_clear(&h->at[NEW].code);
		}
	}
	for (size_t k = 0; k < l->nr_arcs; k++) {
		struct hot_arc arc = { rank[l->arcs[k].caller], rank[l->arcs[k].callee],
				       l->arcs[k].calls };

		if (arc.caller < l->nr_hot && arc.callee < l->nr_hot && arc.calls > 0)
			l->arcs[nr_arcs++] = arc;
	}
	l->nr_arcs = nr_arcs;
	free(rank);
	free(order);
	free(all);
}

int layout_find_hot(struct layout *l, struct error *err)
{
	struct heat heat = { .layout = l };
	int ret = 0;

	for (enum side side = BASE; side < NR_SIDES; side++) {
		size_t nr = l->images[side]->rec->nr_functions;

		heat.entry[side] = memset(xcalloc(nr, sizeof(long)), 0xff, nr * sizeof(long));
	}
	for (int side = NEW; side >= BASE && !ret; side--)
		if (l->options.profiles[side])
			ret = add_profile(&heat, l->options.profiles[side], err);
	if (!ret && l->nr_hot) {
		heat.least_visits = heat.most_calls * l->options.hot_pct / 100;
		/* What runs once misses once, wherever it lies. */
		if (heat.most_calls >= 2)
			heat.least_visits = fmax(heat.least_visits, 2);
		heat_find_spans(&heat);
		keep_hot(l);
	}
	free(heat.entry[BASE]);
	free(heat.entry[NEW]);
	return ret;
}
