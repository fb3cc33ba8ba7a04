// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "analysis/blame/blame.h"
#include "analysis/blame/suspects.h"

#define MAX_SUSPECTS 5
/* Deeper than any chain of locking functions. */
#define MAX_DEPTH 6

struct picker {
	const struct recording *base;
	struct graph graph;
	struct strlist *names;
};

static void add_name(struct picker *p, uint32_t function)
{
	const struct recording *rec = p->graph.rec;
	int match = recording_match_function(p->base, rec, function);
	const char *name = match < 0 ? rec->functions[function].name : p->base->functions[match].name;

	if (strlist_find(p->names, name) < 0)
		strlist_add(p->names, name);
}

/* Spinning is told from work only if the way down to it is probed. */
static void add_callees(struct picker *p, uint32_t function, int depth)
{
	const struct node *node = &p->graph.nodes[function];

	for (size_t k = 0; k < node->nr_out && depth < MAX_DEPTH; k++) {
		uint32_t callee = node->out[k].callee;
		bool spins = p->graph.nodes[callee].spin_share > 0;

		if (!depth || spins)
			add_name(p, callee);
		if (spins)
			add_callees(p, callee, depth + 1);
	}
}

/* Their price is their own time and that of their callees. */
static void add_changed_calls(struct picker *p, const struct cause *cause)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		for (size_t k = 0; k < cause->callees[side].nr; k++) {
			int callee = recording_find_function(p->graph.rec, cause->callees[side].items[k]);

			if (callee >= 0)
				add_callees(p, callee, 0);
		}
	}
}

static void pick_from(struct picker *p, const struct recording *rec, const struct causes *causes)
{
	struct runs runs = runs_with_costs(rec, NULL);

	graph_init(&p->graph, &runs);
	for (size_t i = 0; i < causes->nr && i < MAX_SUSPECTS; i++) {
		const struct cause *cause = &causes->items[i];
		const char *name = rec == p->base ? cause->base_function : cause->function;
		int function = name ? recording_find_function(rec, name) : -1;

		/* What this side lacks shows in the self time of its caller. */
		if (function < 0 && cause->path.nr > 1)
			function = recording_find_function(rec, cause->path.items[cause->path.nr - 2]);
		if (function < 0)
			continue;
		add_name(p, function);
		add_callees(p, function, 0);
		add_changed_calls(p, cause);
	}
	graph_clear(&p->graph);
	runs_clear(&runs);
}

/* Whether @other's model runs are clearly slower (1) or faster (-1). */
static int direction(const struct recording *base, const struct recording *other)
{
	struct estimate shift;
	struct run_table sides;
	double *times;

	run_table_init_phase(&sides, base, other, PHASE_MODEL);
	times = run_table_log_times(&sides);
	shift = run_table_shift(&sides, times);
	free(times);
	run_table_clear(&sides);
	return (shift.low > 0) - (shift.high < 0);
}

int suspects_pick(const struct recording *base, const struct recording *other,
		  struct strlist *names, struct error *err)
{
	struct picker picker = { .base = base, .names = names };
	struct blame blame;
	int ret = 0;

	blame_find(&blame, base, other, direction(base, other));
	if (blame.reason) {
		ret = error_set(err, -ENODATA, "%s and %s give no suspects. %s", base->path,
				other->path, blame.reason);
	} else {
		pick_from(&picker, base, &blame.causes);
		pick_from(&picker, other, &blame.causes);
	}
	if (!ret && !names->nr)
		ret = error_set(err, -ENODATA, "%s and %s differ in no function that can be timed",
				base->path, other->path);
	blame_clear(&blame);
	return ret;
}
