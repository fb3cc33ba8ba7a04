// SPDX-License-Identifier: GPL-2.0
/* Timed calls see neither entry code nor user space. The profile runs see both. */
#include <math.h>
#include <stdlib.h>

#include "analysis/blame/parts.h"
#include "math/api.h"

#define MIN_RUNS 2
/* Two tests, at 1% together. */
#define CLEAR_P 0.005
/* This will do for a place that accounts for what is left of a clear change in the total. */
#define AGREEING_P 0.05
#define MIN_PCT 0.5
/* Between boots, as a part of the figure itself. */
#define BIAS 0.02

/* The CPU time of the model runs, as long as it would be with no probes, for equal work. */
struct level {
	struct run_table sides;
	double scale[NR_SIDES];		/* from a run's net seconds to such nanoseconds */
	double base_ns;
	struct estimate change_ns;
};

static void level_init(struct level *level, const struct recording *base, const struct recording *new,
		       struct timed_findings timed)
{
	struct run_table *sides = &level->sides;
	double *y, base_s;

	run_table_init_phase(sides, base, new, PHASE_MODEL);
	base_s = runs_net_cpu_s(&sides->runs[BASE]);
	/* In a set time the survey does less, and the causes are for the work of one of its runs. */
	level->base_ns = timed.work_varies ? timed.cpu_ns :
					     1e9 * base_s * runs_bare_share(&sides->runs[BASE]);
	level->scale[BASE] = level->base_ns / base_s;
	level->scale[NEW] = level->scale[BASE] / (timed.work_varies ? exp(work_log_ratio(sides)) : 1);
	y = vector_create(sides->nr);
	for (size_t i = 0; i < sides->nr; i++)
		y[i] = level->scale[run_table_side(sides, i)] * run_net_cpu_s(run_table_run(sides, i));
	level->change_ns = run_table_shift(sides, y);
	free(y);
}

/* Of the model runs that have the parameters of @run. */
static double level_ns(const struct level *level, enum side side, const struct run *run)
{
	struct runs like = runs_like(&level->sides.runs[side], run);
	double ns = level->scale[side] * runs_net_cpu_s(&like);

	runs_clear(&like);
	return ns;
}

/*
 * The binomial part of the error is known. Few runs tell little about the rest, so it takes other
 * evidence to trust that there is no more than they show.
 */
struct place_change {
	struct estimate alone;
	struct estimate trusted;
};

/* Only shares are taken from the profile runs, whose times include the sampling. */
static struct place_change change_in(const struct run_table *sides, const struct level *level,
				     const char *place, double moved)
{
	bool luck = !boots_are_alike(sides->runs[BASE].rec, sides->runs[NEW].rec);
	double *y = vector_create(sides->nr), part_ns = 0, whole_ns = 0, nr = 0, variance = 0;
	double scale, error;
	struct estimate e;

	for (size_t i = 0; i < sides->nr; i++) {
		const struct run *run = run_table_run(sides, i);
		enum side side = run_table_side(sides, i);
		double ns = level_ns(level, side, run);

		y[i] = ns * places_share(run_table_rec(sides, i), run, place);
		if (isnan(y[i]))
			continue;
		variance += y[i] * (ns - y[i]) / places_samples(run) / pow((double)sides->runs[side].nr, 2);
		if (side == BASE) {
			part_ns += y[i];
			whole_ns += ns;
			nr++;
		}
	}
	/* The profile runs may have had only some of a sweep's parameters. */
	scale = level->base_ns * nr / whole_ns;
	e = estimate_move(estimate_scale(run_table_shift(sides, y), scale), -moved);
	error = part_ns / whole_ns * hypot(luck * BIAS * level->base_ns, level->change_ns.se);
	free(y);
	return (struct place_change){
		estimate_with_error(estimate_t(e.value, fmax(e.se, scale * sqrt(variance)), e.df), error),
		estimate_with_error(estimate_with_known_part(e, scale * sqrt(variance)), error),
	};
}

/* The function below @place whose share rose most on the side that has @more. */
static const char *most_changed(const struct run_table *sides, const char *place, enum side more)
{
	const char *found = place;
	struct places high, low;
	struct names lows = {};
	double best = 0;

	places_find(&high, sides->runs[more].rec, place);
	places_find(&low, sides->runs[!more].rec, place);
	for (size_t k = 0; k < low.nr; k++)
		names_add(&lows, low.items[k].name);
	for (const struct place_share *p = high.items; p < high.items + high.nr; p++) {
		int at = names_find(&lows, p->name);
		double rise = p->share_pct - (at < 0 ? 0 : low.items[at].share_pct);

		if (rise > best) {
			best = rise;
			found = p->name;
		}
	}
	names_clear(&lows);
	places_clear(&low);
	places_clear(&high);
	return found;
}

/* Whether @left, of a total that clearly changed, is what @change shows, within a factor of 2. */
static bool agrees(struct estimate change, struct estimate whole, struct estimate left)
{
	return change.p < AGREEING_P && whole.p < CLEAR_P && whole.value * change.value > 0 &&
	       left.p < CLEAR_P && fabs(log2(left.value / change.value)) <= 1;
}

static void test_place(struct causes *causes, const struct run_table *sides, enum cause_kind kind,
		       struct estimate change, bool agreeing, double run_ns)
{
	const char *place = kind == CAUSE_ENTRY ? FRAME_ENTRY : FRAME_USER;

	causes->all_ns[0] += change.p < AGREEING_P ? change.value : 0;
	if ((change.p < CLEAR_P || agreeing) && 100 * fabs(change.value) >= MIN_PCT * run_ns)
		*array_push(causes->items, causes->nr) = (struct cause){
			.function = most_changed(sides, place, change.value > 0 ? NEW : BASE),
			.kind = kind,
			.change_ns = change,
			.run_pct = 100 * change.value / run_ns,
			.calls = { NAN, NAN },
			.ns_per_call = { NAN, NAN },
		};
}

static void test_places(struct cpu_parts *parts, struct causes *causes, const struct run_table *sides,
			const struct level *level, double moved)
{
	struct place_change entry = change_in(sides, level, FRAME_ENTRY, moved);
	struct place_change user = change_in(sides, level, FRAME_USER, 0);
	struct estimate left = estimate_move(parts->whole, -parts->functions);
	bool in_entry = agrees(entry.trusted, parts->whole, left);
	bool in_user = agrees(user.trusted, parts->whole, left);

	/* The larger has the first claim. */
	if (in_entry && in_user && fabs(entry.trusted.value) > fabs(user.trusted.value))
		in_user = agrees(user.trusted, parts->whole, estimate_move(left, -entry.trusted.value));
	else if (in_entry && in_user)
		in_entry = agrees(entry.trusted, parts->whole, estimate_move(left, -user.trusted.value));
	parts->entry = in_entry ? entry.trusted : entry.alone;
	parts->user = in_user ? user.trusted : user.alone;
	test_place(causes, sides, CAUSE_ENTRY, parts->entry, in_entry, level->base_ns);
	test_place(causes, sides, CAUSE_USER, parts->user, in_user, level->base_ns);
}

static double known(double value)
{
	return isnan(value) ? 0 : value;
}

void cpu_parts_find(struct cpu_parts *parts, struct causes *causes, const struct recording *base,
		    const struct recording *new, struct timed_findings timed)
{
	struct run_table sides;
	struct level level;

	level_init(&level, base, new, timed);
	*parts = (struct cpu_parts){
		.whole = level.change_ns,
		.functions = timed.sought ? 0 : NAN,
		.entry = estimate_point(NAN),
		.user = estimate_point(NAN),
	};
	for (size_t i = 0; i < causes->nr; i++)
		if (causes->items[i].kind != CAUSE_WAITING)
			parts->functions += causes->items[i].change_ns.value;

	run_table_init(&sides, places_runs(base), places_runs(new));
	if (run_table_fewest(&sides) >= MIN_RUNS && places_agree(base, new))
		test_places(parts, causes, &sides, &level, timed.moved_to_entry_ns);
	run_table_clear(&sides);
	run_table_clear(&level.sides);
	parts->unexplained = parts->whole.value - known(parts->functions) - known(parts->entry.value) -
			     known(parts->user.value);
}
