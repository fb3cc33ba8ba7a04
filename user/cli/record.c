// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/precedent.h"
#include "cli/record.h"
#include "collect/interrupt.h"
#include "collect/machine/machine.h"
#include "collect/machine/origin.h"
#include "collect/module/caveats.h"
#include "import/load.h"
#include "recording/redact.h"
#include "render/doc/text.h"

/* Seldom, since the calls that read /proc/schedstat are counted like any others. */
#define SCHED_INTERVAL_S 10

enum { OPT_LIKE = OPT_FIRST_FREE, OPT_SUSPECTS, OPT_APPEND, OPT_SHOW_OUTPUT };

static const char help[] =
	"Usage: fncost record -o FILE [OPTION]... -- COMMAND [ARGUMENT]...\n"
	"       fncost record -o FILE [OPTION]... --duration TIME\n"
	"       fncost record -o FILE [OPTION]... --like BASE\n"
	"\n"
	"Run a workload many times, and save what 'fncost compare' needs.\n"
	"\n"
	"  -o, --output FILE      the recording to make\n"
	"      --like BASE        repeat the command, options and functions of BASE\n"
	"      --suspects NEW     with --like: time only what 'compare BASE NEW' blames\n"
	"      --append           add this boot's runs to FILE\n"
	"      --param K=V1,V2    put each value in turn where COMMAND has {K}\n"
	"      --metric NAME=REGEX\n"
	"                         take a score from the output; those of hackbench,\n"
	"                         schbench, stress-ng and others are found without it\n"
	"      --duration TIME    a run watches a running workload for this long\n"
	"  -r, --runs N           model runs (default: 30)\n"
	"      --survey-runs N    runs with every function probed (default: 20)\n"
	"      --warmup N         runs to throw away first (default: 1)\n"
	"      --max-time TIME    make fewer runs rather than take longer, as in 10m\n"
	"      --budget PCT       overhead allowed in the model runs (default: 1, or\n"
	"                         up to 1.8 if that makes a much better model)\n"
	"      --sched            turn the kernel's scheduler statistics on meanwhile\n"
	"  -f, --filter GLOB      probe these functions instead of selecting some\n"
	"  -f FILE:GLOB           select among these functions of a program or library\n"
	SETTINGS_HELP
	"      --show-output      show the command's output after each run\n"
	"\n"
	"Example:\n"
	"  sudo fncost record -o base.fnc --param n=2,4,8 -- hackbench -g {n}\n"
	"  sudo fncost record -o new.fnc --like base.fnc    # on the other kernel\n";

/* Returns -1 to go on, or an exit status. */
static int parse_options(int argc, char **argv, struct record_request *request, const char **like)
{
	static const struct option options[] = {
		SETTINGS_OPTIONS,
		{ "output", required_argument, NULL, 'o' },
		{ "like", required_argument, NULL, OPT_LIKE },
		{ "suspects", required_argument, NULL, OPT_SUSPECTS },
		{ "append", no_argument, NULL, OPT_APPEND },
		{ "param", required_argument, NULL, OPT_PARAM },
		{ "metric", required_argument, NULL, OPT_METRIC },
		{ "survey-runs", required_argument, NULL, OPT_RECIPE },
		{ "warmup", required_argument, NULL, OPT_RECIPE },
		{ "max-time", required_argument, NULL, OPT_RECIPE },
		{ "sched", no_argument, NULL, OPT_RECIPE },
		{ "budget", required_argument, NULL, OPT_RECIPE },
		{ "show-output", no_argument, NULL, OPT_SHOW_OUTPUT },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int opt, index = 0;

	while ((opt = getopt_long(argc, argv, "+:ho:" SETTINGS_SHORT_OPTIONS, options,
				  &index)) != -1) {
		if (opt == 'o')
			request->output = optarg;
		else if (opt == OPT_LIKE)
			*like = optarg;
		else if (opt == OPT_SUSPECTS)
			request->suspects = optarg;
		else if (opt == OPT_APPEND)
			request->append = true;
		else if (opt == OPT_SHOW_OUTPUT)
			request->show_output = true;
		else if (!settings_take_option(&request->recipe, opt, options[index].name))
			return cli_other_option(opt, argv);
	}
	while (optind < argc)
		strlist_add(&request->recipe.command, argv[optind++]);

	if (!request->output)
		cli_usage("name the recording with -o FILE");
	else if (request->suspects && !*like)
		cli_usage("--suspects goes with --like BASE");
	else
		return -1;
	return STATUS_ERROR;
}

static int open_recording(struct recorder *recorder, const struct record_request *request,
			  struct error *err)
{
	if (request->append && !access(request->output, F_OK))
		return store_append(request->output, &recorder->store, &recorder->rec, err);
	recorder->rec = recording_create();
	return request->output ? store_create(request->output, &recorder->store, err) : 0;
}

static int configure(struct recorder *recorder, const struct record_request *request,
		     struct error *err)
{
	const struct recipe *recipe = &request->recipe;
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

	recorder->command = &recipe->command;
	recorder->show_output = request->show_output;
	recorder->plan.max_time_s = recorder->settings.max_time_s;
	meter->child.output = CHILD_OUTPUT_CAPTURE;
	meter->child.no_input = true;
	if (recorder->plan.max_time_s)
		meter->child.deadline = recorder->plan.start + recorder->plan.max_time_s;

	if (!rec->nr_runs) {
		recipe_clear(&rec->recipe);
		recipe_copy(&rec->recipe, recipe);
		redact_recipe(&rec->recipe);
		strlist_clear(&rec->param_names);
		strlist_extend(&rec->param_names, &recorder->sweep.names);
		rec->target = recipe->command.nr ? TARGET_WALL : TARGET_CPU;
		rec->same_inputs = recipe->command.nr;
		rec->all_functions = true;
	}
	return 0;
}

static int choose_functions(struct recorder *recorder, const struct record_request *request,
			    const struct recording *like, struct error *err)
{
	const struct catalog *catalog = &recorder->meter.catalog;
	const struct strlist *filters = &request->recipe.filters;
	struct recording *rec = recorder->rec;
	const struct strlist none = {};
	int ret;

	recorder->applications = applications_named(filters);
	ret = catalog_select(catalog, recorder->applications ? filters : &none, rec,
			     &recorder->everything, err) ?:
	      applications_describe(catalog->applications, rec, recorder->meter.boot, err);
	if (!ret && request->suspects)
		ret = precedent_suspects(rec, like, request->suspects, &recorder->suspects, err);
	if (ret)
		return ret;

	if (recording_count_runs(rec, PHASE_MODEL))
		return precedent_model(rec, rec, &recorder->model, err);
	/* Another build of a program may well have another path. */
	if (like && (!request->typed_filters ||
		     (recorder->applications && applications_named(&like->recipe.filters)))) {
		ret = precedent_model(rec, like, &recorder->model, err);
		recorder->survey = !request->suspects && recording_count_runs(like, PHASE_SURVEY);
	}
	if (ret || recorder->model.nr || !filters->nr ||
	    (recorder->applications && applications_have_wildcard(filters)))
		return ret;
	/* Timing a program's calls costs too much for the model runs. */
	recorder->survey |= recorder->applications;
	return catalog_select(catalog, filters, rec, &recorder->model, err);
}

int record_prepare(struct recorder *recorder, struct record_request *request,
		   const struct recording *like, struct error *err)
{
	int ret = open_recording(recorder, request, err);

	if (ret)
		return ret;
	request->typed_filters = request->recipe.filters.nr;
	recorder->notes_shown = recorder->rec->notes.nr;
	recorder->continues = like || request->append;
	if (recorder->rec->nr_runs || recorder->rec->nr_failures)
		ret = precedent_continue(&request->recipe, recorder->rec, err);
	else if (like)
		ret = precedent_repeat(&request->recipe, like, err);
	redact_messages(&request->recipe);
	return ret ?: configure(recorder, request, err);
}

/* Without --sched, take what the kernel counts anyway, if it counts anything. */
static int watch_scheduler(struct recorder *recorder, const struct recipe *recipe,
			   struct error *err)
{
	struct meter_options *meter = &recorder->settings.meter;
	struct sched_meter_options options = {
		.cpus = &meter->scope.cpus,
		.interval_s = SCHED_INTERVAL_S,
	};
	int ret = sched_meter_open(&meter->sched, &options, err);

	if (facts_get(&recipe->options, "sched"))
		return ret ?: sched_sysctl_enable(&recorder->sched_sysctl, err);
	if (ret && ret != -ENOENT)
		caveat_add(recorder->rec, "There are no scheduler statistics: %s.", err->msg);
	return 0;
}

static int supervise(struct recorder *recorder, const struct recipe *recipe,
		     const struct recording *like, struct error *err)
{
	struct supervisor *supervisor = &recorder->supervisor;
	struct settings *settings = &recorder->settings;
	struct recipe hidden;

	supervisor->timeout_s = settings->timeout_s;
	supervisor->dear_probes = settings->meter.sample_every ||
				  applications_named(&recipe->filters);
	supervisor->plan = &recorder->plan;
	recipe_copy(&hidden, recipe);
	redact_recipe(&hidden);
	supervisor_learn(supervisor, recorder->rec, &hidden);
	if (like)
		supervisor_learn(supervisor, like, &hidden);
	recipe_clear(&hidden);
	return supervisor_start(supervisor, &settings->meter.child, recorder->rec, err);
}

int record_measure(struct recorder *recorder, const struct record_request *request,
		   const struct recording *like, struct error *err)
{
	struct recording *rec = recorder->rec;
	int ret = request->recipe.command.nr ? supervise(recorder, &request->recipe, like, err) : 0;

	ret = ret ?: meter_open(&recorder->meter, &recorder->settings.meter,
				recorder->settings.count_only ? NULL : &request->recipe.events, rec,
				err);
	ret = ret ?: watch_scheduler(recorder, &request->recipe, err);
	if (ret)
		return ret;
	if (recorder->store)
		origin_mark(&rec->recipe);
	recorder->meter.boot = machine_add_boot(rec);
	return precedent_check_kernel(rec, recorder->meter.boot, err) ?:
	       choose_functions(recorder, request, like, err) ?:
	       recorder_run(recorder, err);
}

static int record(struct recorder *recorder, struct record_request *request, const char *like_path,
		  struct error *err)
{
	struct recording *like = NULL;
	int ret = like_path ? recording_load(like_path, &like, err) : 0;

	ret = ret ?: record_prepare(recorder, request, like, err) ?:
	      record_measure(recorder, request, like, err);
	recording_destroy(like);
	return ret;
}

void record_release(struct recorder *recorder)
{
	meter_close(&recorder->meter);
	supervisor_stop(&recorder->supervisor);
	sched_meter_close(recorder->settings.meter.sched);
	sched_sysctl_restore(&recorder->sched_sysctl);
	if (recorder->store)
		store_close(recorder->store);
	free(recorder->everything.functions);
	free(recorder->model.functions);
	free(recorder->suspects.functions);
	sweep_clear(&recorder->sweep);
	settings_clear(&recorder->settings);
	recording_destroy(recorder->rec);
}

static int run_record(int argc, char **argv)
{
	struct recorder recorder = { .plan.start = clock_now() };
	struct record_request request = {};
	const char *like = NULL;
	struct error err;
	int status;

	status = parse_options(argc, argv, &request, &like);
	if (status < 0) {
		interrupt_defer();
		status = record(&recorder, &request, like, &err) ? cli_fail(&err) : STATUS_OK;
	}
	if (recorder.saved)
		text_wrap(stderr, "", "Saved %zu run%s in %s.", recorder.saved,
			  text_plural(recorder.saved), request.output);
	if (recorder.rec && recorder.rec->nr_failures)
		text_wrap(stderr, "", "%s has a run that failed, so no verdict can rest on it.",
			  request.output);
	record_release(&recorder);
	recipe_clear(&request.recipe);
	interrupt_deliver();
	return status;
}

const struct command record_command = {
	.name = "record",
	.summary = "record a workload, for 'compare'",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = run_record,
};
