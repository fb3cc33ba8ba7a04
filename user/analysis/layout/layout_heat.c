// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/layout_heat.h"
#include "binary/api.h"
#include "util/api.h"

/* A function with few calls is hot all the same if it has this part of the time. */
#define HOT_TIME_SHARE 0.01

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

/* A path that calls a function ran no more often than that function did. */
static void bound_visits(const struct heat *heat, enum side side, size_t i, double *visits)
{
	const struct hot_function *hot = heat->layout->hot;
	const struct code *code = &hot[i].at[side].code;
	double *most = memcpy(xcalloc(code->nr, sizeof(*most)), visits, code->nr * sizeof(*most));

	for (size_t k = 0; k < code->nr; k++) {
		const struct insn *insn = &code->insns[k];
		long callee = insn->kind == INSN_BRANCH ? -1 : callee_entry(heat, side, code, insn);

		if (callee != -1)
			most[k] = fmin(most[k], callee == ENTRY_IDLE ? 0 : hot[callee].calls);
	}
	code_tighten_bounds(code, most);
	/* If they do not add up, the profile is of a build that inlines differently. */
	if (most[0] >= hot[i].calls / 2)
		memcpy(visits, most, code->nr * sizeof(*most));
	free(most);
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
	if (heat->measured)
		bound_visits(heat, side, i, visits);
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

static void add_span(struct hot_function *h, struct placement *at, struct span part, double least)
{
	struct span *last = at->nr_spans ? &at->spans[at->nr_spans - 1] : NULL;

	if (!(part.visits > 0 && part.visits >= least))
		return;
	h->visits = fmax(h->visits, part.visits);
	if (last && last->start + last->size == part.start && last->visits == part.visits)
		last->size += part.size;
	else
		*array_push(at->spans, at->nr_spans) = part;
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

void heat_find_spans(const struct heat *heat)
{
	struct layout *l = heat->layout;
	double total_ns = 0;

	for (size_t i = 0; i < l->nr_hot; i++) {
		total_ns += fmax(l->hot[i].self_ns, 0);
		for (enum side side = BASE; l->has_code && side < NR_SIDES; side++)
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
