// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/runs/api.h"
#include "analysis/verdict/sample_size.h"
#include "math/api.h"

#define MAX_ADVISED_RUNS 10000
#define MIN_ADVISED_BOOTS 4
#define MAX_ADVISED_BOOTS 400
/* Runs to start with, where there are too few to tell the noise. */
#define FIRST_RUNS 10
/* The normal quantile for a chance of 80% that the advice suffices. */
#define Z_POWER 0.8416
#define Z_ONE_SIDED_95 1.6448
/* What a boot costs besides its runs, in those. */
#define BOOT_PRICE 1.5

/* The interval has to shrink until it stays within @distance of the estimate. */
struct goal {
	struct error_part runs;
	struct error_part boots;
	double distance;
	double tail;
};

static double margin(const struct goal *goal, struct error_part part)
{
	return part.se ? t_quantile(1 - goal->tail, part.df) * part.se : 0;
}

static bool meets(const struct goal *goal, struct error_part runs, struct error_part boots)
{
	double se = hypot(runs.se, boots.se);

	/* Student's quantile is slow to find, and never below the normal one. */
	if ((Z_ONE_SIDED_95 + Z_POWER) * se > goal->distance)
		return false;
	return hypot(margin(goal, runs), margin(goal, boots)) + Z_POWER * se <= goal->distance;
}

static struct goal set_goal(const struct decision *r)
{
	double threshold = log1p(r->tolerance.threshold_pct / 100), change = fabs(r->change.value);
	struct goal goal = {
		.runs = r->change.own, .boots = r->change.added,
		.distance = change, .tail = r->tolerance.false_alarms,
	};

	if (change >= threshold)
		return goal;
	/* A vague estimate is near the threshold by chance, and will move. */
	goal.distance = fmax(threshold / 2, threshold - change);
	goal.tail = r->tolerance.false_passes;
	if (meets(&goal, goal.runs, goal.boots))
		goal.distance = threshold - change;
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

/* How many each side should have, or 0 if no number will do. */
static size_t runs_for(const struct goal *goal, const size_t runs[NR_SIDES])
{
	for (size_t n = first_runs(runs); n <= MAX_ADVISED_RUNS; n = next_size(n)) {
		double shrink = shrinkage(runs, n);

		if (meets(goal, (struct error_part){ goal->runs.se * sqrt(shrink), goal->runs.df / shrink },
			  goal->boots))
			return n;
	}
	return 0;
}

/* Set @more, and return its sum; or 0 if no number will do. */
static size_t boots_for(const struct goal *goal, const struct design *d, size_t more[NR_SIDES])
{
	double now = 1 / (double)d->boots[BASE] + 1 / (double)d->boots[NEW];
	bool unseen = d->boots[BASE] + d->boots[NEW] == 2;
	/* One boot a side is given a wide berth, but the next ones are likely to be typical. */
	double boot_sd = unseen ? TYPICAL_BOOT_SD : goal->boots.se / sqrt(now);
	size_t n[] = { d->boots[BASE], d->boots[NEW] };

	while (n[BASE] + n[NEW] < MAX_ADVISED_BOOTS) {
		double then;

		n[n[BASE] >= d->base_boots && n[NEW] <= n[BASE] ? NEW : BASE]++;
		then = 1 / (double)n[BASE] + 1 / (double)n[NEW];
		if (n[BASE] < d->base_boots || n[BASE] + n[NEW] < MIN_ADVISED_BOOTS ||
		    !meets(goal, (struct error_part){ goal->runs.se * sqrt(then / now),
						      goal->runs.df * now / then },
			   (struct error_part){ boot_sd * sqrt(then), boots_df(n[BASE] + n[NEW]) }))
			continue;
		more[BASE] = n[BASE] - d->boots[BASE];
		more[NEW] = n[NEW] - d->boots[NEW];
		return more[BASE] + more[NEW];
	}
	return 0;
}

/* Until stalls at the rates seen so far would be clear beyond chance. */
static size_t runs_for_stalls(const struct stalls *s)
{
	double rate[] = { (double)s->nr[BASE] / (double)s->runs[BASE],
			  (double)s->nr[NEW] / (double)s->runs[NEW] };

	for (size_t n = first_runs(s->runs); n <= MAX_ADVISED_RUNS; n = next_size(n)) {
		size_t a = n > s->runs[BASE] ? n : s->runs[BASE], b = n > s->runs[NEW] ? n : s->runs[NEW];

		if (fisher_tail((size_t)lround(rate[BASE] * (double)a), a,
				(size_t)lround(rate[NEW] * (double)b), b) < STALL_P / 4)
			return n;
	}
	return 0;
}

static struct sample_size more_runs(const size_t runs[NR_SIDES], size_t n)
{
	struct sample_size size = { .infeasible = !n };

	top_up(runs, n, size.runs);
	return size;
}

struct sample_size sample_size_estimate(const struct decision *r, const struct design *d)
{
	size_t all_boots = d->boots[BASE] + d->boots[NEW], more[NR_SIDES], nr_runs, nr_boots = 0;
	const size_t *runs = d->runs;
	struct sample_size by_boots = {};
	struct goal goal;
	double price;

	if (r->verdict != VERDICT_INCONCLUSIVE || r->doubt == DOUBT_NONE)
		return (struct sample_size){};
	if (r->doubt == DOUBT_STALLS)
		return more_runs(runs, runs_for_stalls(&r->stalls));
	if (r->doubt == DOUBT_RUNS || isnan(r->change.se))
		return more_runs(runs,
				 first_runs(runs) > FIRST_RUNS ? first_runs(runs) : FIRST_RUNS);

	goal = set_goal(r);
	nr_runs = runs_for(&goal, runs);
	if (!d->same_boot || goal.boots.se)
		nr_boots = boots_for(&goal, d, by_boots.boots);
	price = BOOT_PRICE * (double)(runs[BASE] + runs[NEW]) / (double)all_boots * (double)nr_boots;
	if (nr_boots && (!nr_runs || price < (double)top_up(runs, nr_runs, more)))
		return by_boots;
	return more_runs(runs, nr_runs);
}
