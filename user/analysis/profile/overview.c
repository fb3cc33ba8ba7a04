// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/overview.h"
#include "math/summary.h"
#include "recording/metric.h"
#include "util/alloc.h"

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
	return result;
}

static struct metric_overview metric_overview(const struct recording *rec, size_t metric,
					      enum phase phase)
{
	struct metric_overview result = { .median = NAN, .min = NAN, .max = NAN };
	double *values = xcalloc(rec->nr_runs, sizeof(*values));

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		if (run->phase != phase || !run->metrics || isnan(run->metrics[metric]))
			continue;
		values[result.nr_runs++] = run->metrics[metric];
		result.min = fmin(result.min, run->metrics[metric]);
		result.max = fmax(result.max, run->metrics[metric]);
	}
	if (result.nr_runs)
		result.median = summary_median(values, result.nr_runs);
	free(values);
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
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		overview->metrics[i] = metric_overview(rec, i, PHASE_BARE);
		if (!overview->metrics[i].nr_runs)
			overview->metrics[i] = metric_overview(rec, i, PHASE_MODEL);
		if (!overview->metrics[i].nr_runs && metric_traits(rec, i).role == METRIC_INFO)
			overview->metrics[i] = metric_overview(rec, i, PHASE_SURVEY);
	}
	for (size_t i = 0; selected && i < selected->nr; i++)
		strlist_add(&overview->selected, rec->functions[selected->functions[i]].name);
	for (size_t f = 0; f < rec->nr_functions; f++)
		if (rec->functions[f].flags & FUNCTION_TIME_DRIVEN)
			strlist_add(&overview->time_driven, rec->functions[f].name);
}

void overview_clear(struct overview *overview)
{
	strlist_clear(&overview->selected);
	strlist_clear(&overview->time_driven);
	free(overview->metrics);
}
