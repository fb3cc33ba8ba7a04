// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/repriced.h"
#include "analysis/profile/graph.h"
#include "util/alloc.h"

static void reprice(struct run *run, const struct graph *graph)
{
	const struct count *counts = run->totals.counts;
	double ns = 0;

	for (const struct count *c = counts; c < counts + run->totals.nr_counts; c++)
		if (!(graph->rec->functions[c->function].flags & FUNCTION_TIME_DRIVEN))
			ns += c->calls * fmax(0, graph->nodes[c->function].self_ns);
	if (ns <= 0)
		return;
	run->time_s = 1e-9 * ns;
	run->cpu_s = run->time_s;
	run->probe_s = 0;
}

struct recording repriced_view(const struct recording *rec)
{
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	struct recording view = *rec;
	struct graph graph;

	graph_init(&graph, &survey);
	view.runs = xcalloc(rec->nr_runs, sizeof(*view.runs));
	for (size_t i = 0; i < rec->nr_runs; i++) {
		view.runs[i] = rec->runs[i];
		if (view.runs[i].phase == PHASE_SURVEY)
			reprice(&view.runs[i], &graph);
	}
	graph_clear(&graph);
	runs_clear(&survey);
	return view;
}

void repriced_clear(struct recording *view)
{
	free(view->runs);
}
