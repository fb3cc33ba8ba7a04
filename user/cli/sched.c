// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "collect/api.h"
#include "import/api.h"
#include "measure/api.h"
#include "render/api.h"

#define MIN_INTERVAL_S 0.01
/* The end of a run gets a live line if it is at least this part of an interval. */
#define MIN_LAST_STEP 0.1

static struct sched_request request = { .runs = 1, .warn = cli_warn };

static const struct opt report_options[] = {
	{ OPT_FROM(settings_options, "cpu"), .parse = opt_cpus, .to = &request.cpus,
	  .help = "only these CPUs" },
	{ OUTPUT("verbose"), .help = "every field, for each node, package, core, CPU and task" },
	{ OUTPUT("json html output") },
	{}
};

static const struct opt record_options[] = {
	{ "output", 'o', "FILE", "save a recording there", OPT_TEXT(request.recording) },
	{ OPT_FROM(settings_options, "runs"), .parse = opt_uint, .to = &request.runs,
	  .help = "run N times, so that 'diff' can tell a change from noise" },
	{ OPT_FROM(settings_options, "duration"), .parse = opt_seconds, .to = &request.duration_s },
	{ OPT_FROM(settings_options, "timeout"), .parse = opt_seconds, .to = &request.timeout_s },
	{ "interval", 'i', "TIME", "between two readings of the file",
	  OPT_SECONDS(request.interval_s), .min = MIN_INTERVAL_S },
	{ "no-tasks", 0, NULL, "do not follow COMMAND's tasks", OPT_FLAG(request.no_tasks) },
	{ "wakeups", 0, NULL, "load the module, which times each wake-up if it is loaded",
	  opt_constant, .to = &request.wakeups, .constant = WAKEUPS_ALWAYS },
	{ "no-wakeups", 0, NULL, "leave the module alone",
	  opt_constant, .to = &request.wakeups, .constant = WAKEUPS_NEVER },
	{ OPT_FROM(report_options, "cpu verbose html") },
	{ OUTPUT("json"), .help = "print one JSON object; for 'live', one a line" },
	{}
};

static int show_report(const struct recording *rec, struct error *err)
{
	struct sched_report report;
	int ret = sched_report_init(&report, rec, &request.cpus, err);

	if (!ret && cli_output.format == OUTPUT_JSON)
		sched_report_print_json(output_open(), &report);
	else if (!ret)
		sched_report_print(output_open(), &report, output_doc_format(), cli_output.verbose);
	sched_report_clear(&report);
	return ret;
}

static int run_record(const struct strlist *command, struct error *err)
{
	int ret, status = STATUS_OK;
	struct recording *rec;
	struct error show_err;

	if (command->nr && request.duration_s)
		return cli_usage("give --duration or a command, not both");
	if (request.runs > 1 && !command->nr && !request.duration_s)
		return cli_usage("--runs needs a command or --duration");
	if (request.timeout_s && !command->nr)
		return cli_usage("--timeout needs a command");
	request.command = command->nr ? command->items : NULL;
	request.owns_stdout = cli_output.format != OUTPUT_TEXT;

	interrupt_defer();
	rec = recording_create();
	ret = sched_record(&request, rec, err);
	/* What was counted is shown even if the command failed. */
	if (rec->nr_runs && !(request.on_step && request.owns_stdout)) {
		if (request.on_step)
			putchar('\n');
		status = cli_finish(show_report(rec, &show_err), &show_err);
	}
	if (ret && ret != -EINTR)
		status = cli_fail(err);
	recording_destroy(rec);
	/* With no other end, Ctrl-C is how to finish. */
	if (request.command || request.duration_s)
		interrupt_deliver();
	return status;
}

static void show_step(struct schedstat *step, double seconds, void *data UNUSED)
{
	bool json = cli_output.format == OUTPUT_JSON;
	static double shown_s;
	struct sched_source source;
	struct sched_group all;

	if (shown_s && seconds < MIN_LAST_STEP * request.interval_s)
		return;
	if (!shown_s && !json)
		sched_live_print_heading(stdout);
	shown_s += seconds;
	schedstat_mark_disabled(step);
	if (request.cpus.nr)
		schedstat_restrict(step, &request.cpus);
	sched_source_init(&source, step, seconds);
	sched_group_init(&all, &source, -1, NULL);
	if (json)
		sched_live_print_json(stdout, &all, shown_s, seconds);
	else
		sched_live_print_text(stdout, &all, shown_s, seconds);
	sched_group_clear(&all);
	sched_source_clear(&source);
	/* This thread blocks SIGPIPE, so it has to pass on that the reader has gone. */
	if (fflush(stdout) && errno == EPIPE)
		kill(getpid(), SIGTERM);
}

static int run_live(const struct strlist *command, struct error *err)
{
	if (cli_output.format == OUTPUT_HTML)
		return cli_usage("--html does not go with live; use record");
	request.on_step = show_step;
	request.interval_s = request.interval_s ?: 1;
	return run_record(command, err);
}

static int run_report(const struct strlist *files, struct error *err)
{
	struct recording *rec = NULL;
	int ret;

	if (!files->nr)
		return cli_usage("name a recording, or two copies of /proc/schedstat");
	ret = schedstat_load(files->items, files->nr, &rec, err) ?: show_report(rec, err);
	recording_destroy(rec);
	return ret;
}

static void show_diff(FILE *out, const struct sched_report *reports)
{
	struct sched_diff diff;

	sched_diff_init(&diff, &reports[BASE], &reports[NEW], request.cpus.nr);
	if (cli_output.format == OUTPUT_JSON)
		sched_diff_print_json(out, &diff);
	else
		sched_diff_print(out, &diff, output_doc_format(), cli_output.verbose);
	sched_diff_clear(&diff);
}

/* How many of the files are BASE's, or 0 if they make no two sides. */
static size_t count_base_files(const struct strlist *files)
{
	if (files->nr == 2 || files->nr == 4)
		return files->nr / 2;
	if (files->nr != 3)
		return 0;
	if (schedstat_is_recording(files->items[0]))
		return 1;
	return schedstat_is_recording(files->items[2]) ? 2 : 0;
}

static int run_diff(const struct strlist *files, struct error *err)
{
	size_t first = count_base_files(files);
	struct sched_report reports[NR_SIDES] = {};
	struct recording *recs[NR_SIDES] = {};
	int ret;

	if (!first)
		return cli_usage("each side is a recording, or two copies of /proc/schedstat");
	ret = schedstat_load(files->items, first, &recs[BASE], err) ?:
	      schedstat_load(files->items + first, files->nr - first, &recs[NEW], err) ?:
	      sched_report_init(&reports[BASE], recs[BASE], &request.cpus, err) ?:
	      sched_report_init(&reports[NEW], recs[NEW], &request.cpus, err);
	if (!ret)
		show_diff(output_open(), reports);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		sched_report_clear(&reports[side]);
		recording_destroy(recs[side]);
	}
	return ret;
}

static const struct command record = {
	"record", .options = record_options, .operands = OPERANDS_COMMAND, .run = run_record,
};

static const struct command live = {
	"live", .options = record_options, .operands = OPERANDS_COMMAND, .run = run_live,
};

static const struct command report = { "report", .options = report_options, .run = run_report };
static const struct command diff = { "diff", .options = report_options, .run = run_diff };
static const struct command *const actions[] = { &record, &live, &report, &diff, NULL };

const struct command sched_command = {
	.name = "sched",
	.summary = "record, show and compare the scheduler's statistics",
	.usage = "fncost sched record [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
		 "fncost sched live [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
		 "fncost sched report [OPTION]... FILE | BEFORE AFTER\n"
		 "fncost sched diff [OPTION]... BASE NEW | BEFORE AFTER BEFORE AFTER\n",
	.about = "The scheduler's statistics, from /proc/schedstat. None of this needs the module.\n"
		 "'record' turns them on, runs COMMAND or waits for Ctrl-C, and reports; 'live'\n"
		 "also prints a line each second. FILE, BASE and NEW are recordings, and BEFORE\n"
		 "and AFTER are copies of /proc/schedstat.\n",
	.examples = "sudo fncost sched record -o base.fnc -- hackbench\n"
		    "sudo fncost sched record -o new.fnc -- hackbench    # on the other kernel\n"
		    "fncost sched diff base.fnc new.fnc\n",
	.actions = actions,
	.filler = "stats",	/* perf says "sched stats record" */
};
