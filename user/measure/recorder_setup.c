// SPDX-License-Identifier: GPL-2.0
/* What comes before the first run of a recorder, and after the last. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/machine/api.h"
#include "collect/module/api.h"
#include "measure/recorder.h"
#include "measure/repeat.h"
#include "recording/api.h"

/* Seldom, since the calls that read /proc/schedstat are counted like any others. */
#define SCHED_INTERVAL_S 10

static int open_recording(struct recorder *recorder, struct error *err)
{
	const char *path = recorder->request.path;

	if (recorder->request.append && !access(path, F_OK))
		return store_append(path, &recorder->store, &recorder->rec, err);
	recorder->rec = recording_create();
	return path ? store_create(path, &recorder->store, err) : 0;
}

/* From the recording that is added to, or else from the one that is repeated. */
static int complete_recipe(struct recorder *recorder, const struct recipe *typed, struct error *err)
{
	const struct recording *rec = recorder->rec;
	bool adding = rec->nr_runs || rec->nr_failures;
	const struct recording *earlier = adding ? rec : recorder->request.like;
	struct recipe *recipe = &recorder->recipe;
	int ret = 0;

	recipe_copy(recipe, typed);
	if (earlier)
		ret = repeat_recipe(recipe, earlier, err) ?:
		      recorder->request.ui->approve(typed, recipe, earlier, err);
	redact_messages(recipe);
	return ret ?: adding ? repeat_check_recipe(recipe, rec, err) : 0;
}

static int configure(struct recorder *recorder, struct error *err)
{
	const struct recipe *recipe = &recorder->recipe;
	struct meter_options *meter = &recorder->settings.meter;
	struct recording *rec = recorder->rec;
	int ret;

	ret = settings_parse(&recorder->settings, recipe, err) ?:
	      sweep_parse(&recorder->sweep, &recipe->params, &recipe->command, err);
	if (ret)
		return ret;
	if (!recipe->command.nr && !meter->duration_s)
		return error_set(err, -EINVAL,
				 "give a command after --, or --duration for a workload that is running");
	if (meter->duration_s && meter->scope.cpus.nr && (meter->scope.pid || meter->scope.cgroup))
		return error_set(err, -EINVAL,
				 "--duration cannot tell a task's CPU time by CPU; leave out --cpu");

	meter->child.output = CHILD_OUTPUT_CAPTURE;
	meter->child.no_input = true;
	meter->no_module = recorder->request.no_module;
	if (recorder->settings.max_time_s)
		meter->child.deadline = recorder->campaign.start + recorder->settings.max_time_s;

	if (!rec->nr_runs) {
		recipe_clear(&rec->recipe);
		recipe_copy(&rec->recipe, recipe);
		redact_recipe(&rec->recipe);
		strlist_clear(&rec->param_names);
		strlist_extend(&rec->param_names, &recorder->sweep.names);
		rec->target = recipe->command.nr ? TARGET_WALL : TARGET_CPU;
		rec->same_inputs = recipe->command.nr;
		rec->all_functions = !meter->no_module;
	}
	return 0;
}

static int choose_functions(struct recorder *recorder, struct error *err)
{
	const struct recorder_request *request = &recorder->request;
	struct probe_set *model = &recorder->campaign.model;
	const struct recording *like = request->like;
	const struct catalog *catalog = &recorder->meter.catalog;
	const struct strlist *filters = &recorder->recipe.filters;
	struct recording *rec = recorder->rec;
	const struct strlist none = {};
	int ret;

	recorder->applications = applications_named(filters);
	ret = catalog_select(catalog, recorder->applications ? filters : &none, rec,
			     &recorder->everything, err) ?:
	      applications_describe(catalog->applications, rec, recorder->meter.boot, err);
	if (!ret && request->suspects)
		ret = repeat_suspects(rec, like, request->suspects, &recorder->campaign.suspects,
				      err);
	if (ret)
		return ret;

	if (recording_count_runs(rec, PHASE_MODEL))
		return repeat_model(rec, rec, model, err);
	/* Another build of a program may well have another path. */
	if (like && (!recorder->typed_filters ||
		     (recorder->applications && applications_named(&like->recipe.filters)))) {
		ret = repeat_model(rec, like, model, err);
		recorder->survey = !request->suspects && !request->no_causes &&
				   recording_count_runs(like, PHASE_SURVEY);
	}
	if (ret || model->nr || !filters->nr ||
	    (recorder->applications && applications_have_wildcard(filters)))
		return ret;
	/* Timing a program's calls costs too much for the model runs. */
	recorder->survey |= recorder->applications;
	return catalog_select(catalog, filters, rec, model, err);
}

int recorder_open(struct recorder *recorder, const struct recorder_request *request,
		  const struct recipe *typed, struct error *err)
{
	int ret;

	*recorder = (struct recorder){
		.request = *request,
		.campaign.start = request->began ?: clock_now(),
		.typed_filters = typed->filters.nr,
	};
	ret = open_recording(recorder, err);
	if (ret)
		return ret;
	recorder->notes_shown = recorder->rec->notes.nr;
	return complete_recipe(recorder, typed, err) ?: configure(recorder, err);
}

/* Without --sched, take what the kernel counts anyway, if it counts anything. */
static int watch_scheduler(struct recorder *recorder, struct error *err)
{
	struct meter_options *meter = &recorder->settings.meter;
	struct sched_meter_options options = {
		.cpus = &meter->scope.cpus,
		.interval_s = SCHED_INTERVAL_S,
	};
	int ret = sched_meter_open(&meter->sched, &options, err);

	if (recorder->settings.sched)
		return ret ?: sched_sysctl_enable(&recorder->sched_sysctl, err);
	if (ret && ret != -ENOENT)
		caveat_add(recorder->rec, "There are no scheduler statistics: %s.", err->msg);
	return 0;
}

static int supervise(struct recorder *recorder, struct error *err)
{
	const struct recording *like = recorder->request.like;
	const struct recipe *recipe = &recorder->recipe;
	struct supervisor *supervisor = &recorder->supervisor;
	struct settings *settings = &recorder->settings;
	struct recipe hidden;

	supervisor->timeout_s = settings->timeout_s;
	supervisor->dear_probes = settings->meter.sample_every ||
				  applications_named(&recipe->filters);
	supervisor->warn = recorder->request.ui->warn;
	recipe_copy(&hidden, recipe);
	redact_recipe(&hidden);
	supervisor_learn(supervisor, recorder->rec, &hidden);
	if (like)
		supervisor_learn(supervisor, like, &hidden);
	recipe_clear(&hidden);
	return supervisor_start(supervisor, &settings->meter.child, recorder->rec, err);
}

int recorder_start(struct recorder *recorder, struct error *err)
{
	const struct settings *settings = &recorder->settings;
	const struct strlist *events = settings->count_only ? NULL : &recorder->recipe.events;
	struct recording *rec = recorder->rec;
	int ret = (recorder->recipe.command.nr ? supervise(recorder, err) : 0) ?:
		  meter_open(&recorder->meter, &settings->meter, events, rec, err) ?:
		  watch_scheduler(recorder, err);

	if (ret)
		return ret;
	if (recorder->store)
		origin_mark(&rec->recipe);
	recorder->meter.boot = machine_add_boot(rec);
	return repeat_check_kernel(rec, recorder->meter.boot, err) ?:
	       recorder->request.no_module ? 0 : choose_functions(recorder, err);
}

void recorder_close(struct recorder *recorder)
{
	meter_close(&recorder->meter);
	supervisor_stop(&recorder->supervisor);
	sched_meter_close(recorder->settings.meter.sched);
	sched_sysctl_restore(&recorder->sched_sysctl);
	store_close(recorder->store);
	free(recorder->everything.functions);
	campaign_clear(&recorder->campaign);
	sweep_clear(&recorder->sweep);
	settings_clear(&recorder->settings);
	recipe_clear(&recorder->recipe);
	recording_destroy(recorder->rec);
}
