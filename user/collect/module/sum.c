// SPDX-License-Identifier: GPL-2.0
/*
 * Each array is walked once beside its counterpart. What the sum lacks goes on
 * its end, and only then is it sorted again: CPUs mostly run the same functions.
 */
#include <stdbool.h>
#include <stdlib.h>

#include "collect/module/sum.h"
#include "util/api.h"

/* Like the next two, returns whether the array has to be sorted. */
static bool add_counts(struct totals *sum, const struct totals *part)
{
	size_t nr = sum->nr_counts, at = 0;

	for (size_t i = 0; i < part->nr_counts; i++) {
		const struct count *count = &part->counts[i];

		while (at < nr && sum->counts[at].function < count->function)
			at++;
		if (at < nr && sum->counts[at].function == count->function)
			sum->counts[at].calls += count->calls;
		else
			*array_push(sum->counts, sum->nr_counts) = *count;
	}
	return nr && sum->nr_counts > nr;
}

static int compare_buckets(const void *a, const void *b)
{
	const struct bucket *x = a, *y = b;

	return (x->low_ns > y->low_ns) - (x->low_ns < y->low_ns);
}

static void add_buckets(struct sample *sum, const struct sample *part)
{
	size_t nr = sum->nr_buckets, at = 0;

	for (size_t i = 0; i < part->nr_buckets; i++) {
		const struct bucket *bucket = &part->buckets[i];

		while (at < nr && sum->buckets[at].low_ns < bucket->low_ns)
			at++;
		if (at < nr && sum->buckets[at].low_ns == bucket->low_ns)
			sum->buckets[at].weight += bucket->weight;
		else
			*array_push(sum->buckets, sum->nr_buckets) = *bucket;
	}
	if (nr && sum->nr_buckets > nr)
		qsort(sum->buckets, sum->nr_buckets, sizeof(*sum->buckets), compare_buckets);
}

static void add_sample(struct sample *sum, const struct sample *part)
{
	sum->function = part->function;
	sum->samples += part->samples;
	sum->weight += part->weight;
	sum->weight_sq += part->weight_sq;
	sum->missed += part->missed;
	sum->bytes += part->bytes;
	for (int q = 0; q < NR_QUANTITIES; q++) {
		sum->inclusive[q].sum += part->inclusive[q].sum;
		sum->inclusive[q].sum_sq += part->inclusive[q].sum_sq;
		sum->self[q].sum += part->self[q].sum;
		sum->self[q].sum_sq += part->self[q].sum_sq;
	}
	add_buckets(sum, part);
}

static bool add_samples(struct totals *sum, const struct totals *part)
{
	size_t nr = sum->nr_samples, at = 0;

	for (size_t i = 0; i < part->nr_samples; i++) {
		const struct sample *sample = &part->samples[i];

		while (at < nr && sum->samples[at].function < sample->function)
			at++;
		if (at < nr && sum->samples[at].function == sample->function)
			add_sample(&sum->samples[at], sample);
		else
			add_sample(array_push(sum->samples, sum->nr_samples), sample);
	}
	return nr && sum->nr_samples > nr;
}

static uint64_t edge_key(const struct edge *edge)
{
	return (uint64_t)edge->caller << 32 | edge->callee;
}

static bool add_edges(struct totals *sum, const struct totals *part)
{
	size_t nr = sum->nr_edges, at = 0;

	for (size_t i = 0; i < part->nr_edges; i++) {
		const struct edge *edge = &part->edges[i];

		while (at < nr && edge_key(&sum->edges[at]) < edge_key(edge))
			at++;
		if (at == nr || edge_key(&sum->edges[at]) != edge_key(edge)) {
			*array_push(sum->edges, sum->nr_edges) = *edge;
			continue;
		}
		sum->edges[at].calls += edge->calls;
		sum->edges[at].cpu_ns += edge->cpu_ns;
		sum->edges[at].sleep_ns += edge->sleep_ns;
		sum->edges[at].wait_ns += edge->wait_ns;
	}
	return nr && sum->nr_edges > nr;
}

void sum_add(struct totals *sum, const struct totals *part)
{
	bool unsorted = add_counts(sum, part);

	unsorted |= add_samples(sum, part);
	unsorted |= add_edges(sum, part);
	if (unsorted)
		totals_sort(sum);

	sum->ledger.entries += part->ledger.entries;
	sum->ledger.exits += part->ledger.exits;
	sum->ledger.in_flight += part->ledger.in_flight;
	for (int i = 0; i < NR_LOSSES; i++)
		sum->ledger.lost[i] += part->ledger.lost[i];
}
