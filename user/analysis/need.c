// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/need.h"
#include "math/distribution.h"

#define MAX_RUNS 10000
#define MAX_BOOTS 200
/* Runs to start with, where there are too few to tell the noise. */
#define FIRST_RUNS 10
/* The normal quantile for a chance of 80% that the advice suffices. */
#define Z_POWER 0.8416
#define Z_975 1.9599
/* What a boot costs besides its runs, in those. */
#define BOOT_PRICE 1.5

/* The interval of @e has to shrink until it stays within @distance of the estimate. */
struct goal {
	struct estimate e;
	double distance;
	double tail;
};

static bool meets(const struct goal *goal, double se, double df)
{
	/* Student's quantile is slow to find, and never below the normal one. */
	if ((Z_975 + Z_POWER) * se > goal->distance)
		return false;
	return (t_quantile(1 - goal->tail, df) + Z_POWER) * se <= goal->distance;
}

static struct goal set_goal(struct estimate e, double change, struct standard standard)
{
	double threshold = log1p(standard.threshold_pct / 100);
	struct goal goal = { e, fabs(change), standard.false_alarms };

	if (fabs(change) >= threshold)
		return goal;
	/* A vague estimate is near the threshold by chance, and will move. */
	goal = (struct goal){ e, fmax(threshold / 2, threshold - fabs(change)), 0.025 };
	if (meets(&goal, e.se, e.df))
		goal.distance = threshold - fabs(change);
	return goal;
}

/* How a variance changes if each side has at least @n where it now has @now. */
static double shrinkage(const size_t now[NR_SIDES], size_t n)
{
	double a = (double)now[BASE], b = (double)now[NEW];

	return (1 / fmax(a, (double)n) + 1 / fmax(b, (double)n)) / (1 / a + 1 / b);
}

/* Returns their sum. */
static size_t top_up(const size_t now[NR_SIDES], size_t n, size_t more[NR_SIDES])
{
	for (enum side side = BASE; side < NR_SIDES; side++)
		more[side] = n > now[side] ? n - now[side] : 0;
	return more[BASE] + more[NEW];
}

static size_t next_size(size_t n)
{
	return n + 1 + n / 16;
}

/* The least worth asking for. */
static size_t first_runs(const size_t runs[NR_SIDES])
{
	size_t fewest = runs[BASE] < runs[NEW] ? runs[BASE] : runs[NEW];

	return fewest + 1 + fewest / 4;
}

/* These return how many each side should have, or 0 if no number will do. */
static size_t runs_for(const struct goal *goal, const size_t runs[NR_SIDES], bool boots_known)
{
	const struct estimate *e = &goal->e;
	double own = fmin(e->own_se, e->se), drift = e->se * e->se - own * own;

	for (size_t n = first_runs(runs); n <= MAX_RUNS; n = next_size(n)) {
		double shrink = shrinkage(runs, n);

		if (meets(goal, sqrt(drift + own * own * shrink), e->df / (boots_known ? 1 : shrink)))
			return n;
	}
	return 0;
}

static size_t boots_for(const struct goal *goal, const size_t boots[NR_SIDES])
{
	size_t more[NR_SIDES];

	for (size_t n = 2; n <= MAX_BOOTS; n++) {
		size_t added = top_up(boots, n, more);

		if (added && meets(goal, goal->e.se * sqrt(shrinkage(boots, n)),
				   (double)(boots[BASE] + boots[NEW] + added - 2)))
			return n;
	}
	return 0;
}

/* Until stalls at the rates seen so far would be clear beyond chance. */
static size_t runs_for_stalls(const struct stalls *s)
{
	double rate[] = { (double)s->nr[BASE] / (double)s->runs[BASE],
			  (double)s->nr[NEW] / (double)s->runs[NEW] };

	for (size_t n = first_runs(s->runs); n <= MAX_RUNS; n = next_size(n)) {
		size_t a = n > s->runs[BASE] ? n : s->runs[BASE], b = n > s->runs[NEW] ? n : s->runs[NEW];

		if (fisher_tail((size_t)lround(rate[BASE] * (double)a), a,
				(size_t)lround(rate[NEW] * (double)b), b) < STALL_P / 4)
			return n;
	}
	return 0;
}

static struct need need_runs(const size_t runs[NR_SIDES], size_t n)
{
	struct need need = { .hopeless = !n };

	top_up(runs, n, need.runs);
	return need;
}

struct need need_estimate(const struct ruling *r, const struct split *split,
			  const size_t runs[NR_SIDES], const size_t boots[NR_SIDES])
{
	size_t all_boots = boots[BASE] + boots[NEW], nr_runs, nr_boots;
	struct estimate e = r->doubt == DOUBT_TOTAL ? split->overall : r->change;
	struct need by_boots = {};
	struct goal goal;

	if (r->verdict != VERDICT_INCONCLUSIVE || r->doubt == DOUBT_NONE)
		return (struct need){};
	if (r->doubt == DOUBT_STALLS)
		return need_runs(runs, runs_for_stalls(&r->stalls));
	if (isnan(e.se))
		return need_runs(runs, first_runs(runs) > FIRST_RUNS ? first_runs(runs) : FIRST_RUNS);

	goal = set_goal(e, r->change.value, r->standard);
	nr_runs = runs_for(&goal, runs, all_boots > 2);
	nr_boots = all_boots > 2 ? boots_for(&goal, boots) : 0;
	if (nr_boots) {
		double price = BOOT_PRICE * (double)(runs[BASE] + runs[NEW]) / (double)all_boots *
			       (double)top_up(boots, nr_boots, by_boots.boots);
		size_t more[NR_SIDES];

		if (!nr_runs || price < (double)top_up(runs, nr_runs, more))
			return by_boots;
	}
	return need_runs(runs, nr_runs);
}
