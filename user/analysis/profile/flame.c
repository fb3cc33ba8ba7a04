// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "analysis/profile/apportion.h"
#include "analysis/profile/flame.h"
#include "analysis/profile/stacks.h"
#include "math/api.h"
#include "util/api.h"

/* Between boots: the sd of a self time as a part of it, and that of the probes' price for a call. */
#define DRIFT 0.05
#define DRIFT_NS 3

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

static struct profile_mean self_total(const struct profile_row *row)
{
	return row ? (struct profile_mean){ row->self_total_ns, self_error_ns(row) } :
		     (struct profile_mean){};
}

/* A time from the stacks has one figure a run. */
static double change_p(const struct profile_row *row, const struct profile_row *base,
		       size_t nr_runs, double run_ns)
{
	const struct profile_row *fewer = base && base->samples < row->samples ? base : row;
	double drift = hypot(DRIFT * self_total(base).value, DRIFT_NS * row->calls.value);

	return mean_change_p(self_total(base), self_total(row),
			     fewer->samples ? drift : hypot(drift, UNTIMED_ERROR * run_ns),
			     (double)(fewer->samples ?: nr_runs) - 1);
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

/* For each function, its row in @base: NULL if it did not run. Its @p is NAN if that is unknown. */
static const struct profile_row **test_functions(const struct profile *profile,
						 const struct profile *base, double run_ns,
						 double *p)
{
	const struct profile_row **rows = index_rows(profile), **base_rows = index_rows(base);

	for (uint32_t f = 0; f < profile->rec->nr_functions; f++) {
		int match = rows[f] ? recording_match_function(base->rec, profile->rec, f) : -1;
		const struct profile_row *old = match < 0 ? NULL : base_rows[match];

		p[f] = rows[f] && was_probed(base, match) ?
		       fmin(1, change_p(rows[f], old, profile->nr_runs, run_ns)) : NAN;
		rows[f] = old;
	}
	free(base_rows);
	return rows;
}

static void describe_changes(struct flame *flame, const struct profile *profile,
			     const struct profile *base)
{
	double *p = vector_create(profile->rec->nr_functions), cutoff;
	const struct profile_row **olds = test_functions(profile, base, flame->total_ns, p);

	cutoff = fdr_cutoff(p, profile->rec->nr_functions, MEAN_CHANGE_FDR);
	for (struct flame_frame *frame = flame->frames; frame < flame->frames + flame->nr; frame++) {
		ptrdiff_t f = frame->function ? frame->function - profile->rec->functions : -1;

		if (f < 0 || isnan(p[f]))
			continue;
		frame->base_self_ns = self_total(olds[f]).value;
		frame->change_pct = p[f] > cutoff ? 0 : 100 * (frame->self_ns - frame->base_self_ns) /
							(olds[f] ? fmax(olds[f]->total_ns, 0) : 0);
	}
	free(olds);
	free(p);
}

static void describe(struct flame *flame, const struct profile *profile)
{
	const struct profile_row **rows = index_rows(profile);

	for (struct flame_frame *frame = flame->frames; frame < flame->frames + flame->nr; frame++) {
		ptrdiff_t f = frame->function ? frame->function - profile->rec->functions : -1;

		if (f >= 0 && rows[f])
			frame->self_ns = rows[f]->self_total_ns;
	}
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
	describe(&flame, profile);
	if (base)
		describe_changes(&flame, profile, base);
	free(used_ns);
	free(stacks.frames);
	return flame;
}

struct flame flame_compare(const struct recording *base, const struct recording *new)
{
	struct profile before, after;
	struct flame flame;

	profile_build_beside(&before, base, new, true);
	profile_build_beside(&after, new, base, false);
	flame = flame_build(&after, &before);
	profile_clear(&after);
	profile_clear(&before);
	return flame;
}
