/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording holds, in brief. NAN is "not measured". */
#ifndef FNCOST_ANALYSIS_PROFILE_OVERVIEW_H
#define FNCOST_ANALYSIS_PROFILE_OVERVIEW_H

#include "analysis/profile/places.h"

struct phase_overview {
	size_t nr_runs;
	size_t nr_probed;	/* in its last run */
	double mean_s, min_s, max_s;
	double overhead_pct;	/* the mean of run_probe_share() */
	struct estimate measured_pct;	/* how much longer they took than the bare runs */
};

/* Over the bare runs, or the model runs if no bare run has the metric. */
struct metric_overview {
	size_t nr_runs;
	double median, min, max;
};

struct overview {
	struct phase_overview phases[NR_PHASES];
	struct places places;
	struct strlist selected;	/* what the last model run probed */
	struct strlist time_driven;
	struct metric_overview *metrics;	/* for each of metric_names */
	bool has_ledger;		/* a CSV file has none */
	struct ledger ledger;		/* of all runs */
	int64_t lost;
};

void overview_build(struct overview *overview, const struct recording *rec);
void overview_clear(struct overview *overview);

#endif
