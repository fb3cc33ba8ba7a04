// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/figures.h"

#define MAX_NAME 200

int figures_add_boot(struct figures *f, const char *label, struct error *err)
{
	if (f->rec->nr_boots == MAX_BOOTS)
		return error_set(err, -EFBIG, "more than %d boots", MAX_BOOTS);
	f->boot = recording_add_boot(f->rec, label);
	f->first_run = f->rec->nr_runs;
	return 0;
}

static void add_run(struct figures *f)
{
	struct run run = run_init(PHASE_MODEL);

	run.boot = f->boot;
	run.probe_set = recording_add_probe_set(f->rec, NULL, 0);
	run.metrics = xcalloc(f->names.list.nr, sizeof(*run.metrics));
	for (size_t i = 0; i < f->names.list.nr; i++)
		run.metrics[i] = NAN;
	recording_add_run(f->rec, &run);
}

int figures_put(struct figures *f, size_t run, const char *name, const struct metric *traits,
		double value, struct error *err)
{
	size_t known = f->names.list.nr, index;
	double factor;

	if (isnan(value))
		return 0;
	if (fabs(value) > MAX_VALUE || !*name || strnlen(name, MAX_NAME + 1) > MAX_NAME)
		return error_set(err, -EINVAL, "'%.80s' with %g is no name with a measurement", name,
				 value);
	index = names_add(&f->names, name);
	run += f->first_run;
	if (index >= MAX_NAMED_COLUMNS || run >= MAX_RUNS ||
	    (run + 1) * f->names.list.nr > MAX_METRIC_VALUES)
		return error_set(err, -EFBIG, "more than %d metrics, %d runs or %d values",
				 MAX_NAMED_COLUMNS, MAX_RUNS, MAX_METRIC_VALUES);
	if (index == known) {
		*array_push(f->traits, known) = *traits;
		metric_add(f->rec, name, traits);
	}
	factor = unit_factor(traits->unit, f->traits[index].unit);
	if (isnan(factor))
		return error_set(err, -EINVAL, "%.80s is in %s in some runs, and in %s in others",
				 name, f->traits[index].unit, traits->unit);
	while (f->rec->nr_runs <= run)
		add_run(f);
	f->rec->runs[run].metrics[index] = factor * value;
	return 0;
}

static bool can_be_judged(const struct metric *traits)
{
	return traits->better != BETTER_UNKNOWN && traits->role < METRIC_WORK;
}

/* A benchmark that crashes still leaves its time and the like. */
static void add_failures(struct figures *f)
{
	struct recording *rec = f->rec;
	bool *has_result = xcalloc(rec->nr_boots + 1, sizeof(*has_result)), any_judged = false;

	for (size_t i = 0; i < f->names.list.nr; i++)
		any_judged |= can_be_judged(&f->traits[i]);
	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		for (size_t i = 0; i < f->names.list.nr; i++)
			has_result[run->boot] |= !isnan(run->metrics[i]) &&
						 can_be_judged(&f->traits[i]) == any_judged;
	for (size_t boot = 0; boot < rec->nr_boots; boot++)
		if (!has_result[boot])
			recording_add_failure(rec, boot, "did not finish, or left no result");
	free(has_result);
}

int figures_finish(struct figures *f, int ret, struct error *err)
{
	if (!ret && !f->rec->nr_boots)
		ret = error_set(err, -ENODATA, "it has no result");
	if (!ret)
		add_failures(f);
	f->rec->same_inputs = true;
	names_clear(&f->names);
	free(f->traits);
	return ret;
}
