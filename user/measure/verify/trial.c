// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "collect/api.h"
#include "measure/verify/trial.h"

int trial_run(struct verifier *v, const struct probes *probes, load_function *work,
	      unsigned long times, struct trial *out, struct error *err)
{
	struct run run = run_init(PHASE_SURVEY);
	struct run_events counted = {};
	int ret = meter_begin(&v->meter, probes, err);
	double start;

	if (ret)
		return ret;
	for (int q = 0; q < NR_QUANTITIES; q++)
		out->took[q] = NAN;
	if (probes->sampling)
		run_events_start(&counted, &v->meter.events, 0, &v->options.scope, v->rec);
	start = clock_now();
	work(&v->load, times);
	out->took[Q_CPU_NS] = 1e9 * (clock_now() - start);
	run_events_read(&counted, &out->took[Q_EVENT]);
	run_events_close(&counted);

	ret = meter_end(&v->meter, &run, err);
	out->run = ret ? NULL : &v->rec->runs[v->rec->nr_runs - 1];
	return ret;
}

size_t trial_rounds(const struct verifier *v)
{
	return v->counts_instructions ? 3 : MAX_ROUNDS;
}

int trial_select(struct verifier *v, const char *pattern, struct probe_set *set, struct error *err)
{
	return catalog_select(&v->meter.catalog, &(struct strlist){ (char **)&pattern, 1 }, v->rec, set,
			      err);
}
