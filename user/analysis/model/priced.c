// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/priced.h"
#include "math/matrix.h"
#include "math/summary.h"

#define MIN_SHARE 0.5

/* 0 if the function was never sampled. */
static double median_self_s(const struct runs *runs, uint32_t function)
{
	double *self_ns = vector_create(runs->nr), median;
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++) {
		const struct sample *s = totals_sample(&runs->items[i]->totals, function);

		if (s && isfinite(s->self[Q_CPU_NS].sum / s->weight))
			self_ns[nr++] = s->self[Q_CPU_NS].sum / s->weight;
	}
	median = summary_median(self_ns, nr);
	free(self_ns);
	return 1e-9 * fmax(median, 0);
}

static bool accounts_for_times(const struct runs *runs, const double *priced_s)
{
	size_t n = runs->nr;
	double *time = vector_create(2 * n), *share = time + n;
	bool accounts;

	for (size_t i = 0; i < n; i++) {
		time[i] = log(run_net_time_s(runs->items[i]));
		share[i] = log(priced_s[i]) - time[i];
	}
	accounts = summary_mean(share, n) >= log(MIN_SHARE) &&
		   summary_sd(share, n) < summary_sd(time, n);
	free(time);
	return accounts;
}

double *priced_times(const struct runs *runs)
{
	const struct recording *rec = runs->rec;
	double *priced_s = vector_create(runs->nr), *calls = runs_mean_calls(runs);

	for (uint32_t f = 0; f < rec->nr_functions; f++) {
		double self_s;

		if (!calls[f] || (rec->functions[f].flags & FUNCTION_TIME_DRIVEN))
			continue;
		self_s = median_self_s(runs, f);
		for (size_t i = 0; i < runs->nr; i++)
			priced_s[i] += self_s * totals_calls(&runs->items[i]->totals, f);
	}
	free(calls);
	if (accounts_for_times(runs, priced_s))
		return priced_s;
	free(priced_s);
	return NULL;
}
