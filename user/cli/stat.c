// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <jansson.h>
#include <math.h>

#include "cli/cli.h"
#include "cli/profile.h"
#include "collect/api.h"
#include "collect/module/api.h"
#include "measure/api.h"
#include "recording/api.h"

/* As often as perf record samples. */
#define PROFILE_NS 250000

static struct profile_view view;

static const struct opt options[] = {
	{ SETTINGS("filter duration") },
	{ SETTINGS("runs"), .help = "run N times, and show the mean" },
	{ SETTINGS("profile-event"),
	  .help = "also total the stacks by this event, such as cycles or cpu-clock" },
	{ PROBE_SETTINGS },
	{ OPT_FROM(profile_options, NULL), .to = &view },
	{}
};

static int measure(struct meter *meter, struct supervisor *supervisor, struct settings *settings,
		   struct error *err)
{
	struct recording *rec = meter->rec;
	struct probe_set set = {};
	struct probes probes = {
		.set = &set, .sampling = !settings->count_only, .direct = !settings->no_direct,
		.profile_ns = settings->meter.profile_event ? PROFILE_NS : 0,
	};
	size_t runs = settings->runs ?: 1;
	int ret;

	if (runs < meter->events.nr_groups) {
		runs = meter->events.nr_groups;
		cli_warn("the events do not fit the PMU together, so they take turns over %zu runs",
			 runs);
	}
	ret = catalog_select(&meter->catalog, &rec->recipe.filters, rec, &set, err);
	if (probes.profile_ns)
		caveat_add(rec, "The counts include the calls that sampling the stacks makes.");
	if (!ret && isinf(settings->meter.duration_s))
		cli_warn("counting until Ctrl-C");

	for (; !ret && probes.turn < runs; probes.turn++) {
		struct run run = run_init(PHASE_SURVEY);

		/* Part of a run is better than none, but would spoil the mean of whole ones. */
		settings->meter.keep_failed = !rec->nr_runs;
		supervisor_begin_run(supervisor, &run, false);
		ret = meter_run(meter, &probes, &rec->recipe.command, &run, err);
		ret = supervisor_end_run(supervisor, ret, err);
		supervisor_note_disturbance(supervisor);
	}
	meter_detach(meter);
	free(set.functions);
	return ret;
}

static int measure_and_show(struct recording *rec, struct settings *settings)
{
	struct supervisor supervisor = { .timeout_s = settings->timeout_s, .warn = cli_warn };
	int ret = 0, status = STATUS_OK;
	struct error err, show_err;
	struct meter meter = {};

	interrupt_defer();
	redact_messages(&rec->recipe);
	if (rec->recipe.command.nr)
		ret = supervisor_start(&supervisor, &settings->meter.child, rec, &err);
	ret = ret ?: meter_open(&meter, &settings->meter,
				settings->count_only ? NULL : &rec->recipe.events, rec, &err);
	meter.boot = recording_add_boot(rec, "this boot");
	ret = ret ?: measure(&meter, &supervisor, settings, &err);
	redact_recipe(&rec->recipe);
	if (*supervisor.outcome.failure)
		recording_add_failure(rec, meter.boot, supervisor.outcome.failure);

	/* What was counted is shown even if the command failed, as perf does. */
	if (rec->nr_runs) {
		view.extra = json_pack("{sfsfsI}", "attach_s", meter.attach_s,
				       "detach_s", meter.detach_s,
				       "direct_functions", (json_int_t)meter.nr_direct);
		status = cli_finish(cli_profile_show(rec, &view, &show_err), &show_err);
		json_decref(view.extra);
	}
	meter_close(&meter);
	supervisor_stop(&supervisor);
	return ret && ret != -EINTR ? cli_fail(&err) : status;
}

static int run(const struct strlist *command, struct error *err)
{
	struct recording *rec = recording_create();
	struct settings settings;
	int ret;

	strlist_extend(&cli_recipe.command, command);
	recipe_copy(&rec->recipe, &cli_recipe);
	ret = settings_parse(&settings, &cli_recipe, err);
	view.per_cpu = settings.meter.per_cpu;
	if (cli_output.format != OUTPUT_TEXT && !cli_output.path)
		settings.meter.child.output = CHILD_OUTPUT_STDERR;
	if (!command->nr && !settings.meter.duration_s)
		settings.meter.duration_s = INFINITY;

	if (ret || cli_profile_check(&view, err))
		ret = cli_usage("%s", err->msg);
	else
		ret = measure_and_show(rec, &settings);
	settings_clear(&settings);
	recording_destroy(rec);
	return ret;
}

const struct command stat_command = {
	.name = "stat",
	.summary = "count and time kernel functions while a command runs",
	.usage = "fncost stat [OPTION]... [-- COMMAND [ARGUMENT]...]\n",
	.about = "Count and time functions while COMMAND runs, or until Ctrl-C.\n"
		 "'fncost list' shows what -f selects.\n",
	.examples = "sudo fncost stat -f 'vfs_*' -- make -j8\n",
	.options = options,
	.operands = OPERANDS_COMMAND,
	.run = run,
};
