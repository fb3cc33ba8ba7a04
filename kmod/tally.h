/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What one CPU has sampled. A probe cannot allocate, and most functions never
 * run, so the totals are carved from a fixed arena of cells as they are needed.
 * Only that CPU writes, with interrupts off; any CPU may read, without an IPI.
 */
#ifndef FNCOST_TALLY_H
#define FNCOST_TALLY_H

#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/seqlock.h>
#include <linux/types.h>

#include "../uapi/fncost.h"
#include "pace.h"

#define FNCOST_NR_TIMES		FNCOST_QUANTITY_EVENT
#define FNCOST_NR_QUANTITIES	(FNCOST_NR_TIMES + FNCOST_MAX_EVENTS)
#define FNCOST_NR_BUCKETS	(FNCOST_OCTAVES * FNCOST_OCTAVE_BUCKETS)

/* Squares of nanoseconds pass 64 bits at 4.3 s. Cells are named by u16, 0 for none. */
struct fncost_sums {
	__int128 inclusive;
	__int128 inclusive_sq;
	__int128 self;
	__int128 self_sq;
};

struct fncost_callee {
	__int128 ns[FNCOST_NR_TIMES];
	u64 calls;
	u32 site;
	u16 next;
};

union fncost_cell {
	struct fncost_sums sums;
	struct fncost_callee callee;
	u64 octave[FNCOST_OCTAVE_BUCKETS];
};

struct fncost_function {
	struct fncost_pace pace;
	seqcount_t seq;
	u64 samples;
	u64 weight;
	u64 weight_sq;
	u64 missed;		/* the weight of the samples that were drawn but not taken */
	u64 bytes;
	u16 callees;
	u16 sums[FNCOST_NR_QUANTITIES];
	u16 octaves[FNCOST_OCTAVES];
};

struct fncost_tally {
	u16 *functions;		/* by site */
	union fncost_cell *cells;
	u32 nr_functions;
	u32 used;
	u32 capacity;
};

/* One measured call. */
struct fncost_cost {
	u32 weight;
	u32 bytes;
	unsigned int nr_quantities;
	s64 latency_ns;
	s64 inclusive[FNCOST_NR_QUANTITIES];
	s64 self[FNCOST_NR_QUANTITIES];
};

/* A function's totals, as a reader adds them up. */
struct fncost_summary {
	u64 samples;
	u64 weight;
	u64 weight_sq;
	u64 missed;
	u64 bytes;
	u64 octaves_used;	/* a bitmap: the other buckets are not valid */
	struct fncost_sums sums[FNCOST_NR_QUANTITIES];
	u64 buckets[FNCOST_OCTAVES][FNCOST_OCTAVE_BUCKETS];
};

/* Octave 0 holds 0 to 7 ns, and octave n splits 2^(n+2) to 2^(n+3) in eight. */
static inline unsigned int fncost_bucket_of(s64 ns)
{
	unsigned int shift;

	if (ns < FNCOST_OCTAVE_BUCKETS)
		return max_t(s64, ns, 0);
	shift = ilog2(ns) - ilog2(FNCOST_OCTAVE_BUCKETS);
	return min_t(u64, shift * FNCOST_OCTAVE_BUCKETS + (ns >> shift), FNCOST_NR_BUCKETS - 1);
}

size_t fncost_tally_bytes(u32 nr_sites);
int fncost_tally_init(struct fncost_tally *tally, u32 nr_sites, int node);
void fncost_tally_free(struct fncost_tally *tally);

/* These fail, and change no total, when the arena is full. */
struct fncost_function *fncost_tally_get(struct fncost_tally *tally, u32 site);
bool fncost_tally_add_sample(struct fncost_tally *tally, u32 site, const struct fncost_cost *cost);
void fncost_tally_add_missed(struct fncost_tally *tally, u32 site, u32 weight);
bool fncost_tally_add_edge(struct fncost_tally *tally, u32 caller, u32 callee, u32 weight,
			   const s64 *ns);

static inline struct fncost_function *fncost_tally_find(const struct fncost_tally *tally, u32 site)
{
	const u16 *functions = READ_ONCE(tally->functions);
	/* Pairs with the release in fncost_tally_get(). */
	u16 cell = functions ? smp_load_acquire(&functions[site]) : 0;

	return cell ? (struct fncost_function *)&tally->cells[cell] : NULL;
}

/* True if the arena filled before the function got a place in it. */
bool fncost_tally_lacks_room(const struct fncost_tally *tally, u32 site);
/* Returns false if the function has no samples here, taken or missed. */
bool fncost_tally_read(const struct fncost_tally *tally, u32 site, struct fncost_summary *out);
void fncost_summary_add(struct fncost_summary *total, const struct fncost_summary *part);
/* A function's callees are a list, which only grows at its head. */
u16 fncost_tally_first_callee(const struct fncost_tally *tally, u32 site);
void fncost_tally_read_callee(const struct fncost_tally *tally, u32 site, u16 cell,
			      struct fncost_callee *out);

#endif
