// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/graph.h"
#include "util/api.h"

/* Deeper than any chain of locking functions. */
#define SPIN_DEPTH 6
/* And than nearly any stack. */
#define STACK_DEPTH 32

static double known(double value)
{
	return isnan(value) ? 0 : value;
}

static int by_caller(const void *a, const void *b)
{
	const struct arc *x = a, *y = b;

	return order_u32(&x->caller, &y->caller) ?: order_u32(&x->callee, &y->callee);
}

static int by_callee(const void *a, const void *b)
{
	const struct arc *x = a, *y = b;

	return order_u32(&x->callee, &y->callee) ?: order_u32(&x->caller, &y->caller);
}

/*
 * Where CPUs take turns, the others' turns land in whichever call yields, as by setting a timer.
 * They are far longer than a call, so that its self time then scatters by more than its mean.
 */
static bool holds_other_turns(const struct graph *graph, const struct run *run,
			      struct moments time, double weight)
{
	return moments_scatter(time, weight) > 1 && boot_takes_turns(&graph->rec->boots[run->boot]);
}

static bool saw_waits(const struct sample *sample)
{
	return sample->samples || !isnan(sample->self[Q_SLEEP_NS].sum);
}

/* Of each function: the calls of the runs that timed it. */
struct timed {
	double calls;
	double calls_alone;	/* in the runs in which it held no other CPU's turn */
	double self_ns_alone;
	bool turns_below;	/* its inclusive time held one */
	double others_share;	/* of that time */
};

/* Sum each sample, scaled up to its function's calls. */
static void add_run(struct graph *graph, const struct run *run, struct timed *timed)
{
	const struct totals *totals = &run->totals;

	for (size_t k = 0; k < totals->nr_samples; k++) {
		const struct sample *s = &totals->samples[k];
		struct node *node = &graph->nodes[s->function];
		double calls = totals_calls(totals, s->function), scale = calls / s->weight;
		size_t nr;
		const struct edge *e = totals_edges(totals, s->function, &nr);

		if (!(s->weight > 0) || isnan(s->self[Q_CPU_NS].sum))
			continue;
		node->timed |= s->samples > 0;
		node->waits_known |= saw_waits(s);
		timed[s->function].calls += calls;
		timed[s->function].turns_below |=
			holds_other_turns(graph, run, s->inclusive[Q_CPU_NS], s->weight);
		if (!holds_other_turns(graph, run, s->self[Q_CPU_NS], s->weight)) {
			timed[s->function].calls_alone += calls;
			timed[s->function].self_ns_alone += scale * s->self[Q_CPU_NS].sum;
		}
		node->self_ns += scale * s->self[Q_CPU_NS].sum;
		node->inclusive_ns += scale * s->inclusive[Q_CPU_NS].sum;
		node->off_ns += scale * (known(s->inclusive[Q_SLEEP_NS].sum) +
					 known(s->inclusive[Q_WAIT_NS].sum));
		node->bytes += scale * s->bytes;
		for (size_t i = 0; i < nr; i++)
			*array_push(graph->by_caller, graph->nr_arcs) = (struct arc){
				.caller = e[i].caller,
				.callee = e[i].callee,
				.calls = scale * e[i].calls,
				.cpu_ns = scale * known(e[i].cpu_ns),
				.off_ns = scale * (known(e[i].sleep_ns) + known(e[i].wait_ns)),
			};
	}
}

static void merge_arcs(struct graph *graph, const struct timed *timed)
{
	struct arc *arcs = graph->by_caller;
	size_t nr = 0;

	qsort(arcs, graph->nr_arcs, sizeof(*arcs), by_caller);
	for (size_t i = 0; i < graph->nr_arcs; i++) {
		struct arc arc = arcs[i];
		double scale = graph->nodes[arc.caller].calls / fmax(timed[arc.caller].calls, 1);

		if (!nr || by_caller(&arcs[nr - 1], &arc))
			arcs[nr++] = (struct arc){ .caller = arc.caller, .callee = arc.callee };
		arcs[nr - 1].calls += scale * arc.calls;
		arcs[nr - 1].cpu_ns += scale * arc.cpu_ns;
		arcs[nr - 1].off_ns += scale * arc.off_ns;
	}
	graph->nr_arcs = nr;
}

static void link_arcs(struct graph *graph)
{
	graph->by_callee = xcalloc(graph->nr_arcs, sizeof(struct arc));
	for (size_t i = 0; i < graph->nr_arcs; i++)
		graph->by_callee[i] = graph->by_caller[i];
	qsort(graph->by_callee, graph->nr_arcs, sizeof(struct arc), by_callee);
	for (size_t i = 0; i < graph->nr_arcs; i++) {
		struct node *caller = &graph->nodes[graph->by_caller[i].caller];
		struct node *callee = &graph->nodes[graph->by_callee[i].callee];

		if (!caller->nr_out++)
			caller->out = &graph->by_caller[i];
		if (!callee->nr_in++)
			callee->in = &graph->by_callee[i];
		caller->callees += graph->by_caller[i].calls / fmax(caller->calls, 1e-9);
	}
}

/* A callee that was not timed shows no turn of its own, but the stacks give its cost without any. */
static double arc_others_share(const struct graph *graph, const struct timed *timed,
			       const struct arc *arc)
{
	const struct node *callee = &graph->nodes[arc->callee];

	if (callee->timed || !timed[arc->caller].turns_below)
		return timed[arc->callee].others_share;
	return fmin(1, fmax(0, 1 - known(callee->inclusive_ns) * arc->calls / arc->cpu_ns));
}

static double others_share(const struct graph *graph, const struct timed *timed, uint32_t f)
{
	const struct node *node = &graph->nodes[f];
	double ns = (node->self_ns - known(timed[f].self_ns_alone / timed[f].calls_alone)) * node->calls;

	for (size_t k = 0; k < node->nr_out; k++)
		if (node->out[k].callee != f)
			ns += node->out[k].cpu_ns * arc_others_share(graph, timed, &node->out[k]);
	return fmin(1, fmax(0, known(ns / (node->inclusive_ns * node->calls))));
}

static void take_out_other_turns(struct graph *graph, struct timed *timed)
{
	size_t nr = graph->rec->nr_functions;
	bool any = false;

	for (size_t f = 0; f < nr; f++)
		any |= timed[f].calls_alone < timed[f].calls || timed[f].turns_below;
	for (int depth = 0; any && depth < STACK_DEPTH; depth++)
		for (uint32_t f = 0; f < nr; f++)
			timed[f].others_share = timed[f].calls ? others_share(graph, timed, f) : 0;
	for (size_t i = 0; i < graph->nr_arcs; i++) {
		graph->by_caller[i].cpu_ns *= 1 - arc_others_share(graph, timed, &graph->by_caller[i]);
		graph->by_callee[i].cpu_ns *= 1 - arc_others_share(graph, timed, &graph->by_callee[i]);
	}
	for (size_t f = 0; any && f < nr; f++) {
		graph->nodes[f].self_ns = timed[f].self_ns_alone / timed[f].calls_alone;
		graph->nodes[f].others_share = timed[f].others_share;
		graph->nodes[f].inclusive_ns *= 1 - timed[f].others_share;
	}
}

static double spin_share(const struct graph *graph, const struct node *node)
{
	double spin_ns = node->role == ROLE_SPIN ? node->self_ns * node->calls : 0;

	if (!(node->inclusive_ns * node->calls > 0))
		return node->role == ROLE_SPIN;
	for (size_t k = 0; k < node->nr_out; k++)
		spin_ns += node->out[k].cpu_ns * graph->nodes[node->out[k].callee].spin_share;
	return fmin(1, fmax(0, spin_ns / (node->inclusive_ns * node->calls)));
}

static double pause_share(const struct graph *graph, const struct node *node)
{
	double ns = 0;

	if (node->role != ROLE_WORK)
		return node->role == ROLE_PAUSE || node->role == ROLE_AWAIT;
	for (size_t k = 0; k < node->nr_out; k++)
		if (node->out[k].callee != node->out[k].caller)
			ns += node->out[k].off_ns * graph->nodes[node->out[k].callee].pause_share;
	return ns > 0 ? fmin(1, ns / (node->off_ns * node->calls)) : 0;
}

void graph_init(struct graph *graph, const struct runs *runs)
{
	size_t nr = runs->rec->nr_functions;
	struct timed *timed = xcalloc(nr + 1, sizeof(*timed));
	double *calls = runs_mean_calls(runs);
	bool *probed = runs_probed(runs);
	enum role *roles = roles_assign(runs->rec, probed);

	*graph = (struct graph){ .rec = runs->rec, .nodes = xcalloc(nr + 1, sizeof(struct node)) };
	for (size_t i = 0; i < runs->nr; i++)
		add_run(graph, runs->items[i], timed);
	for (size_t f = 0; f < nr; f++) {
		struct node *node = &graph->nodes[f];

		node->probed = probed[f];
		node->role = roles[f];
		node->calls = calls[f];
		node->self_ns = timed[f].calls ? node->self_ns / timed[f].calls : NAN;
		node->inclusive_ns = timed[f].calls ? node->inclusive_ns / timed[f].calls : NAN;
		node->off_ns = known(node->off_ns / timed[f].calls);
		node->bytes = known(node->bytes / timed[f].calls);
	}
	if (graph->nr_arcs) {
		merge_arcs(graph, timed);
		link_arcs(graph);
	}
	take_out_other_turns(graph, timed);
	for (int depth = 0; depth < SPIN_DEPTH; depth++)
		for (size_t f = 0; f < nr; f++)
			if (roles[f] == ROLE_SPIN || roles[f] == ROLE_BLOCK)
				graph->nodes[f].spin_share = spin_share(graph, &graph->nodes[f]);
	for (int depth = 0; depth < SPIN_DEPTH; depth++)
		for (size_t f = 0; f < nr; f++)
			graph->nodes[f].pause_share = pause_share(graph, &graph->nodes[f]);
	free(roles);
	free(probed);
	free(timed);
	free(calls);
}

void graph_clear(struct graph *graph)
{
	free(graph->nodes);
	free(graph->by_caller);
	free(graph->by_callee);
}

const struct arc *graph_arc(const struct graph *graph, int caller, int callee)
{
	struct arc key = { .caller = caller, .callee = callee };

	if (caller < 0 || callee < 0 || !graph->nodes[caller].nr_out)
		return NULL;
	return bsearch(&key, graph->nodes[caller].out, graph->nodes[caller].nr_out, sizeof(key),
		       by_caller);
}

double graph_inclusive_ns(const struct graph *graph, const struct run *run, uint32_t function)
{
	const struct sample *s = totals_sample(&run->totals, function);
	const struct node *node = &graph->nodes[function];

	if (!s || !(s->weight > 0))
		return node->inclusive_ns;
	return s->inclusive[Q_CPU_NS].sum / s->weight * (1 - node->others_share);
}

static double edge_charge_ns(const struct graph *graph, const struct edge *edge,
			     enum charge charge)
{
	const struct node *callee = &graph->nodes[edge->callee];
	const struct arc *arc = callee->pause_share ? graph_arc(graph, edge->caller, edge->callee) : NULL;
	double off_ns = known(edge->sleep_ns) + known(edge->wait_ns);

	if (arc && arc->chosen && (callee->role == ROLE_WORK || callee->role == ROLE_AWAIT))
		return charge == CHARGE_PAUSE ? off_ns * callee->pause_share : 0;
	switch (callee->role) {
	case ROLE_DELAY:
		return charge == CHARGE_CPU ? known(edge->cpu_ns) : 0;
	case ROLE_PAUSE:
		return charge == CHARGE_PAUSE ? off_ns : 0;
	case ROLE_AWAIT:
	case ROLE_SPIN:
	case ROLE_BLOCK:
		return charge == CHARGE_WAIT ? off_ns + known(edge->cpu_ns) * callee->spin_share : 0;
	default:
		return 0;
	}
}

double graph_charge_ns(const struct graph *graph, const struct run *run, uint32_t function,
		       enum charge charge)
{
	const struct sample *s = totals_sample(&run->totals, function);
	enum role role = graph->nodes[function].role;
	const struct edge *edges;
	double sum = 0;
	size_t nr;

	if (!s || !(s->weight > 0) || role == ROLE_DELAY || role == ROLE_SPIN ||
	    (charge == CHARGE_CPU ? holds_other_turns(graph, run, s->self[Q_CPU_NS], s->weight) :
				    role != ROLE_WORK))
		return NAN;
	/* Its waits were timed, but not in this run. */
	if (charge != CHARGE_CPU && graph->nodes[function].waits_known && !saw_waits(s))
		return NAN;
	if (charge == CHARGE_CPU)
		sum = s->self[Q_CPU_NS].sum;
	else if (charge == CHARGE_WAIT)
		sum = known(s->self[Q_SLEEP_NS].sum) + known(s->self[Q_WAIT_NS].sum);
	edges = totals_edges(&run->totals, function, &nr);
	for (size_t k = 0; k < nr; k++)
		sum += edge_charge_ns(graph, &edges[k], charge);
	return sum / s->weight;
}
