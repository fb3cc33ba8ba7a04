// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "analysis/flame.h"
#include "analysis/stacks.h"
#include "util/alloc.h"

/* For each function of the recording, its row or NULL; for free(). */
static const struct profile_row **index_rows(const struct profile *profile)
{
	const struct profile_row **rows = xcalloc(profile->rec->nr_functions + 1, sizeof(void *));

	for (size_t i = 0; i < profile->all.nr; i++)
		rows[profile->all.rows[i].function - profile->rec->functions] =
			&profile->all.rows[i];
	return rows;
}

/* Half the 95% interval of a row's self time. An error that is not known counts as none. */
static double self_error_ns(const struct profile_row *row)
{
	struct profile_mean cost = row->costs[Q_CPU_NS].self;

	return hypot(fmax(cost.error * row->calls.value, 0),
		     fmax(row->calls.error * cost.value, 0));
}

static void set_change(struct flame_frame *frame, const struct profile_row *row,
		       const struct profile_row *base)
{
	double rise_ns;

	frame->base_self_ns = base ? base->self_total_ns : 0;
	rise_ns = frame->self_ns - frame->base_self_ns;
	if (fabs(rise_ns) <= hypot(self_error_ns(row), base ? self_error_ns(base) : 0))
		frame->change_pct = 0;
	else
		frame->change_pct = 100 * rise_ns / (base ? fmax(base->total_ns, 0) : 0);
}

static bool was_probed(const struct profile *profile, int function)
{
	const struct recording *rec = profile->rec;

	for (size_t i = 0; function >= 0 && i < rec->nr_runs; i++)
		if (rec->runs[i].phase == profile->phase && run_probed(rec, &rec->runs[i],
								       function))
			return true;
	return function < 0 && rec->all_functions;
}

static void describe(struct flame *flame, const struct profile *profile, const struct profile *base)
{
	const struct profile_row **rows = index_rows(profile);
	const struct profile_row **base_rows = base ? index_rows(base) : NULL;

	for (size_t i = 0; i < flame->nr; i++) {
		struct flame_frame *frame = &flame->frames[i];
		ptrdiff_t f = frame->function ? frame->function - profile->rec->functions : -1;
		int match;

		if (f < 0 || !rows[f])
			continue;
		frame->self_ns = rows[f]->self_total_ns;
		match = base ? recording_match_function(base->rec, profile->rec, f) : -1;
		if (base && was_probed(base, match))
			set_change(frame, rows[f], match < 0 ? NULL : base_rows[match]);
	}
	free(base_rows);
	free(rows);
}

struct flame flame_build(const struct profile *profile, const struct profile *base)
{
	struct flame flame = {};
	struct stacks stacks;
	double *used_ns;

	if (!profile->sampled || (base && !base->sampled))
		return flame;
	stacks = stacks_build(profile);
	flame.nr = stacks.nr;
	flame.frames = xcalloc(stacks.nr + 1, sizeof(*flame.frames));
	used_ns = xcalloc(stacks.nr + 1, sizeof(*used_ns));
	for (size_t i = stacks.nr; i--;) {
		const struct stack_frame *from = &stacks.frames[i];

		flame.frames[i] = (struct flame_frame){
			.function = from->function,
			.total_ns = flame.frames[i].total_ns + from->self_ns,
			.self_ns = NAN, .base_self_ns = NAN, .change_pct = NAN,
		};
		if (from->parent >= 0)
			flame.frames[from->parent].total_ns += flame.frames[i].total_ns;
	}
	for (size_t i = 0; i < stacks.nr; i++) {
		struct flame_frame *frame = &flame.frames[i];
		int parent = stacks.frames[i].parent;
		double *next_ns = parent < 0 ? &flame.total_ns : &used_ns[parent];

		frame->depth = parent < 0 ? 0 : flame.frames[parent].depth + 1;
		frame->start_ns = *next_ns;
		used_ns[i] = *next_ns;
		*next_ns += frame->total_ns;
	}
	describe(&flame, profile, base);
	free(used_ns);
	free(stacks.frames);
	return flame;
}

struct flame flame_compare(const struct recording *base, const struct recording *new)
{
	struct profile before, after;
	struct flame flame;

	profile_build(&before, base, false);
	profile_build(&after, new, false);
	flame = flame_build(&after, &before);
	profile_clear(&after);
	profile_clear(&before);
	return flame;
}
