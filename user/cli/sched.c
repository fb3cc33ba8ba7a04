// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/sched_record.h"
#include "cli/supervisor.h"
#include "collect/interrupt.h"
#include "import/schedstat_load.h"
#include "recording/bounds.h"
#include "render/html/html_pages.h"
#include "render/sched.h"
#include "util/alloc.h"

#define MIN_INTERVAL_S 0.01

static const char help[] =
	"Usage: fncost sched record [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
	"       fncost sched live [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
	"       fncost sched report [OPTION]... FILE | BEFORE AFTER\n"
	"       fncost sched diff [OPTION]... BASE NEW | BEFORE AFTER BEFORE AFTER\n"
	"\n"
	"The scheduler's statistics, from /proc/schedstat. None of this needs the module.\n"
	"'record' turns them on, runs COMMAND or waits for Ctrl-C, and reports; 'live'\n"
	"also prints a line each second. FILE, BASE and NEW are recordings, and BEFORE\n"
	"and AFTER are copies of /proc/schedstat.\n"
	"\n"
	"  -C, --cpu LIST       only these CPUs\n"
	"  -v, --verbose        every field, for each node, package, core, CPU and task\n"
	"      --json           the same as one JSON object; for 'live', one a line\n"
	"      --html           print one HTML page, with charts\n"
	"  -o, --output FILE    'record', 'live': save a recording there\n"
	"                       'report', 'diff': write there, and not to standard output\n"
	"\n"
	"For 'record' and 'live':\n"
	"  -r, --runs N         run N times, so that 'diff' can tell a change from noise\n"
	"      --duration TIME  with no COMMAND, stop after this long\n"
	SUPERVISOR_HELP
	"  -i, --interval TIME  between two readings of the file\n"
	"      --no-tasks       do not follow COMMAND's tasks\n"
	"      --wakeups        load the module, which times each wake-up if it is loaded\n"
	"      --no-wakeups     leave the module alone\n"
	"\n"
	"Example:\n"
	"  sudo fncost sched record -o base.fnc -- hackbench\n"
	"  sudo fncost sched record -o new.fnc -- hackbench    # on the other kernel\n"
	"  fncost sched diff base.fnc new.fnc\n";

struct arguments {
	struct sched_request request;
	struct output output;
	bool verbose;
	char **rest;
	size_t nr_rest;
};

enum { OPT_DURATION = 256, OPT_NO_TASKS, OPT_WAKEUPS, OPT_NO_WAKEUPS, OPT_TIMEOUT };

/* Those for recording come first, so that the rest can be had without them. */
#define NR_RECORD_OPTIONS 7
static const struct option options[] = {
	{ "runs", required_argument, NULL, 'r' },
	{ "duration", required_argument, NULL, OPT_DURATION },
	{ "timeout", required_argument, NULL, OPT_TIMEOUT },
	{ "interval", required_argument, NULL, 'i' },
	{ "no-tasks", no_argument, NULL, OPT_NO_TASKS },
	{ "wakeups", no_argument, NULL, OPT_WAKEUPS },
	{ "no-wakeups", no_argument, NULL, OPT_NO_WAKEUPS },
	{ "cpu", required_argument, NULL, 'C' },
	{ "verbose", no_argument, NULL, 'v' },
	OUTPUT_OPTIONS,
	{}
};

/* Returns 1 for an option that is none of ours. */
static int take_option(int opt, struct arguments *args, struct error *err)
{
	struct sched_request *request = &args->request;

	switch (opt) {
	case 'r':
		return cli_parse_uint("--runs", optarg, 1, MAX_RUNS, &request->runs, err);
	case OPT_DURATION:
		return cli_parse_seconds("--duration", optarg, &request->duration_s, err);
	case OPT_TIMEOUT:
		return cli_parse_seconds("--timeout", optarg, &request->timeout_s, err);
	case 'i':
		return cli_parse_seconds("--interval", optarg, &request->interval_s, err);
	case 'C':
		cpulist_clear(&request->cpus);
		return cpulist_parse(&request->cpus, optarg, err);
	case OPT_NO_TASKS:
		request->no_tasks = true;
		return 0;
	case OPT_WAKEUPS:
	case OPT_NO_WAKEUPS:
		request->wakeups = opt == OPT_WAKEUPS ? WAKEUPS_ALWAYS : WAKEUPS_NEVER;
		return 0;
	case 'v':
		args->verbose = true;
		return 0;
	default:
		return 1;
	}
}

/* Returns PARSED, or the exit status. */
static int parse_options(int argc, char **argv, bool recording, struct arguments *args)
{
	const struct option *known = recording ? options : options + NR_RECORD_OPTIONS;
	struct error err;
	int opt;

	while ((opt = getopt_long(argc, argv, recording ? "+:r:i:C:vo:h" : ":C:vo:h", known,
				  NULL)) != -1) {
		int ret = take_option(opt, args, &err);

		if (ret < 0)
			return cli_usage("%s", err.msg);
		ret = ret ? output_take_option(&args->output, opt, argv) : PARSED;
		if (ret != PARSED)
			return ret;
	}
	args->rest = argv + optind;
	args->nr_rest = (size_t)(argc - optind);
	return PARSED;
}

static int show_report(const struct recording *rec, const struct arguments *args,
		       const char *output, struct error *err)
{
	struct sched_report report;
	FILE *out;
	int ret = sched_report_init(&report, rec, &args->request.cpus, err) ?:
		  cli_output_open(output, &out, err);

	if (!ret && args->output.format == OUTPUT_JSON)
		sched_report_print_json(out, &report);
	else if (!ret && args->output.format == OUTPUT_HTML)
		sched_report_print_html(out, &report, args->verbose);
	else if (!ret)
		sched_report_print_text(out, &report, args->verbose);
	sched_report_clear(&report);
	return ret ?: cli_output_close(out, err);
}

static int run_record(struct arguments *args)
{
	struct sched_request *request = &args->request;
	struct error err, show_err;
	int ret, status = STATUS_OK;
	struct recording *rec;

	if (args->nr_rest && request->duration_s)
		return cli_usage("give --duration or a command, not both");
	if (request->runs > 1 && !args->nr_rest && !request->duration_s)
		return cli_usage("--runs needs a command or --duration");
	if (request->timeout_s && !args->nr_rest)
		return cli_usage("--timeout needs a command");
	if (request->interval_s && request->interval_s < MIN_INTERVAL_S)
		return cli_usage("--interval has to be at least %g s", MIN_INTERVAL_S);
	request->command = args->nr_rest ? args->rest : NULL;
	request->json = args->output.format != OUTPUT_TEXT;
	request->recording = args->output.path;

	interrupt_defer();
	rec = recording_create();
	ret = sched_record(request, rec, &err);
	/* What was counted is shown even if the command failed. */
	if (rec->nr_runs && !(request->live && request->json)) {
		if (request->live)
			putchar('\n');
		if (show_report(rec, args, NULL, &show_err))
			status = cli_fail(&show_err);
	}
	if (ret && ret != -EINTR)
		status = cli_fail(&err);
	recording_destroy(rec);
	/* With no other end, Ctrl-C is how to finish. */
	if (request->command || request->duration_s)
		interrupt_deliver();
	return status;
}

static int run_live(struct arguments *args)
{
	if (args->output.format == OUTPUT_HTML)
		return cli_usage("--html does not go with live; use record");
	args->request.live = true;
	return run_record(args);
}

static int check_output(const struct arguments *args, struct error *err)
{
	return output_check(args->output.path, args->rest, args->nr_rest, err);
}

static int run_report(struct arguments *args)
{
	struct recording *rec = NULL;
	struct error err;
	int ret;

	if (!args->nr_rest)
		return cli_usage("name a recording, or two copies of /proc/schedstat");
	ret = check_output(args, &err) ?: schedstat_load(args->rest, args->nr_rest, &rec, &err) ?:
	      show_report(rec, args, args->output.path, &err);
	recording_destroy(rec);
	return ret ? cli_fail(&err) : STATUS_OK;
}

static int show_diff(const struct sched_report *reports, const struct arguments *args,
		     struct error *err)
{
	struct sched_diff diff;
	FILE *out;
	int ret = cli_output_open(args->output.path, &out, err);

	if (ret)
		return ret;
	sched_diff_init(&diff, &reports[BASE], &reports[NEW], args->request.cpus.nr);
	if (args->output.format == OUTPUT_JSON)
		sched_diff_print_json(out, &diff);
	else if (args->output.format == OUTPUT_HTML)
		sched_diff_print_html(out, &diff, args->verbose);
	else
		sched_diff_print_text(out, &diff, args->verbose);
	sched_diff_clear(&diff);
	return cli_output_close(out, err);
}

/* How many of the files are BASE's, or 0 if they make no two sides. */
static size_t count_base_files(const struct arguments *args)
{
	if (args->nr_rest == 2 || args->nr_rest == 4)
		return args->nr_rest / 2;
	if (args->nr_rest != 3)
		return 0;
	if (schedstat_is_recording(args->rest[0]))
		return 1;
	return schedstat_is_recording(args->rest[2]) ? 2 : 0;
}

static int run_diff(struct arguments *args)
{
	size_t first = count_base_files(args);
	struct sched_report reports[NR_SIDES] = {};
	struct recording *recs[NR_SIDES] = {};
	struct error err;
	int ret;

	if (!first)
		return cli_usage("each side is a recording, or two copies of /proc/schedstat");
	ret = check_output(args, &err) ?:
	      schedstat_load(args->rest, first, &recs[BASE], &err) ?:
	      schedstat_load(args->rest + first, args->nr_rest - first, &recs[NEW], &err) ?:
	      sched_report_init(&reports[BASE], recs[BASE], &args->request.cpus, &err) ?:
	      sched_report_init(&reports[NEW], recs[NEW], &args->request.cpus, &err) ?:
	      show_diff(reports, args, &err);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		sched_report_clear(&reports[side]);
		recording_destroy(recs[side]);
	}
	return ret ? cli_fail(&err) : STATUS_OK;
}

static int run_sched(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(struct arguments *args);
		bool records;
	} actions[] = {
		{ "record", run_record, true },
		{ "live", run_live, true },
		{ "report", run_report, false },
		{ "diff", run_diff, false },
	};
	struct arguments args = { .request.runs = 1 };

	/* perf says "sched stats record". */
	if (argc > 1 && !strcmp(argv[1], "stats")) {
		argc--;
		argv++;
	}
	if (argc > 1 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")))
		return cli_other_option('h', argv);
	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(actions); i++) {
		int status;

		if (strcmp(argv[1], actions[i].name) != 0)
			continue;
		status = parse_options(argc - 1, argv + 1, actions[i].records, &args);
		if (status == PARSED)
			status = actions[i].run(&args);
		cpulist_clear(&args.request.cpus);
		return status;
	}
	return cli_usage("sched is followed by record, live, report or diff");
}

const struct command sched_command = {
	.name = "sched",
	.summary = "record, show and compare the scheduler's statistics",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = run_sched,
};
