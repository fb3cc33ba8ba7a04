// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <jansson.h>
#include <math.h>

#include "cli/commands.h"
#include "cli/profile.h"
#include "cli/settings.h"
#include "collect/interrupt.h"
#include "recording/redact.h"

static const char help[] =
	"Usage: fncost stat [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
	"\n"
	"Count and time functions while COMMAND runs, or until Ctrl-C.\n"
	"\n"
	"  -f, --filter GLOB      these functions (default: all); see 'fncost list'\n"
	"  -f FILE:GLOB           these functions of a program or library\n"
	"  -r, --runs N           run N times, and show the mean\n"
	"      --duration TIME    watch for this long instead of running a command\n"
	SETTINGS_HELP
	"  -s, --sort KEY         as in 'fncost report'\n"
	"  -n, --limit N          show N functions (default: 20; 0 for all)\n"
	"      --json             print one JSON object\n"
	"      --html             print one HTML page, with charts\n"
	"      --folded           print folded stacks, for flame graph tools\n"
	"  -o, --output FILE      write the report to FILE\n"
	"\n"
	"Example:\n"
	"  sudo fncost stat -f 'vfs_*' -- make -j8\n";

/* Returns PARSED, or the exit status. */
static int parse_options(int argc, char **argv, struct recipe *recipe, struct profile_view *view)
{
	static const struct option options[] = {
		SETTINGS_OPTIONS,
		{ "sort", required_argument, NULL, 's' },
		{ "limit", required_argument, NULL, 'n' },
		OUTPUT_FORMAT_OPTION("folded", OUTPUT_FOLDED),
		OUTPUT_OPTIONS,
		{}
	};
	struct error err;
	int opt, index = 0, status = PARSED;

	while ((opt = getopt_long(argc, argv, "+:ho:n:s:" SETTINGS_SHORT_OPTIONS, options,
				  &index)) != -1) {
		if (opt == 's')
			view->sort = optarg;
		else if (opt == 'n' && output_parse_limit(optarg, &view->limit, &err))
			return cli_usage("%s", err.msg);
		else if (opt != 'n' && !settings_take_option(recipe, opt, options[index].name))
			status = output_take_option(&view->output, opt, argv);
		if (status != PARSED)
			return status;
	}
	while (optind < argc)
		strlist_add(&recipe->command, argv[optind++]);
	return PARSED;
}

static int measure(struct meter *meter, struct supervisor *supervisor, struct settings *settings,
		   struct error *err)
{
	struct recording *rec = meter->rec;
	struct probe_set set = {};
	struct probes probes = { .set = &set, .sampling = !settings->count_only };
	size_t runs = settings->runs ?: 1;
	int ret;

	if (runs < meter->events.nr_groups) {
		runs = meter->events.nr_groups;
		cli_warn("the events do not fit the PMU together, so they take turns over %zu runs",
			 runs);
	}
	ret = catalog_select(&meter->catalog, &rec->recipe.filters, rec, &set, err);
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

static int measure_and_show(struct recording *rec, struct settings *settings,
			    struct profile_view *view)
{
	struct supervisor supervisor = { .timeout_s = settings->timeout_s };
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
		view->extra = json_pack("{sfsf}", "attach_s", meter.attach_s,
					"detach_s", meter.detach_s);
		if (cli_profile_show(rec, view, &show_err))
			status = cli_fail(&show_err);
		json_decref(view->extra);
	}
	meter_close(&meter);
	supervisor_stop(&supervisor);
	return ret && ret != -EINTR ? cli_fail(&err) : status;
}

static int run_stat(int argc, char **argv)
{
	struct recording *rec = recording_create();
	struct settings settings = {};
	struct profile_view view = {};
	struct error err;
	int status;

	status = parse_options(argc, argv, &rec->recipe, &view);
	if (status != PARSED)
		goto out;
	if (settings_parse(&settings, &rec->recipe, &err)) {
		status = cli_usage("%s", err.msg);
		goto out;
	}
	view.per_cpu = settings.meter.per_cpu;
	if (cli_profile_check(&view, &err)) {
		status = cli_usage("%s", err.msg);
		goto out;
	}

	if (view.output.format != OUTPUT_TEXT && !view.output.path)
		settings.meter.child.output = CHILD_OUTPUT_STDERR;
	if (!rec->recipe.command.nr && !settings.meter.duration_s)
		settings.meter.duration_s = INFINITY;
	status = measure_and_show(rec, &settings, &view);
out:
	settings_clear(&settings);
	recording_destroy(rec);
	return status;
}

const struct command stat_command = {
	.name = "stat",
	.summary = "count and time kernel functions while a command runs",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = run_stat,
};
