/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which calls of a function to sample. Gaps are random, since a fixed one
 * aliases with loops. Their mean follows the call rate, so that a rare function
 * is measured every time and a hot one cheaply.
 */
#ifndef FNCOST_PACE_H
#define FNCOST_PACE_H

#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/sched/clock.h>
#include <linux/time64.h>

/* A function earns timed calls as time passes, and can save up this many. */
#define FNCOST_PACE_SAVINGS	16
/* Timed callees are charged too, but lightly, or a large function would go unsampled. */
#define FNCOST_PACE_CALLEES	32
#define FNCOST_PACE_MAX_GAP	256U
/* The samples of up to this many functions take one part in FNCOST_PACE_SHARE of the time. */
#define FNCOST_PACE_FEW		24U
#define FNCOST_PACE_SHARE	100

struct fncost_pace {
	u64 due;		/* the number of the next call to sample */
	s64 paid_ns;		/* its earnings are spent up to this time */
	u32 gap;		/* the mean from which @due was drawn; 0 at first */
	u32 open;		/* its samples that are open on this CPU */
};

/* Marsaglia's xorshift64. */
static inline u32 fncost_random(u64 *state)
{
	u64 x = *state;

	x ^= x << 13;
	x ^= x >> 7;
	x ^= x << 17;
	*state = x;
	return x >> 32;
}

/*
 * How long it takes to earn a timed call. The @nr_functions that have run on a
 * CPU share one in 4 us: else their samples would stretch the run, and so earn more.
 * Where a sample is dear, as with a slow PMU, it takes longer.
 */
static inline s64 fncost_pace_price(u32 nr_functions, u32 sample_ns)
{
	return max_t(s64, max(nr_functions, 125U) * 4 * NSEC_PER_USEC,
		     (s64)min(nr_functions, FNCOST_PACE_FEW) * sample_ns * FNCOST_PACE_SHARE);
}

static inline void fncost_pace_spend(struct fncost_pace *pace, u64 callees, s64 price_ns)
{
	pace->paid_ns += callees * price_ns / FNCOST_PACE_CALLEES;
}

static inline u32 fncost_pace_adapt(struct fncost_pace *pace, u32 gap, s64 price_ns)
{
	s64 now = sched_clock(), limit = FNCOST_PACE_SAVINGS * price_ns;
	s64 saved = now - pace->paid_ns;

	if (saved < 0) {
		pace->paid_ns = now - limit / 2;
		gap = min(2 * gap, FNCOST_PACE_MAX_GAP);
	} else if (saved > limit) {
		pace->paid_ns = now - limit;
		gap = max(gap >> min(1 + ilog2(saved / limit), 31), 1U);
	}
	pace->paid_ns += price_ns;
	return gap;
}

/*
 * Call number @calls is due: draw the next, with a mean gap of @every if that
 * is not 0. Returns the number of calls that this one stands for.
 */
static inline u32 fncost_pace_draw(struct fncost_pace *pace, u64 calls, u32 every, s64 price_ns,
				   u64 *random)
{
	u32 weight = pace->gap ?: 1;

	/* A gap only shrinks at its end, so it must not get far ahead of the calls. */
	pace->gap = every ?: min_t(u64, fncost_pace_adapt(pace, weight, price_ns), 1 + calls / 16);
	pace->due = calls + 1 + ((u64)fncost_random(random) * (2 * pace->gap - 1) >> 32);
	return weight;
}

#endif
