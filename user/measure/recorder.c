// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "measure/recorder.h"
#include "measure/scoring.h"
#include "measure/selector.h"
#include "recording/api.h"

#define MODEL_RUNS	30
#define MAX_SWEEP_RUNS	100
#define SURVEY_RUNS	20
#define MIN_SURVEY_RUNS	8
#define TIMING_RUNS	8
#define BARE_RUNS	2
/* At most. */
#define PROFILE_RUNS_PER_SURVEY 4
/* What the default limit on the time has to leave. */
#define LEAST_MODEL_RUNS	5
#define LEAST_SURVEY_RUNS	3
/* Of a run whose time is wrong through no fault of the workload. */
#define MAX_TRIES	3
/* The time that dilation adds, in survey runs. */
#define DILATION	1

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

/* A profile comes with a survey of the kernel. Without perf events there is none, unless asked for. */
static size_t profile_runs_wanted(struct recorder *recorder, size_t survey_runs)
{
	if (recorder->settings.meter.profile_event)
		return PROFILE_RUNS_PER_SURVEY * survey_runs_wanted(recorder);
	if (!survey_runs || recorder->applications)
		return 0;
	return meter_can_profile(&recorder->meter) ? PROFILE_RUNS_PER_SURVEY * survey_runs : 0;
}

static int save(struct recorder *recorder, struct error *err)
{
	const struct strlist *notes = &recorder->rec->notes;

	while (recorder->notes_shown < notes->nr)
		recorder->request.ui->note(notes->items[recorder->notes_shown++]);
	return recorder->store ? store_sync(recorder->store, recorder->rec, err) : 0;
}

/* The same turn of any stage has the same parameters. */
static int attempt(struct recorder *recorder, const struct step *step, struct error *err)
{
	struct run run = run_init(step->phase);
	struct strlist command = {};
	int ret;

	run.params = sweep_values(&recorder->sweep, step->probes.turn);
	sweep_expand(&recorder->sweep, run.params, &recorder->recipe.command, &command);
	redact_values(&recorder->recipe.command, &recorder->sweep.names, run.params);
	supervisor_begin_run(&recorder->supervisor, &run, !recorder->worked);
	ret = meter_run(&recorder->meter, &step->probes, &command, &run, err);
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
	bool repeats = recorder->request.like || recorder->request.append;
	struct error why;

	if (!*outcome->failure || !(recorder->worked || (repeats && outcome->started)))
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

	if (recorder->request.show_output)
		recorder->request.ui->output(output);
	ret = ret ?: scoring_take(recorder->rec, &recorder->settings.metrics, output, err);
	if (!ret && cut) {
		caveat_add(recorder->rec, "Output was dropped between a run's first %d MiB and its last %d; results printed there are in no metric or score.",
			   CAPTURE_HEAD_MIB, CAPTURE_TAIL_MIB);
		drop_sums(recorder);
	}
	free(output);
	return ret;
}

static int run_once(struct recorder *recorder, const struct step *step, struct error *err)
{
	struct supervisor *supervisor = &recorder->supervisor;
	int ret;

	for (int tries = 1;; tries++) {
		if (interrupt_signal())
			return error_set(err, -EINTR, "interrupted");
		ret = attempt(recorder, step, err);
		if (ret || tries == MAX_TRIES || !supervisor_disturbed(supervisor))
			break;
		meter_drop_run(recorder->rec);
	}
	if (ret)
		keep_failure(recorder, err);
	else
		supervisor_note_disturbance(supervisor);
	recorder->worked |= !ret;
	return supervisor->outcome.started ? take_output(recorder, ret, err) : ret;
}

static int save_run(struct recorder *recorder, struct error *err)
{
	int ret = save(recorder, err);

	recorder->saved += !ret;
	return ret;
}

/* One ends each group of model runs, which so share one attach. */
static bool bare_run_follows(const struct campaign *campaign, const struct step *step)
{
	size_t nr = step->probes.turn + 1;

	return step->phase == PHASE_MODEL &&
	       (nr % CAMPAIGN_BARE_EVERY == 0 || nr == campaign->stages[STAGE_MODEL].planned);
}

static int take_step(struct recorder *recorder, const struct step *step, struct error *err)
{
	const struct step bare = { PHASE_BARE, { .turn = step->probes.turn } };
	int ret = run_once(recorder, step, err);

	if (!ret && campaign_take_run(&recorder->campaign))
		ret = save_run(recorder, err);
	if (!ret && bare_run_follows(&recorder->campaign, step))
		ret = run_once(recorder, &bare, err) ?: save_run(recorder, err);
	return ret;
}

static int run_campaign(struct recorder *recorder, struct error *err)
{
	const struct recorder_request *request = &recorder->request;
	struct campaign *campaign = &recorder->campaign;
	struct step step;
	int ret;

	while ((ret = campaign_next(campaign, &step, err)) > 0) {
		double start;

		/* Taking off the last stage's probes is no part of this one's time. */
		if (!step.probes.turn)
			meter_detach(&recorder->meter);
		request->ui->progress(campaign);
		start = clock_now();
		ret = take_step(recorder, &step, err);
		if (ret)
			break;
		campaign_step_done(campaign, clock_now() - start);
		if (bare_run_follows(campaign, &step))
			selector_keep_to_budget(recorder);
		if (step.phase == PHASE_MODEL && request->enough && request->enough(request->data))
			campaign->stages[STAGE_MODEL].wanted = campaign->stages[STAGE_MODEL].done;
	}
	meter_detach(&recorder->meter);
	request->ui->progress(NULL);
	return ret;
}

/* These options are about timed calls, so the survey times every function. */
static bool times_everything(const struct recorder *recorder)
{
	const struct settings *settings = &recorder->settings;

	return !settings->count_only && (recorder->applications || recorder->recipe.events.nr ||
					 settings->meter.sample_every || settings->meter.per_cpu);
}

/* Runs of one input repeat each other, and a number that was typed is kept to. */
static size_t least_runs(const struct recorder *recorder, unsigned int typed, size_t least)
{
	return typed || recorder->sweep.nr_combinations > 1 || times_everything(recorder) ? 0 :
	       least;
}

/* The runs that find causes. */
static void plan_survey(struct recorder *recorder)
{
	struct stage_runs *stages = recorder->campaign.stages;
	size_t survey = survey_runs_wanted(recorder);

	stages[STAGE_SURVEY].wanted = survey;
	stages[STAGE_SURVEY].least = least_runs(recorder, recorder->settings.survey_runs,
						LEAST_SURVEY_RUNS);
	if (recorder->request.like)
		campaign_like(&recorder->campaign, recorder->request.like);
	if (recorder->settings.count_only || times_everything(recorder))
		return;
	stages[STAGE_TIMING].wanted = least(survey, TIMING_RUNS);
	stages[STAGE_TIMING].least = stages[STAGE_SURVEY].least;
}

static void plan_profile(struct recorder *recorder)
{
	struct stage_runs *stages = recorder->campaign.stages;

	stages[STAGE_PROFILE].wanted = profile_runs_wanted(recorder, stages[STAGE_SURVEY].wanted);
	stages[STAGE_PROFILE].least = stages[STAGE_SURVEY].least ?: LEAST_MODEL_RUNS;
}

static void plan_campaign(struct recorder *recorder)
{
	const struct settings *settings = &recorder->settings;
	size_t survey = survey_runs_wanted(recorder);
	struct campaign *c = &recorder->campaign;
	struct stage_runs *stages = c->stages;

	c->rec = recorder->rec;
	c->everything = &recorder->everything;
	c->select = selector_select;
	c->data = recorder;
	c->dilation = DILATION;
	c->sampling_survey = times_everything(recorder);
	c->sampling_suspects = !settings->count_only;
	/* Functions that the user named have no survey, so their model runs do the timing. */
	c->sampling_model = !settings->count_only && c->rec->recipe.filters.nr &&
			    !recorder->applications;
	c->direct = !settings->no_direct;
	c->max_time_s = settings->max_time_s;

	stages[STAGE_WARMUP].wanted = settings->warmup;
	stages[STAGE_MODEL].wanted = model_runs_wanted(recorder);
	if (!recorder->request.enough)
		stages[STAGE_MODEL].least = least_runs(recorder, settings->runs, LEAST_MODEL_RUNS);
	c->short_by_default = stages[STAGE_MODEL].least && !settings->survey_runs &&
			      !c->suspects.nr;
	if (recorder->request.no_module) {
		c->select = NULL;
		c->sampling_model = false;
		return;
	}
	if ((recorder->survey && !recorder->request.enough) || !c->model.nr)
		plan_survey(recorder);
	if (!c->model.nr && recorder->applications) {
		stages[STAGE_BARE].wanted = survey;
	} else if (!c->model.nr) {
		stages[STAGE_DILATION].wanted = least(survey, CAMPAIGN_DILATION_RUNS);
		stages[STAGE_DILATION].least = stages[STAGE_SURVEY].least ? 2 : 0;
		stages[STAGE_BARE].wanted = least(survey, BARE_RUNS);
		stages[STAGE_BARE].least = !!stages[STAGE_SURVEY].least;
	}
	if (c->suspects.nr)
		stages[STAGE_SUSPECTS].wanted = survey;
	if (!recorder->request.enough && !recorder->request.no_causes)
		plan_profile(recorder);
}

int recorder_run(struct recorder *recorder, struct error *err)
{
	size_t earlier = recording_count_runs(recorder->rec, PHASE_MODEL);
	int ret;

	plan_campaign(recorder);
	ret = run_campaign(recorder, err);

	/* The time ran out in the middle of a run, which is no error if there is a model. */
	if (ret == -ETIME && recording_count_runs(recorder->rec, PHASE_MODEL) > earlier)
		ret = 0;
	else if (ret == -ETIME)
		error_format(err, "%s, before any model run; raise --max-time", err->msg);
	if (!ret && campaign_was_cut(&recorder->campaign))
		caveat_add(recorder->rec, "--max-time allowed fewer runs than were planned.");
	return ret ?: save(recorder, err);
}

int recorder_survey(struct recorder *recorder, struct error *err)
{
	int ret;

	/* It gets whatever time is left, and the command's deadline ends it. */
	campaign_rewind(&recorder->campaign);
	plan_survey(recorder);
	plan_profile(recorder);
	ret = run_campaign(recorder, err);
	return ret == -ETIME ? 0 : ret;
}
