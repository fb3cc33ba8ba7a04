// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/model.h"
#include "analysis/model/select.h"
#include "analysis/runs/time_driven.h"
#include "cli/cli.h"
#include "cli/recorder.h"
#include "cli/scoring.h"
#include "collect/interrupt.h"
#include "collect/module/caveats.h"
#include "recording/redact.h"
#include "render/doc/text.h"

#define MODEL_RUNS	30
#define MAX_SWEEP_RUNS	100
#define SURVEY_RUNS	20
#define MIN_SURVEY_RUNS	8
#define DILATION_RUNS	4
#define UNPROBED_RUNS	2
/* Of a run whose time is wrong through no fault of the workload. */
#define MAX_TRIES	3
/* The time that dilation adds, in survey runs. */
#define DILATION	1.5

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Whole rounds of a sweep, so that every combination weighs the same. */
static size_t default_runs(const struct sweep *sweep)
{
	size_t round = sweep->nr_combinations;

	return least((MODEL_RUNS + round - 1) / round * round, MAX_SWEEP_RUNS);
}

static size_t model_runs_wanted(const struct recorder *recorder)
{
	return recorder->settings.runs ?: default_runs(&recorder->sweep);
}

static size_t survey_runs_wanted(const struct recorder *recorder)
{
	size_t runs = model_runs_wanted(recorder);

	return recorder->settings.survey_runs ?:
	       (runs < MIN_SURVEY_RUNS ? MIN_SURVEY_RUNS : least(runs, SURVEY_RUNS));
}

static void make_plan(struct recorder *recorder)
{
	size_t survey = survey_runs_wanted(recorder);
	struct plan *plan = &recorder->plan;

	plan->stages[STAGE_WARMUP].wanted = recorder->settings.warmup;
	plan->stages[STAGE_MODEL].wanted = model_runs_wanted(recorder);
	if ((recorder->survey && !recorder->enough) || !recorder->model.nr)
		plan->stages[STAGE_SURVEY].wanted = survey;
	if (!recorder->model.nr && recorder->applications) {
		plan->stages[STAGE_UNPROBED].wanted = survey;
	} else if (!recorder->model.nr) {
		plan->stages[STAGE_DILATION].wanted = least(survey, DILATION_RUNS);
		plan->stages[STAGE_UNPROBED].wanted = least(survey, UNPROBED_RUNS);
	}
	if (recorder->suspects.nr)
		plan->stages[STAGE_SUSPECTS].wanted = survey;
}

static int save(struct recorder *recorder, struct error *err)
{
	const struct strlist *notes = &recorder->rec->notes;

	for (; recorder->notes_shown < notes->nr; recorder->notes_shown++) {
		plan_end_line(&recorder->plan);
		text_wrap(stderr, "Note: ", "%s", notes->items[recorder->notes_shown]);
	}
	return recorder->store ? store_sync(recorder->store, recorder->rec, err) : 0;
}

static void drop_last_run(struct recording *rec)
{
	run_clear(rec, &rec->runs[--rec->nr_runs]);
}

/* Run number @number of any phase has the same parameters. */
static int attempt(struct recorder *recorder, enum phase phase, size_t number,
		   const struct probes *probes, struct error *err)
{
	struct run run = run_init(phase);
	struct strlist command = {};
	int ret;

	run.params = sweep_values(&recorder->sweep, number);
	sweep_expand(&recorder->sweep, run.params, recorder->command, &command);
	redact_values(recorder->command, &recorder->sweep.names, run.params);
	supervisor_begin_run(&recorder->supervisor, &run, !recorder->worked);
	ret = meter_run(&recorder->meter, probes, &command, &run, err);
	ret = supervisor_end_run(&recorder->supervisor, ret, err);
	if (ret == -ECHILD) {
		char *line = strlist_join(&command, " ");

		error_format(err, "%s\nMake this command succeed, or add '|| true' in a shell: %s",
			     err->msg, line);
		free(line);
	}
	strlist_clear(&command);
	return ret;
}

/* A command that has never worked, or that is not found here, leaves nothing to spoil. */
static void keep_failure(struct recorder *recorder, struct error *err)
{
	const struct child_outcome *outcome = &recorder->supervisor.outcome;
	struct error why;

	if (!*outcome->failure || !(recorder->worked || (recorder->continues && outcome->started)))
		return;
	recording_add_failure(recorder->rec, recorder->meter.boot, outcome->failure);
	if (save(recorder, &why))
		error_format(err, "%s\nAlso, %s.", err->msg, why.msg);
}

static bool has_pattern(const struct score_patterns *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->nr; i++)
		if (!strcmp(patterns->items[i].name, name))
			return true;
	return false;
}

/* A benchmark's work is summed over its lines, and a --metric takes only the last. */
static void drop_sums(struct recorder *recorder)
{
	struct recording *rec = recorder->rec;
	double *values = rec->runs[rec->nr_runs - 1].metrics;

	for (size_t i = 0; values && i < rec->metric_names.nr; i++) {
		const char *name = rec->metric_names.items[i];

		if (metric_traits(rec, i).role != METRIC_WORK ||
		    has_pattern(&recorder->settings.metrics, name))
			continue;
		values[i] = NAN;
		caveat_add(rec, "%s is missing where a run printed over %d MiB, since not all its lines were kept; take it with --metric.",
			   name, CAPTURE_HEAD_MIB + CAPTURE_TAIL_MIB);
	}
}

/* @ret is the run's result. */
static int take_output(struct recorder *recorder, int ret, struct error *err)
{
	bool cut;
	char *output = capture_text(&recorder->supervisor.capture, &cut);

	if (recorder->show_output) {
		fputs(output, stdout);
		fflush(stdout);
	}
	ret = ret ?: scoring_take(recorder->rec, &recorder->settings.metrics, output, err);
	if (!ret && cut) {
		caveat_add(recorder->rec, "Output was dropped between a run's first %d MiB and its last %d; results printed there are in no metric or score.",
			   CAPTURE_HEAD_MIB, CAPTURE_TAIL_MIB);
		drop_sums(recorder);
	}
	free(output);
	return ret;
}

static int run_once(struct recorder *recorder, enum phase phase, size_t number,
		    const struct probes *probes, struct error *err)
{
	struct supervisor *supervisor = &recorder->supervisor;
	int ret;

	if (recorder->show_output)
		plan_end_line(&recorder->plan);
	for (int tries = 1;; tries++) {
		if (interrupt_signal())
			return error_set(err, -EINTR, "interrupted");
		ret = attempt(recorder, phase, number, probes, err);
		if (ret || tries == MAX_TRIES || !supervisor_disturbed(supervisor))
			break;
		drop_last_run(recorder->rec);
	}
	if (ret)
		keep_failure(recorder, err);
	else
		supervisor_note_disturbance(supervisor);
	recorder->worked |= !ret;
	return supervisor->outcome.started ? take_output(recorder, ret, err) : ret;
}

static int run_and_save(struct recorder *recorder, enum phase phase, size_t number,
			const struct probes *probes, struct error *err)
{
	int ret = run_once(recorder, phase, number, probes, err) ?: save(recorder, err);

	recorder->saved += !ret;
	return ret;
}

static int warm_up(struct recorder *recorder, struct error *err)
{
	struct plan *plan = &recorder->plan;
	const struct probes none = {};

	while (plan_next(plan, STAGE_WARMUP)) {
		int ret = run_once(recorder, PHASE_BARE, plan->stages[STAGE_WARMUP].done, &none, err);

		if (ret)
			return ret;
		drop_last_run(recorder->rec);
		plan_step_done(plan, STAGE_WARMUP);
	}
	return 0;
}

static int run_stage(struct recorder *recorder, enum stage stage, enum phase phase,
		     struct probes probes, struct error *err)
{
	struct plan *plan = &recorder->plan;
	const struct probes none = {};
	int ret = 0;

	for (; !ret && plan_next(plan, stage); probes.turn++) {
		ret = run_and_save(recorder, phase, probes.turn, &probes, err);
		if (!ret && stage == STAGE_MODEL && probes.turn % PLAN_BARE_EVERY == 0)
			ret = run_and_save(recorder, PHASE_BARE, probes.turn, &none, err);
		if (!ret)
			plan_step_done(plan, stage);
		if (!ret && stage == STAGE_MODEL && recorder->enough && recorder->enough(recorder))
			plan->stages[stage].wanted = plan->stages[stage].done;
	}
	meter_detach(&recorder->meter);
	return ret;
}

/* How much slower each probe has to be to add DILATION to the survey's runs. */
static unsigned int dilation_ns(const struct recording *rec)
{
	double time_s = 0, calls = 0;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		if (run->phase != PHASE_SURVEY)
			continue;
		time_s += fmax(run->time_s, run->cpu_s);
		for (size_t i = 0; i < run->totals.nr_counts; i++)
			calls += run->totals.counts[i].calls;
	}
	return (unsigned int)fmax(1, fmin(DILATION * time_s * 1e9 / calls, FNCOST_MAX_DILATE_NS));
}

static int select_model(struct recorder *recorder, struct error *err)
{
	struct recording *rec = recorder->rec;
	struct probes dilated = { .set = &recorder->everything, .dilate_ns = dilation_ns(rec) };
	struct selection selection;
	int clocks, ret;

	ret = run_stage(recorder, STAGE_DILATION, PHASE_DILATION, dilated, err) ?:
	      run_stage(recorder, STAGE_UNPROBED, PHASE_BARE, (struct probes){}, err);
	if (ret)
		return ret;
	clocks = time_driven_mark(rec, recorder->applications ? NULL : &rec->notes);
	ret = (recorder->applications ? select_by_bare_times : select_functions)
		(rec, recorder->settings.budget_pct, &selection, err);
	if (ret)
		return ret;

	plan_end_line(&recorder->plan);
	text_wrap(stderr, "", "Left out %d clock%s, and selected %zu function%s at %s overhead.",
		  clocks, text_plural((size_t)clocks), selection.nr, text_plural(selection.nr),
		  text_percent(selection.overhead_pct).s);

	recorder->model = (struct probe_set){ selection.functions, selection.nr };
	selection.functions = NULL;
	selection_clear(&selection);
	return 0;
}

static int run_stages(struct recorder *recorder, struct error *err)
{
	bool sampling = !recorder->settings.count_only;
	const struct probes survey = { .set = &recorder->everything, .sampling = sampling };
	const struct probes suspects = { .set = &recorder->suspects, .sampling = sampling };
	/* Functions that the user named have no survey, so their model runs do the timing. */
	const struct probes model = {
		.set = &recorder->model,
		.sampling = sampling && recorder->rec->recipe.filters.nr && !recorder->applications,
	};

	return warm_up(recorder, err) ?:
	       run_stage(recorder, STAGE_SURVEY, PHASE_SURVEY, survey, err) ?:
	       (recorder->model.nr ? 0 : select_model(recorder, err)) ?:
	       run_stage(recorder, STAGE_SUSPECTS, PHASE_SUSPECTS, suspects, err) ?:
	       run_stage(recorder, STAGE_MODEL, PHASE_MODEL, model, err);
}

/* The survey's times are mostly probes, so only the model runs can tell. */
static void judge_model(const struct recording *rec)
{
	const struct model_options options = { .budget_pct = INFINITY };
	struct model model;
	struct error err;

	if (model_build(rec, &options, &model, &err))
		return;
	if (model.validation.quality == QUALITY_NOTHING)
		text_wrap(stderr, "Note: ",
			  "The counts explain nothing of why the time varies by %s from run to run, so 'compare' will have only the times. The workload may spend it in user space or asleep.",
			  text_percent(model.validation.spread_pct).s);
	model_clear(&model);
}

int recorder_run(struct recorder *recorder, struct error *err)
{
	size_t earlier = recording_count_runs(recorder->rec, PHASE_MODEL);
	struct plan *plan = &recorder->plan;
	int ret;

	make_plan(recorder);
	ret = run_stages(recorder, err);
	plan_end_line(plan);

	/* The time ran out in the middle of a run, which is no error if there is a model. */
	if (ret == -ETIME && recording_count_runs(recorder->rec, PHASE_MODEL) > earlier)
		ret = 0;
	else if (ret == -ETIME)
		error_format(err, "%s, before any model run; raise --max-time", err->msg);
	if (!ret && plan_was_cut(plan))
		caveat_add(recorder->rec, "--max-time allowed fewer runs than were planned.");
	ret = ret ?: save(recorder, err);
	if (!ret)
		judge_model(recorder->rec);
	return ret;
}

int recorder_survey(struct recorder *recorder, struct error *err)
{
	const struct probes survey = {
		.set = &recorder->everything,
		.sampling = !recorder->settings.count_only,
	};
	struct plan *plan = &recorder->plan;
	int ret;

	/* It gets whatever time is left, and the command's deadline ends it. */
	*plan = (struct plan){ .start = plan->start, .announced = true };
	plan->stages[STAGE_SURVEY].wanted = survey_runs_wanted(recorder);
	ret = run_stage(recorder, STAGE_SURVEY, PHASE_SURVEY, survey, err);
	plan_end_line(plan);
	return ret == -ETIME ? 0 : ret;
}
