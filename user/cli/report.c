// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <limits.h>

#include "analysis/profile_sort.h"
#include "cli/commands.h"
#include "cli/profile.h"
#include "recording/load.h"
#include "util/file.h"

static const char help[] =
	"Usage: fncost report [OPTION]... FILE\n"
	"\n"
	"Summarise a recording or a Runs CSV, and show what each function costs.\n"
	"\n"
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
	if (view->output.path && file_is_same(path, view->output.path))
		return error_set(err, -EEXIST, "%s is the input; give -o another name", path);
	ret = cli_profile_check(&unsorted, err) ?: recording_load(path, &rec, err);
	if (ret)
		return ret;
	ret = profile_sort_check(view->sort, &rec->event_names, err) ?:
	      cli_profile_show(rec, view, err);
	recording_destroy(rec);
	return ret;
}

static int report_main(int argc, char **argv)
{
	enum { OPT_PER_CPU = 256 };
	static const struct option options[] = {
		{ "sort", required_argument, NULL, 's' },
		{ "limit", required_argument, NULL, 'n' },
		{ "per-cpu", no_argument, NULL, OPT_PER_CPU },
		OUTPUT_FORMAT_OPTION("folded", OUTPUT_FOLDED),
		OUTPUT_OPTIONS,
		{}
	};
	struct profile_view view = {};
	struct error err;
	int opt, status;

	while ((opt = getopt_long(argc, argv, ":s:n:o:h", options, NULL)) != -1) {
		switch (opt) {
		case 's':
			view.sort = optarg;
			break;
		case 'n':
			if (cli_parse_uint("--limit", optarg, 0, INT_MAX, &view.limit, &err))
				return cli_fail(&err);
			view.limit = view.limit ?: UINT_MAX;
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
	if (argc - optind != 1)
		return cli_usage("report takes one file");
	return report(argv[optind], &view, &err) ? cli_fail(&err) : STATUS_OK;
}

const struct command report_command = {
	.name = "report",
	.summary = "show what a recording holds, and what each function costs",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = report_main,
};
