// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/overview.h"
#include "analysis/runs/api.h"
#include "math/api.h"
#include "recording/api.h"
#include "util/api.h"

static struct phase_overview phase_overview(const struct recording *rec, enum phase phase)
{
	struct phase_overview result = { .min_s = NAN, .max_s = NAN };
	double time_s = 0, nr_times = 0, share = 0, nr_shares = 0;

	for (size_t i = 0; i < rec->nr_runs; i++) {
		const struct run *run = &rec->runs[i];

		if (run->phase != phase || run_is_continuation(run))
			continue;
		result.nr_runs++;
		result.nr_probed = run->probe_set < 0 ? 0 : rec->probe_sets[run->probe_set].nr;
		result.min_s = fmin(result.min_s, run->time_s);
		result.max_s = fmax(result.max_s, run->time_s);
		if (!isnan(run->time_s)) {
			time_s += run->time_s;
			nr_times++;
		}
		if (!isnan(run_probe_share(run))) {
			share += run_probe_share(run);
			nr_shares++;
		}
	}
	result.mean_s = nr_times > 0 ? time_s / nr_times : NAN;
	result.overhead_pct = nr_shares > 0 ? 100 * share / nr_shares : NAN;
	result.measured_pct = estimate_percent(overhead_measure(rec, phase));
	return result;
}

static struct metric_overview metric_overview(const struct recording *rec, int metric)
{
	struct runs runs = runs_choose(rec, FOR_SCORES, run_has_metric, &metric);
	struct metric_overview result = { .min = NAN, .max = NAN };
	double *values = xcalloc(runs.nr + 1, sizeof(*values));

	/* A survey's probes make nonsense of any figure of speed. */
	if (runs.phase != PHASE_SURVEY || metric_traits(rec, (size_t)metric).role == METRIC_INFO)
		result.nr_runs = runs.nr;
	for (size_t i = 0; i < result.nr_runs; i++) {
		values[i] = run_metric(runs.items[i], metric);
		result.min = fmin(result.min, values[i]);
		result.max = fmax(result.max, values[i]);
	}
	result.median = summary_median(values, result.nr_runs);
	free(values);
	runs_clear(&runs);
	return result;
}

/* Wraps, since the numbers come from a file. */
static void add(int64_t *sum, int64_t value)
{
	*sum = (int64_t)((uint64_t)*sum + (uint64_t)value);
}

static void add_ledger(struct overview *overview, const struct ledger *ledger)
{
	add(&overview->ledger.entries, ledger->entries);
	add(&overview->ledger.exits, ledger->exits);
	add(&overview->ledger.in_flight, ledger->in_flight);
	for (size_t i = 0; i < NR_LOSSES; i++) {
		add(&overview->ledger.lost[i], ledger->lost[i]);
		add(&overview->lost, ledger->lost[i]);
	}
}

void overview_build(struct overview *overview, const struct recording *rec)
{
	const struct probe_set *selected = NULL;

	*overview = (struct overview){};
	places_find(&overview->places, rec, NULL);
	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		overview->phases[phase] = phase_overview(rec, phase);
	for (size_t i = 0; i < rec->nr_runs; i++) {
		const struct run *run = &rec->runs[i];

		add_ledger(overview, &run->totals.ledger);
		overview->has_ledger |= run->sampled || !isnan(run->probe_s) || !isnan(run->cpu_s);
		if (run->phase == PHASE_MODEL && run->probe_set >= 0)
			selected = &rec->probe_sets[run->probe_set];
	}
	overview->metrics = xcalloc(rec->metric_names.nr, sizeof(*overview->metrics));
	for (size_t i = 0; i < rec->metric_names.nr; i++)
		overview->metrics[i] = metric_overview(rec, (int)i);
	for (size_t i = 0; selected && i < selected->nr; i++)
		strlist_add(&overview->selected, rec->functions[selected->functions[i]].name);
	for (size_t f = 0; f < rec->nr_functions; f++)
		if (rec->functions[f].flags & FUNCTION_TIME_DRIVEN)
			strlist_add(&overview->time_driven, rec->functions[f].name);
}

void overview_clear(struct overview *overview)
{
	places_clear(&overview->places);
	strlist_clear(&overview->selected);
	strlist_clear(&overview->time_driven);
	free(overview->metrics);
}
