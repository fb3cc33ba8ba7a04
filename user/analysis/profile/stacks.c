// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/stacks.h"
#include "util/alloc.h"

/* Paths below this share of all the time are not followed. */
#define MIN_SHARE 2e-5
/* Callers that account for this much of a function's time have it all; the rest is noise. */
#define FULLY_CALLED 0.9

struct call {
	uint32_t caller;
	uint32_t callee;
	double ns;		/* in a run */
};

struct node {
	double self_ns, total_ns, calls;
	double weight;		/* of its samples */
	double called_ns;	/* over the calls to it that were kept */
	double placed;		/* the share of it that has a frame */
	struct call *callees;
	size_t nr_callees;
	size_t seen;		/* by which search */
};

/* What goes with each frame while the tree grows. */
struct visit {
	uint32_t function;
	unsigned int depth;
	double share;		/* of the function's time */
};

struct graph {
	const struct recording *rec;
	struct node *nodes;	/* by function */
	uint32_t *pending;
	double min_ns;
	struct stacks stacks;
	struct visit *visits;
	size_t nr_visits;
};

static int compare_ends(const void *a, const void *b)
{
	const struct call *x = a, *y = b;

	if (x->caller != y->caller)
		return x->caller < y->caller ? -1 : 1;
	return (x->callee > y->callee) - (x->callee < y->callee);
}

static int compare_times(const void *a, const void *b)
{
	const struct call *x = a, *y = b;

	return (x->ns < y->ns) - (x->ns > y->ns) ?: compare_ends(a, b);
}

/* The edges of all the profile's runs, merged, and the heaviest first. */
static struct call *gather_calls(struct graph *graph, enum phase phase, size_t *nr)
{
	struct call *calls = NULL;
	size_t nr_all = 0;

	for (size_t i = 0; i < graph->rec->nr_runs; i++) {
		const struct totals *totals = &graph->rec->runs[i].totals;

		if (graph->rec->runs[i].phase != phase)
			continue;
		for (size_t k = 0; k < totals->nr_samples; k++)
			graph->nodes[totals->samples[k].function].weight += totals->samples[k].weight;
		for (size_t k = 0; k < totals->nr_edges; k++) {
			const struct edge *edge = &totals->edges[k];

			*array_push(calls, nr_all) =
				(struct call){ edge->caller, edge->callee, edge->cpu_ns };
		}
	}
	*nr = 0;
	if (!calls)
		return NULL;
	qsort(calls, nr_all, sizeof(*calls), compare_ends);
	for (size_t i = 0; i < nr_all; i++) {
		const struct node *caller = &graph->nodes[calls[i].caller];

		calls[i].ns *= caller->weight > 0 ? caller->calls / caller->weight : 0;
		if (!(calls[i].ns > 0 && isfinite(calls[i].ns)))
			continue;
		if (*nr && !compare_ends(&calls[*nr - 1], &calls[i]))
			calls[*nr - 1].ns += calls[i].ns;
		else
			calls[(*nr)++] = calls[i];
	}
	qsort(calls, *nr, sizeof(*calls), compare_times);
	return calls;
}

/* @search is a number that no earlier search had, and not 0. */
static bool reaches(struct graph *graph, uint32_t from, uint32_t to, size_t search)
{
	size_t nr = 0;

	graph->pending[nr++] = from;
	graph->nodes[from].seen = search;
	while (nr) {
		const struct node *node = &graph->nodes[graph->pending[--nr]];

		for (size_t i = 0; i < node->nr_callees; i++) {
			uint32_t callee = node->callees[i].callee;

			if (graph->nodes[callee].seen != search)
				graph->pending[nr++] = callee;
			graph->nodes[callee].seen = search;
		}
	}
	return graph->nodes[to].seen == search;
}

/* Each cycle loses its lightest call. */
static void link_calls(struct graph *graph, enum phase phase)
{
	size_t nr;
	struct call *calls = gather_calls(graph, phase, &nr);

	for (size_t i = 0; i < nr; i++) {
		struct node *caller = &graph->nodes[calls[i].caller];

		if (reaches(graph, calls[i].callee, calls[i].caller, i + 1))
			continue;
		*array_push(caller->callees, caller->nr_callees) = calls[i];
		graph->nodes[calls[i].callee].called_ns += calls[i].ns;
	}
	free(calls);
}

/* The time of which each caller has its share. */
static double whole_ns(const struct node *node)
{
	return node->called_ns >= FULLY_CALLED * node->total_ns ? node->called_ns : node->total_ns;
}

static void add_frame(struct graph *graph, int parent, struct visit visit)
{
	struct node *node = &graph->nodes[visit.function];

	if (!(visit.share * whole_ns(node) > graph->min_ns) || visit.depth > STACKS_MAX_DEPTH ||
	    graph->stacks.nr >= STACKS_MAX_FRAMES)
		return;
	node->placed += visit.share;
	*array_push(graph->visits, graph->nr_visits) = visit;
	*array_push(graph->stacks.frames, graph->stacks.nr) = (struct stack_frame){
		&graph->rec->functions[visit.function], parent, visit.share * node->self_ns
	};
}

/* Breadth first, so that the limit on frames cuts the deepest. */
static void grow_tree(struct graph *graph)
{
	for (uint32_t f = 0; f < graph->rec->nr_functions; f++) {
		const struct node *node = &graph->nodes[f];

		if (whole_ns(node) > 0)
			add_frame(graph, -1,
				  (struct visit){ f, 1, 1 - node->called_ns / whole_ns(node) });
	}
	for (size_t i = 0; i < graph->nr_visits; i++) {
		struct visit visit = graph->visits[i];
		const struct node *node = &graph->nodes[visit.function];

		for (size_t k = 0; k < node->nr_callees; k++) {
			const struct call *call = &node->callees[k];
			double share = visit.share * call->ns / whole_ns(&graph->nodes[call->callee]);

			add_frame(graph, (int)i, (struct visit){ call->callee, visit.depth + 1, share });
		}
	}
}

static void add_remainders(struct graph *graph)
{
	struct stacks *stacks = &graph->stacks;
	int others = (int)stacks->nr;

	array_push(stacks->frames, stacks->nr)->parent = -1;
	for (size_t f = 0; f < graph->rec->nr_functions; f++) {
		const struct node *node = &graph->nodes[f];

		if (node->self_ns > 0 && node->placed < 1 - 1e-12)
			*array_push(stacks->frames, stacks->nr) = (struct stack_frame){
				&graph->rec->functions[f], others, (1 - node->placed) * node->self_ns
			};
	}
}

struct stacks stacks_build(const struct profile *profile)
{
	const struct recording *rec = profile->rec;
	struct graph graph = {
		.rec = rec,
		.nodes = xcalloc(rec->nr_functions, sizeof(struct node)),
		.pending = xcalloc(rec->nr_functions, sizeof(uint32_t)),
	};

	for (size_t i = 0; i < profile->all.nr; i++) {
		const struct profile_row *row = &profile->all.rows[i];
		struct node *node = &graph.nodes[row->function - rec->functions];

		node->calls = row->calls.value;
		node->self_ns = fmax(row->self_total_ns, 0);
		node->total_ns = fmax(row->total_ns, node->self_ns);
		graph.min_ns += MIN_SHARE * node->self_ns;
	}
	link_calls(&graph, profile->phase);
	grow_tree(&graph);
	add_remainders(&graph);
	for (size_t f = 0; f < rec->nr_functions; f++)
		free(graph.nodes[f].callees);
	free(graph.visits);
	free(graph.pending);
	free(graph.nodes);
	return graph.stacks;
}
