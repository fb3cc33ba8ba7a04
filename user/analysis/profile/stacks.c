// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/graph.h"
#include "analysis/profile/stacks.h"
#include "util/api.h"

/* Paths below this share of all the time are not followed. */
#define MIN_SHARE 2e-5
/* Callers that account for this much of a function's time have it all; the rest is noise. */
#define FULLY_CALLED 0.9

struct vertex {
	double self_ns, total_ns, calls;
	double called_ns;	/* over the calls to it that were kept */
	double placed;		/* the share of it that has a frame */
	struct arc *callees;
	size_t nr_callees;
	size_t seen;		/* by which search */
};

/* What goes with each frame while the tree grows. */
struct visit {
	uint32_t function;
	unsigned int depth;
	double share;		/* of the function's time */
};

struct tree {
	const struct recording *rec;
	struct vertex *vertices;	/* by function */
	uint32_t *pending;
	double min_ns;
	struct stacks stacks;
	struct visit *visits;
	size_t nr_visits;
};

static int by_time(const void *a, const void *b)
{
	const struct arc *x = a, *y = b;

	return order_descending(x->cpu_ns, y->cpu_ns) ?: order_u32(&x->caller, &y->caller) ?:
	       order_u32(&x->callee, &y->callee);
}

/* @search is a number that no earlier search had, and not 0. */
static bool reaches(struct tree *tree, uint32_t from, uint32_t to, size_t search)
{
	size_t nr = 0;

	tree->pending[nr++] = from;
	tree->vertices[from].seen = search;
	while (nr) {
		const struct vertex *v = &tree->vertices[tree->pending[--nr]];

		for (size_t i = 0; i < v->nr_callees; i++) {
			uint32_t callee = v->callees[i].callee;

			if (tree->vertices[callee].seen != search)
				tree->pending[nr++] = callee;
			tree->vertices[callee].seen = search;
		}
	}
	return tree->vertices[to].seen == search;
}

/* The heaviest first, so that each cycle loses its lightest call. */
static void link_calls(struct tree *tree, const struct runs *runs)
{
	struct graph graph;
	struct arc *calls;

	graph_init(&graph, runs);
	calls = graph.by_caller;
	/* The profile takes its means over the runs that probed a function, and not over all. */
	for (size_t i = 0; i < graph.nr_arcs; i++)
		calls[i].cpu_ns *= tree->vertices[calls[i].caller].calls /
				   graph.nodes[calls[i].caller].calls;
	if (graph.nr_arcs)
		qsort(calls, graph.nr_arcs, sizeof(*calls), by_time);
	for (size_t i = 0; i < graph.nr_arcs && calls[i].cpu_ns > 0; i++) {
		struct vertex *caller = &tree->vertices[calls[i].caller];

		if (isinf(calls[i].cpu_ns) ||
		    reaches(tree, calls[i].callee, calls[i].caller, i + 1))
			continue;
		*array_push(caller->callees, caller->nr_callees) = calls[i];
		tree->vertices[calls[i].callee].called_ns += calls[i].cpu_ns;
	}
	graph_clear(&graph);
}

/* The time of which each caller has its share. */
static double whole_ns(const struct vertex *v)
{
	return v->called_ns >= FULLY_CALLED * v->total_ns ? v->called_ns : v->total_ns;
}

static void add_frame(struct tree *tree, int parent, struct visit visit)
{
	struct vertex *v = &tree->vertices[visit.function];

	if (!(visit.share * whole_ns(v) > tree->min_ns) || visit.depth > STACKS_MAX_DEPTH ||
	    tree->stacks.nr >= STACKS_MAX_FRAMES)
		return;
	v->placed += visit.share;
	*array_push(tree->visits, tree->nr_visits) = visit;
	*array_push(tree->stacks.frames, tree->stacks.nr) = (struct stack_frame){
		&tree->rec->functions[visit.function], parent, visit.share * v->self_ns
	};
}

/* Breadth first, so that the limit on frames cuts the deepest. */
static void grow_tree(struct tree *tree)
{
	for (uint32_t f = 0; f < tree->rec->nr_functions; f++) {
		const struct vertex *v = &tree->vertices[f];

		if (whole_ns(v) > 0)
			add_frame(tree, -1,
				  (struct visit){ f, 1, 1 - v->called_ns / whole_ns(v) });
	}
	for (size_t i = 0; i < tree->nr_visits; i++) {
		struct visit visit = tree->visits[i];
		const struct vertex *v = &tree->vertices[visit.function];

		for (size_t k = 0; k < v->nr_callees; k++) {
			const struct arc *call = &v->callees[k];
			double share = call->cpu_ns / whole_ns(&tree->vertices[call->callee]);
			struct visit next = { call->callee, visit.depth + 1, visit.share * share };

			add_frame(tree, (int)i, next);
		}
	}
}

static void add_remainders(struct tree *tree)
{
	struct stacks *stacks = &tree->stacks;
	int others = (int)stacks->nr;

	array_push(stacks->frames, stacks->nr)->parent = -1;
	for (size_t f = 0; f < tree->rec->nr_functions; f++) {
		const struct vertex *v = &tree->vertices[f];

		if (v->self_ns > 0 && v->placed < 1 - 1e-12)
			*array_push(stacks->frames, stacks->nr) = (struct stack_frame){
				&tree->rec->functions[f], others, (1 - v->placed) * v->self_ns
			};
	}
}

struct stacks stacks_build(const struct profile *profile)
{
	const struct recording *rec = profile->rec;
	struct tree tree = {
		.rec = rec,
		.vertices = xcalloc(rec->nr_functions, sizeof(struct vertex)),
		.pending = xcalloc(rec->nr_functions, sizeof(uint32_t)),
	};

	for (size_t i = 0; i < profile->all.nr; i++) {
		const struct profile_row *row = &profile->all.rows[i];
		struct vertex *v = &tree.vertices[row->function - rec->functions];

		v->calls = row->calls.value;
		v->self_ns = fmax(row->self_total_ns, 0);
		v->total_ns = fmax(row->total_ns, v->self_ns);
		tree.min_ns += MIN_SHARE * v->self_ns;
	}
	link_calls(&tree, &profile->runs);
	grow_tree(&tree);
	add_remainders(&tree);
	for (size_t f = 0; f < rec->nr_functions; f++)
		free(tree.vertices[f].callees);
	free(tree.visits);
	free(tree.pending);
	free(tree.vertices);
	return tree.stacks;
}
