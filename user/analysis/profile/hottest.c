// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/hottest.h"
#include "math/api.h"
#include "util/api.h"

/* Many tasks sleep at once, and it takes a larger change in waiting to be a cause. */
#define SLEEP_WEIGHT 0.25

static void add_run(double *weight, const struct run *run)
{
	const struct totals *totals = &run->totals;
	const struct sample *end = totals->samples + totals->nr_samples;
	double cpu_ns = 1;

	for (const struct sample *s = totals->samples; s < end; s++)
		cpu_ns += fmax(0, totals_calls(totals,
					       s->function) * s->self[Q_CPU_NS].sum / s->weight);
	for (const struct sample *s = totals->samples; s < end; s++)
		weight[s->function] += totals_calls(totals, s->function) / s->weight *
			(fmax(0, s->inclusive[Q_CPU_NS].sum / cpu_ns) +
			 fmax(0, SLEEP_WEIGHT * 1e-9 * s->inclusive[Q_SLEEP_NS].sum / run->wall_s));
}

static int by_weight(const void *a, const void *b, void *weights)
{
	const double *weight = weights;

	return order_descending(weight[*(const uint32_t *)a], weight[*(const uint32_t *)b]) ?:
	       order_u32(a, b);
}

struct probe_set hottest_find(const struct runs *runs)
{
	double *weight = vector_create(runs->rec->nr_functions);
	struct probe_set set = {};

	for (size_t i = 0; i < runs->nr; i++)
		add_run(weight, runs->items[i]);
	for (uint32_t f = 0; f < runs->rec->nr_functions; f++)
		if (weight[f] > 0)
			*array_push(set.functions, set.nr) = f;
	if (set.nr > MAX_HOTTEST) {
		qsort_r(set.functions, set.nr, sizeof(*set.functions), by_weight, weight);
		set.nr = MAX_HOTTEST;
	}
	free(weight);
	return set;
}
