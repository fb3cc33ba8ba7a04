// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/substitute.h"
#include "math/api.h"
#include "util/api.h"

static double *sampled_times(const struct runs *runs)
{
	const struct recording *rec = runs->rec;
	double *time_s = vector_create(runs->nr), *calls = runs_mean_calls(runs);

	for (uint32_t f = 0; f < rec->nr_functions; f++) {
		double *self_ns, self_s;

		if (!calls[f] || (rec->functions[f].flags & FUNCTION_TIME_DRIVEN))
			continue;
		self_ns = runs_self_ns(runs, f);
		self_s = 1e-9 * fmax(summary_median(self_ns, runs->nr), 0);
		for (size_t i = 0; i < runs->nr; i++)
			time_s[i] += self_s * totals_calls(&runs->items[i]->totals, f);
		free(self_ns);
	}
	free(calls);
	return time_s;
}

/* Item @i becomes a copy of @run that took so long, and had no probes. */
static void substitute(struct runs *runs, size_t i, const struct run *run, double time_s,
		       double cpu_s)
{
	runs->copies = runs->copies ?: xcalloc(runs->nr, sizeof(*runs->copies));
	runs->copies[i] = *run;
	runs->copies[i].time_s = time_s;
	runs->copies[i].cpu_s = cpu_s;
	runs->copies[i].probe_s = 0;
	runs->items[i] = &runs->copies[i];
}

void runs_use_sampled_times(struct runs *runs)
{
	double *time_s = sampled_times(runs);

	for (size_t i = 0; i < runs->nr; i++)
		if (time_s[i] > 0)
			substitute(runs, i, runs->items[i], time_s[i], time_s[i]);
	free(time_s);
}

static double median(const struct runs *runs, double (*figure)(const struct run *run))
{
	double *values = vector_create(runs->nr), result;

	for (size_t i = 0; i < runs->nr; i++)
		values[i] = figure(runs->items[i]);
	result = summary_median(values, runs->nr);
	free(values);
	return result;
}

double runs_use_bare_times(struct runs *runs)
{
	struct runs bare = runs_of_phase(runs->rec, PHASE_BARE);
	double probe_s = 0;
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++) {
		const struct run *run = runs->items[i];
		struct runs like = runs_like(&bare, run);

		if (like.nr) {
			probe_s += run->probe_s;
			substitute(runs, nr++, run, median(&like, run_time_s),
				   median(&like, run_cpu_s));
		}
		runs_clear(&like);
	}
	runs->nr = nr;
	runs_clear(&bare);
	return 100 * probe_s / (double)nr / runs_mean(runs, run_net_busy_s);
}
