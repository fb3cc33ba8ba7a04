// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>
#include <linux/log2.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "tally.h"

/* With the counters of every function, this keeps a session under 4 MiB a CPU. */
#define MAX_CELLS	45000U
#define CELLS_PER_SITE	64U
#define FUNCTION_CELLS	DIV_ROUND_UP(sizeof(struct fncost_function), sizeof(union fncost_cell))
/* So that a year's weighted squares fit in 127 bits: about 4.9 hours a call. */
#define MAX_SQUARED	BIT_ULL(44)

static u32 capacity_for(u32 nr_sites)
{
	return min(MAX_CELLS, 256 + nr_sites * CELLS_PER_SITE);
}

size_t fncost_tally_bytes(u32 nr_sites)
{
	return capacity_for(nr_sites) * sizeof(union fncost_cell) + nr_sites * sizeof(u16);
}

int fncost_tally_init(struct fncost_tally *tally, u32 nr_sites, int node)
{
	u32 capacity = capacity_for(nr_sites);
	/* kvzalloc() would round this up to a power of two. */
	union fncost_cell *cells = vzalloc_node(capacity * sizeof(*cells), node);
	u16 *functions = kvzalloc_node(nr_sites * sizeof(u16), GFP_KERNEL, node);

	if (!cells || !functions) {
		kvfree(functions);
		vfree(cells);
		return -ENOMEM;
	}
	tally->capacity = capacity;
	tally->used = 1;
	tally->cells = cells;
	/* A dump may be under way. Pairs with the dependency in fncost_tally_find(). */
	smp_store_release(&tally->functions, functions);
	return 0;
}

void fncost_tally_free(struct fncost_tally *tally)
{
	kvfree(tally->functions);
	vfree(tally->cells);
}

/* The last sixteenth is kept for the functions that are here already. */
static bool is_full(const struct fncost_tally *tally)
{
	return READ_ONCE(tally->used) + FUNCTION_CELLS > tally->capacity - tally->capacity / 16;
}

bool fncost_tally_lacks_room(const struct fncost_tally *tally, u32 site)
{
	return READ_ONCE(tally->functions) && is_full(tally) && !fncost_tally_find(tally, site);
}

struct fncost_function *fncost_tally_get(struct fncost_tally *tally, u32 site)
{
	struct fncost_function *function = fncost_tally_find(tally, site);

	if (likely(function))
		return function;
	if (is_full(tally))
		return NULL;
	function = (struct fncost_function *)&tally->cells[tally->used];
	/* Pairs with fncost_tally_find(). Zeros are a valid start, for the raw seqcount too. */
	smp_store_release(&tally->functions[site], tally->used);
	tally->used += FUNCTION_CELLS;
	tally->nr_functions++;
	return function;
}

static bool ensure_cell(struct fncost_tally *tally, u16 *cell)
{
	if (likely(*cell))
		return true;
	if (tally->used == tally->capacity)
		return false;
	WRITE_ONCE(*cell, tally->used++);
	return true;
}

static void add_moments(__int128 *sum, __int128 *sum_sq, s64 value, u32 weight)
{
	u64 size = min_t(u64, abs(value), MAX_SQUARED);

	*sum += (__int128)value * weight;
	*sum_sq += (__int128)size * size * weight;
}

bool fncost_tally_add_sample(struct fncost_tally *tally, u32 site, const struct fncost_cost *cost)
{
	struct fncost_function *function = fncost_tally_get(tally, site);
	unsigned int bucket = fncost_bucket_of(cost->latency_ns);
	unsigned int octave = bucket / FNCOST_OCTAVE_BUCKETS;
	u32 weight = cost->weight;

	if (!function || !ensure_cell(tally, &function->octaves[octave]))
		return false;
	for (unsigned int q = 0; q < cost->nr_quantities; q++)
		if ((cost->inclusive[q] || cost->self[q]) &&
		    !ensure_cell(tally, &function->sums[q]))
			return false;

	raw_write_seqcount_begin(&function->seq);
	function->samples++;
	function->weight += weight;
	function->weight_sq += (u64)weight * weight;
	function->bytes += (u64)weight * cost->bytes;
	tally->cells[function->octaves[octave]].octave[bucket % FNCOST_OCTAVE_BUCKETS] += weight;
	for (unsigned int q = 0; q < cost->nr_quantities; q++) {
		struct fncost_sums *sums = &tally->cells[function->sums[q]].sums;

		if (!cost->inclusive[q] && !cost->self[q])
			continue;
		add_moments(&sums->inclusive, &sums->inclusive_sq, cost->inclusive[q], weight);
		add_moments(&sums->self, &sums->self_sq, cost->self[q], weight);
	}
	raw_write_seqcount_end(&function->seq);
	return true;
}

void fncost_tally_add_missed(struct fncost_tally *tally, u32 site, u32 weight)
{
	struct fncost_function *function = weight ? fncost_tally_get(tally, site) : NULL;

	if (!function)
		return;
	raw_write_seqcount_begin(&function->seq);
	function->missed += weight;
	raw_write_seqcount_end(&function->seq);
}

static struct fncost_callee *get_callee(struct fncost_tally *tally,
					struct fncost_function *function, u32 site)
{
	struct fncost_callee *callee;
	u16 cell;

	for (cell = function->callees; cell; cell = callee->next) {
		callee = &tally->cells[cell].callee;
		if (callee->site == site)
			return callee;
	}
	if (!ensure_cell(tally, &cell))
		return NULL;
	callee = &tally->cells[cell].callee;
	callee->site = site;
	callee->next = function->callees;
	/* Pairs with the acquire in fncost_tally_first_callee(). */
	smp_store_release(&function->callees, cell);
	return callee;
}

bool fncost_tally_add_edge(struct fncost_tally *tally, u32 caller, u32 callee, u32 weight,
			   const s64 *ns)
{
	struct fncost_function *function = fncost_tally_get(tally, caller);
	struct fncost_callee *edge = function ? get_callee(tally, function, callee) : NULL;

	if (!edge)
		return false;
	raw_write_seqcount_begin(&function->seq);
	edge->calls += weight;
	for (int q = 0; q < FNCOST_NR_TIMES; q++)
		edge->ns[q] += (__int128)ns[q] * weight;
	raw_write_seqcount_end(&function->seq);
	return true;
}

static void copy_function(const struct fncost_tally *tally, const struct fncost_function *function,
			  struct fncost_summary *out)
{
	out->samples = function->samples;
	out->weight = function->weight;
	out->weight_sq = function->weight_sq;
	out->missed = function->missed;
	out->bytes = function->bytes;
	/* Cell 0 is never written, so a quantity without a cell reads as zero. */
	for (int q = 0; q < FNCOST_NR_QUANTITIES; q++)
		out->sums[q] = tally->cells[READ_ONCE(function->sums[q])].sums;
	out->octaves_used = 0;
	for (int i = 0; i < FNCOST_OCTAVES; i++) {
		u16 cell = READ_ONCE(function->octaves[i]);

		if (!cell)
			continue;
		out->octaves_used |= BIT_ULL(i);
		memcpy(out->buckets[i], tally->cells[cell].octave, sizeof(out->buckets[i]));
	}
}

bool fncost_tally_read(const struct fncost_tally *tally, u32 site, struct fncost_summary *out)
{
	struct fncost_function *function = fncost_tally_find(tally, site);
	unsigned int seq;

	if (!function)
		return false;
	do {
		seq = raw_read_seqcount_begin(&function->seq);
		copy_function(tally, function, out);
	} while (read_seqcount_retry(&function->seq, seq));
	return out->samples || out->missed;
}

void fncost_summary_add(struct fncost_summary *total, const struct fncost_summary *part)
{
	total->samples += part->samples;
	total->weight += part->weight;
	total->weight_sq += part->weight_sq;
	total->missed += part->missed;
	total->bytes += part->bytes;
	for (int q = 0; q < FNCOST_NR_QUANTITIES; q++) {
		total->sums[q].inclusive += part->sums[q].inclusive;
		total->sums[q].inclusive_sq += part->sums[q].inclusive_sq;
		total->sums[q].self += part->sums[q].self;
		total->sums[q].self_sq += part->sums[q].self_sq;
	}
	for (int i = 0; i < FNCOST_OCTAVES; i++) {
		if (!(part->octaves_used & BIT_ULL(i)))
			continue;
		if (!(total->octaves_used & BIT_ULL(i)))
			memset(total->buckets[i], 0, sizeof(total->buckets[i]));
		for (int b = 0; b < FNCOST_OCTAVE_BUCKETS; b++)
			total->buckets[i][b] += part->buckets[i][b];
	}
	total->octaves_used |= part->octaves_used;
}

u16 fncost_tally_first_callee(const struct fncost_tally *tally, u32 site)
{
	struct fncost_function *function = fncost_tally_find(tally, site);

	/* Pairs with the release in get_callee(). */
	return function ? smp_load_acquire(&function->callees) : 0;
}

void fncost_tally_read_callee(const struct fncost_tally *tally, u32 site, u16 cell,
			      struct fncost_callee *out)
{
	struct fncost_function *function = fncost_tally_find(tally, site);
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&function->seq);
		*out = tally->cells[cell].callee;
	} while (read_seqcount_retry(&function->seq, seq));
}
