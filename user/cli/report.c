// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>

#include "analysis/profile/profile_sort.h"
#include "cli/commands.h"
#include "cli/profile.h"
#include "import/load.h"

static const char help[] =
	"Usage: fncost report [OPTION]... FILE\n"
	"\n"
	"Summarise a recording or a Runs CSV, and show what each function costs.\n"
	"\n"
	"  -i, --input FILE   perf's way to name FILE\n"
	"  -s, --sort KEY     self, total, calls, samples, per-call, self-per-call,\n"
	"                     sleep, wait, p50, p90, p99, ipc, name, or an event\n"
	"  -n, --limit N      show N functions (default 20); 0 shows all\n"
	"      --per-cpu      add tables for each CPU, if FILE has them\n"
	"      --json         one JSON object, with every function\n"
	"      --html         print one HTML page, with charts\n"
	"      --folded       folded stacks, for flame graph tools\n"
	"  -o, --output FILE  write there, and not to standard output\n"
	"\n"
	"Example: fncost report --folded base.fnc | flamegraph.pl >base.svg\n";

static int report(const char *path, const struct profile_view *view, struct error *err)
{
	struct profile_view unsorted = *view;
	struct recording *rec;
	int ret;

	/* The file may have events that this machine does not know. */
	unsorted.sort = NULL;
	ret = output_spare(view->output.path, path, err) ?: cli_profile_check(&unsorted, err) ?:
	      recording_load_even_failed(path, &rec, err);
	if (ret)
		return ret;
	if (!rec->nr_functions && rec->nr_runs && rec->runs[0].sched)
		cli_warn("%s has scheduler statistics, which 'fncost sched report' shows", path);
	ret = profile_sort_check(view->sort, &rec->event_names, err) ?:
	      cli_profile_show(rec, view, err);
	recording_destroy(rec);
	return ret;
}

static int report_main(int argc, char **argv)
{
	enum { OPT_PER_CPU = 256 };
	static const struct option options[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "sort", required_argument, NULL, 's' },
		{ "limit", required_argument, NULL, 'n' },
		{ "per-cpu", no_argument, NULL, OPT_PER_CPU },
		OUTPUT_FORMAT_OPTION("folded", OUTPUT_FOLDED),
		OUTPUT_OPTIONS,
		{}
	};
	struct profile_view view = {};
	const char *input = NULL;
	int opt, status, inputs = 0;
	struct error err;

	while ((opt = getopt_long(argc, argv, ":i:s:n:o:h", options, NULL)) != -1) {
		switch (opt) {
		case 'i':
			input = optarg;
			inputs++;
			break;
		case 's':
			view.sort = optarg;
			break;
		case 'n':
			if (output_parse_limit(optarg, &view.limit, &err))
				return cli_usage("%s", err.msg);
			break;
		case OPT_PER_CPU:
			view.per_cpu = true;
			break;
		default:
			status = output_take_option(&view.output, opt, argv);
			if (status != PARSED)
				return status;
		}
	}
	if (inputs + argc - optind != 1)
		return cli_usage("report takes one file");
	return report(input ?: argv[optind], &view, &err) ? cli_fail(&err) : STATUS_OK;
}

const struct command report_command = {
	.name = "report",
	.summary = "show what a recording holds, and what each function costs",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = report_main,
};
