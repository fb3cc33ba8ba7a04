// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "recording/totals.h"
#include "util/api.h"

const char *loss_name(enum loss loss)
{
	static const char *const names[NR_LOSSES] = {
		[LOSS_UNSAFE_CONTEXT] = "unsafe_context",
		[LOSS_NO_FRAME] = "no_frame",
		[LOSS_NO_MEMORY] = "no_memory",
		[LOSS_TASK_EXITED] = "task_exited",
		[LOSS_SPANNED] = "spanned",
		[LOSS_LEFT_SCOPE] = "left_scope",
		[LOSS_PMU] = "pmu",
		[LOSS_UNBALANCED] = "unbalanced",
		[LOSS_THROTTLED] = "throttled",
	};

	return names[loss];
}

static int compare_edges(const void *a, const void *b)
{
	const struct edge *x = a, *y = b;

	return order_u32(&x->caller, &y->caller) ?:
	       order_u32(&x->callee, &y->callee);
}

void totals_sort(struct totals *totals)
{
	if (totals->nr_counts)
		qsort(totals->counts, totals->nr_counts, sizeof(struct count), order_u32);
	if (totals->nr_samples)
		qsort(totals->samples, totals->nr_samples, sizeof(struct sample),
		      order_u32);
	if (totals->nr_edges)
		qsort(totals->edges, totals->nr_edges, sizeof(struct edge), compare_edges);
}

void totals_append_calls(struct totals *totals, uint32_t function, double calls)
{
	if (!(calls > 0))
		return;
	if (!totals->nr_counts || totals->counts[totals->nr_counts - 1].function != function)
		array_push(totals->counts, totals->nr_counts)->function = function;
	totals->counts[totals->nr_counts - 1].calls += calls;
}

static bool is_among(uint32_t function, const uint32_t *functions, size_t nr)
{
	return nr && bsearch(&function, functions, nr, sizeof(*functions), order_u32);
}

void totals_keep_samples(struct totals *totals, const uint32_t *functions, size_t nr)
{
	size_t samples = 0, edges = 0;

	for (size_t i = 0; i < totals->nr_samples; i++) {
		if (is_among(totals->samples[i].function, functions, nr))
			totals->samples[samples++] = totals->samples[i];
		else
			free(totals->samples[i].buckets);
	}
	for (size_t i = 0; i < totals->nr_edges; i++)
		if (is_among(totals->edges[i].caller, functions, nr))
			totals->edges[edges++] = totals->edges[i];
	totals->nr_samples = samples;
	totals->nr_edges = edges;
}

void totals_clear(struct totals *totals)
{
	for (size_t i = 0; i < totals->nr_samples; i++)
		free(totals->samples[i].buckets);
	free(totals->counts);
	free(totals->samples);
	free(totals->edges);
	*totals = (struct totals){ .cpu = totals->cpu };
}

double totals_calls(const struct totals *totals, uint32_t function)
{
	const struct count *count;

	if (!totals->nr_counts)
		return 0;
	count = bsearch(&function, totals->counts, totals->nr_counts, sizeof(*count),
			order_u32);
	return count ? count->calls : 0;
}

double totals_all_calls(const struct totals *totals)
{
	double sum = 0;

	for (size_t k = 0; k < totals->nr_counts; k++)
		sum += totals->counts[k].calls;
	return sum;
}

const struct sample *totals_sample(const struct totals *totals, uint32_t function)
{
	if (!totals->nr_samples)
		return NULL;
	return bsearch(&function, totals->samples, totals->nr_samples, sizeof(struct sample),
		       order_u32);
}

double moments_scatter(struct moments m, double weight)
{
	return m.sum > 0 ? sqrt(fmax(0, m.sum_sq * weight / (m.sum * m.sum) - 1)) : NAN;
}

double sample_scatter(const struct sample *sample)
{
	return sample ? moments_scatter(sample->self[Q_CPU_NS], sample->weight) : NAN;
}

/* Where every call was timed, each weight is 1 and nothing is left to chance. */
static double error_of_sum(const struct sample *sample, struct moments m)
{
	return m.sum > 0 ? moments_scatter(m, sample->weight) * m.sum / sample->weight *
			   sqrt(fmax(0, sample->weight_sq - sample->weight)) : 0;
}

double sample_self_error(const struct sample *sample)
{
	struct moments self = sample->self[Q_CPU_NS];

	if (!sample->samples)
		return sample->stack_samples ? 1 / sqrt(sample->stack_samples) : NAN;
	return self.sum > 0 ? error_of_sum(sample, self) / self.sum : NAN;
}

double sample_off_cpu_error(const struct sample *sample)
{
	struct moments sleep = sample->inclusive[Q_SLEEP_NS], wait = sample->inclusive[Q_WAIT_NS];

	return (error_of_sum(sample, sleep) + error_of_sum(sample, wait)) /
	       (fmax(sleep.sum, 0) + fmax(wait.sum, 0));
}

const struct edge *totals_edges(const struct totals *totals, uint32_t caller, size_t *nr)
{
	size_t low = 0, high = totals->nr_edges;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (totals->edges[middle].caller < caller)
			low = middle + 1;
		else
			high = middle;
	}
	while (high < totals->nr_edges && totals->edges[high].caller == caller)
		high++;
	*nr = high - low;
	return *nr ? &totals->edges[low] : NULL;
}
