// SPDX-License-Identifier: GPL-2.0
#include "collect/module/delta.h"
#include "util/api.h"

static void subtract_counts(struct totals *delta, const struct totals *before,
			    const struct totals *after)
{
	for (size_t i = 0; i < after->nr_counts; i++) {
		struct count count = after->counts[i];

		count.calls -= totals_calls(before, count.function);
		if (count.calls > 0)
			*array_push(delta->counts, delta->nr_counts) = count;
	}
}

static void subtract_moments(struct moments *from, const struct moments *old)
{
	for (int q = 0; q < NR_QUANTITIES; q++) {
		from[q].sum -= old[q].sum;
		from[q].sum_sq -= old[q].sum_sq;
	}
}

static void subtract_sample(struct sample *delta, const struct sample *old,
			    const struct sample *new)
{
	size_t next_old = 0;

	*delta = *new;
	delta->samples -= old->samples;
	delta->weight -= old->weight;
	delta->weight_sq -= old->weight_sq;
	delta->missed -= old->missed;
	delta->bytes -= old->bytes;
	subtract_moments(delta->inclusive, old->inclusive);
	subtract_moments(delta->self, old->self);

	delta->buckets = NULL;
	delta->nr_buckets = 0;
	for (size_t i = 0; i < new->nr_buckets; i++) {
		struct bucket bucket = new->buckets[i];

		if (next_old < old->nr_buckets && old->buckets[next_old].low_ns == bucket.low_ns)
			bucket.weight -= old->buckets[next_old++].weight;
		if (bucket.weight > 0)
			*array_push(delta->buckets, delta->nr_buckets) = bucket;
	}
}

static void subtract_samples(struct totals *delta, const struct totals *before,
			     const struct totals *after)
{
	static const struct sample none;

	for (size_t i = 0; i < after->nr_samples; i++) {
		const struct sample *new = &after->samples[i];
		const struct sample *old = totals_sample(before, new->function) ?: &none;

		if (new->samples > old->samples || new->missed > old->missed)
			subtract_sample(array_push(delta->samples, delta->nr_samples), old, new);
	}
}

/* Whatever is in @before is in @after too, and in the same order. */
static void subtract_edges(struct totals *delta, const struct totals *before,
			   const struct totals *after)
{
	size_t next_old = 0;

	for (size_t i = 0; i < after->nr_edges; i++) {
		const struct edge *old = next_old < before->nr_edges ? &before->edges[next_old] :
								       NULL;
		struct edge edge = after->edges[i];

		if (old && old->caller == edge.caller && old->callee == edge.callee) {
			edge.calls -= old->calls;
			edge.cpu_ns -= old->cpu_ns;
			edge.sleep_ns -= old->sleep_ns;
			edge.wait_ns -= old->wait_ns;
			next_old++;
		}
		if (edge.calls > 0)
			*array_push(delta->edges, delta->nr_edges) = edge;
	}
}

void delta_between(struct totals *delta, const struct totals *before, const struct totals *after)
{
	*delta = (struct totals){ .cpu = after->cpu, .ledger = after->ledger };
	subtract_counts(delta, before, after);
	subtract_samples(delta, before, after);
	subtract_edges(delta, before, after);

	delta->ledger.entries -= before->ledger.entries;
	delta->ledger.exits -= before->ledger.exits;
	delta->ledger.in_flight -= before->ledger.in_flight;
	for (int i = 0; i < NR_LOSSES; i++)
		delta->ledger.lost[i] -= before->ledger.lost[i];
}
