// SPDX-License-Identifier: GPL-2.0
/* From a profile to the functions that are hot, and the parts of them that are. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/graph.h"
#include "analysis/layout.h"
#include "util/alloc.h"

/* A function with few calls is hot all the same if it has this part of the time. */
#define HOT_TIME_SHARE 0.01

/* While this is in use, the layout's hot[] has every function that ran. */
struct heat {
	struct layout *layout;
	long *entry[NR_SIDES];	/* by function of the image: its index in hot[], or -1 */
	double most_calls;
	double least_visits;
};

/* The runs that probed the most: the survey, or else those of a later phase. */
static struct runs profile_runs(const struct recording *rec)
{
	static const enum phase phases[] = { PHASE_SURVEY, PHASE_MODEL, PHASE_SUSPECTS };
	struct runs runs = { .rec = rec, .items = xcalloc(rec->nr_runs + 1, sizeof(void *)) };

	for (size_t k = 0; k < ARRAY_SIZE(phases) && !runs.nr; k++)
		for (size_t i = 0; i < rec->nr_runs; i++)
			if (rec->runs[i].phase == phases[k])
				runs.items[runs.nr++] = &rec->runs[i];
	return runs;
}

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
	if (found < 0 || heat->entry[side][found] >= 0)
		return found < 0 ? -1 : heat->entry[side][found];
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

/* Both builds get the same heat, the greater of two, so that only placement differs. */
static int add_profile(struct heat *heat, const struct recording *profile, struct error *err)
{
	struct runs runs = profile_runs(profile);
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

static int by_ends(const void *a, const void *b)
{
	const struct hot_arc *x = a, *y = b;

	return (x->caller > y->caller) - (x->caller < y->caller) ?:
	       (x->callee > y->callee) - (x->callee < y->callee);
}

static void merge_arcs(struct layout *l, bool add)
{
	size_t nr = 0;

	if (l->nr_arcs)
		qsort(l->arcs, l->nr_arcs, sizeof(*l->arcs), by_ends);
	for (size_t k = 0; k < l->nr_arcs; k++) {
		struct hot_arc *last = nr ? &l->arcs[nr - 1] : NULL;

		if (!last || by_ends(last, &l->arcs[k]))
			l->arcs[nr++] = l->arcs[k];
		else if (add)
			last->calls += l->arcs[k].calls;
		else
			last->calls = fmax(last->calls, l->arcs[k].calls);
	}
	l->nr_arcs = nr;
}

static long callee_entry(const struct heat *heat, enum side side, const struct code *code,
			 const struct insn *insn)
{
	int callee = insn->reached ? code_callee(code, heat->layout->images[side], insn) : -1;

	return callee < 0 ? -1 : heat->entry[side][callee];
}

/*
 * With no recorded edges, share each function's calls out among its call sites.
 * One outside a loop makes at most one for each call of its own function, and
 * the sites in loops make the rest.
 */
static void infer_arcs(const struct heat *heat, enum side side)
{
	struct layout *l = heat->layout;
	double (*claims)[2] = xcalloc(l->nr_hot, sizeof(*claims));
	bool *looped = NULL;
	size_t nr = 0;

	for (size_t i = 0; i < l->nr_hot; i++) {
		const struct code *code = &l->hot[i].at[side].code;

		for (size_t k = 0; k < code->nr; k++) {
			long callee = callee_entry(heat, side, code, &code->insns[k]);

			if (callee < 0)
				continue;
			*array_push(l->arcs, l->nr_arcs) =
				(struct hot_arc){ i, (size_t)callee, l->hot[i].calls };
			*array_push(looped, nr) = code->insns[k].depth;
			claims[callee][looped[nr - 1]] += l->hot[i].calls;
		}
	}
	for (size_t k = 0; k < nr; k++) {
		const double *claim = claims[l->arcs[k].callee];
		double calls = l->hot[l->arcs[k].callee].calls, direct = fmin(calls, claim[0]);

		l->arcs[k].calls *= looped[k] ? (calls - direct) / claim[1] : direct / claim[0];
	}
	merge_arcs(l, true);
	free(looped);
	free(claims);
}

/* How often the call at @site runs, if the arc's calls fall evenly on its sites in loops. */
static double site_calls(const struct heat *heat, enum side side, size_t caller, size_t site)
{
	const struct layout *l = heat->layout;
	const struct code *code = &l->hot[caller].at[side].code;
	long callee = callee_entry(heat, side, code, &code->insns[site]);
	struct hot_arc key = { .caller = caller, .callee = (size_t)callee };
	const struct hot_arc *arc = callee < 0 || !l->nr_arcs ? NULL :
		bsearch(&key, l->arcs, l->nr_arcs, sizeof(key), by_ends);
	double sites = 0;

	for (size_t k = 0; arc && k < code->nr; k++)
		sites += code->insns[k].depth && code->insns[k].target == code->insns[site].target;
	return arc ? arc->calls / sites : 0;
}

/*
 * A loop that calls nothing brings its lines in once for each call of its
 * function. One that calls others has to do so again at each turn.
 */
static double *insn_visits(const struct heat *heat, enum side side, size_t i)
{
	const struct hot_function *h = &heat->layout->hot[i];
	const struct code *code = &h->at[side].code;
	double *visits = xcalloc(code->nr, sizeof(*visits));

	for (size_t k = 0; k < code->nr; k++)
		visits[k] = code->insns[k].reached ? h->calls : 0;
	for (const struct loop *loop = code->loops; loop != code->loops + code->nr_loops; loop++) {
		double turns = 0;

		for (size_t k = 0; k < loop->nr; k++)
			if (code->insns[loop->members[k]].depth == loop->depth)
				turns = fmax(turns, site_calls(heat, side, i, loop->members[k]));
		for (size_t k = 0; k < loop->nr; k++)
			visits[loop->members[k]] = fmax(visits[loop->members[k]], turns);
	}
	return visits;
}

static void add_span(struct hot_function *h, struct placement *at, struct span span, double least)
{
	struct span *last = at->nr_spans ? &at->spans[at->nr_spans - 1] : NULL;

	if (!(span.visits > 0 && span.visits >= least))
		return;
	h->visits = fmax(h->visits, span.visits);
	if (last && last->start + last->size == span.start && last->visits == span.visits)
		last->size += span.size;
	else
		*array_push(at->spans, at->nr_spans) = span;
}

static void find_spans(const struct heat *heat, enum side side, size_t i, double least)
{
	struct hot_function *h = &heat->layout->hot[i];
	struct placement *at = &h->at[side];
	const struct insn *insns = at->code.insns;
	double *visits;
	int64_t size;

	if (at->function < 0)
		return;
	size = image_function(heat->layout->images[side], (size_t)at->function)->size;
	if (!at->code.nr) {
		add_span(h, at, (struct span){ 0, size > 0 ? (uint64_t)size : 1, h->calls }, least);
		return;
	}
	visits = insn_visits(heat, side, i);
	for (size_t k = 0; k < at->code.nr; k++)
		add_span(h, at, (struct span){ insns[k].address - insns->address, insns[k].size,
					       visits[k] }, least);
	free(visits);
}

static bool has_bytes(const struct image *image)
{
	return image->places[image->order[0]].code;
}

static void measure(const struct heat *heat)
{
	struct layout *l = heat->layout;
	/* With one side's code alone, the sides' lines would be counted differently. */
	bool decode = has_bytes(l->images[BASE]) && has_bytes(l->images[NEW]);
	double total_ns = 0;

	for (size_t i = 0; i < l->nr_hot; i++) {
		total_ns += fmax(l->hot[i].self_ns, 0);
		for (enum side side = BASE; decode && side < NR_SIDES; side++)
			if (l->hot[i].at[side].function >= 0)
				code_read(&l->hot[i].at[side].code, l->images[side],
					  (uint32_t)l->hot[i].at[side].function);
	}
	merge_arcs(l, false);
	l->arc_source = l->nr_arcs ? "recorded" : "static";
	if (!l->nr_arcs)
		infer_arcs(heat, NEW);
	if (!l->nr_arcs)
		l->arc_source = NULL;
	for (size_t i = 0; i < l->nr_hot; i++)
		for (enum side side = BASE; side < NR_SIDES; side++)
			find_spans(heat, side, i, l->hot[i].self_ns > HOT_TIME_SHARE * total_ns ?
						  0 : heat->least_visits);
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
		measure(&heat);
		keep_hot(l);
	}
	free(heat.entry[BASE]);
	free(heat.entry[NEW]);
	return ret;
}
