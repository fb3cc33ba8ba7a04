// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/runs/time_driven.h"
#include "cli/commands.h"
#include "cli/compare.h"
#include "import/load.h"
#include "recording/spelling.h"
#include "render/compare.h"
#include "render/html/html_pages.h"

struct request {
	const char *paths[NR_SIDES];
	struct output output;
	struct compare_options options;
};

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, struct request *req)
{
	enum { OPT_THRESHOLD = 256, OPT_SAME_INPUTS, OPT_SAME_BOOT };
	static const struct option options[] = {
		{ "threshold", required_argument, NULL, OPT_THRESHOLD },
		{ "same-inputs", no_argument, NULL, OPT_SAME_INPUTS },
		{ "same-boot", no_argument, NULL, OPT_SAME_BOOT },
		{ "verbose", no_argument, NULL, 'v' },
		OUTPUT_FORMAT_OPTION("mail", OUTPUT_MAIL),
		OUTPUT_OPTIONS,
		{}
	};
	struct error err;
	int opt, status;

	while ((opt = getopt_long(argc, argv, ":o:vh", options, NULL)) != -1) {
		switch (opt) {
		case OPT_THRESHOLD:
			if (cli_parse_double("--threshold", optarg, 0, 1000,
					     &req->options.threshold_pct, &err))
				return cli_usage("%s", err.msg);
			break;
		case OPT_SAME_BOOT:
			req->options.same_boot = true;
			break;
		case OPT_SAME_INPUTS:
			req->options.same_inputs = true;
			break;
		default:
			status = output_take_option(&req->output, opt, argv);
			if (status != PARSED)
				return status;
		}
	}
	if (argc - optind != 2)
		return cli_usage("compare takes two recordings: BASE and NEW");
	if (output_check(req->output.path, argv + optind, NR_SIDES, &err))
		return cli_fail(&err);
	req->paths[BASE] = argv[optind];
	req->paths[NEW] = argv[optind + 1];
	return PARSED;
}

int verdict_status(enum verdict verdict)
{
	if (verdict == VERDICT_REGRESSION)
		return STATUS_REGRESSION;
	return verdict == VERDICT_INCONCLUSIVE ? STATUS_INCONCLUSIVE : STATUS_OK;
}

static void print_html(FILE *out, const struct comparison *comparison)
{
	struct flame flame = flame_compare(comparison->sides[BASE].rec, comparison->sides[NEW].rec);

	compare_print_html(out, comparison, &flame);
	free(flame.frames);
}

int compare_report(const struct comparison *comparison, const struct output *output)
{
	struct error err;
	FILE *out;

	if (cli_output_open(output->path, &out, &err))
		return cli_fail(&err);
	if (output->format == OUTPUT_JSON)
		compare_print_json(out, comparison);
	else if (output->format == OUTPUT_HTML)
		print_html(out, comparison);
	else if (output->format == OUTPUT_KTAP)
		compare_print_ktap(out, comparison);
	else if (output->format == OUTPUT_MAIL)
		compare_print_mail(out, comparison);
	else
		compare_print_text(out, comparison, output->verbose);
	if (cli_output_close(out, &err))
		return cli_fail(&err);
	return verdict_status(comparison->decision.verdict);
}

int compare_load(const char *const paths[NR_SIDES], struct recording **base,
		 struct recording **new, struct error *err)
{
	int ret = recording_load_even_failed(paths[BASE], base, err);

	if (ret)
		return ret;
	ret = recording_load_even_failed(paths[NEW], new, err);
	if (!ret) {
		spelling_adopt(*new, *base);
		ret = metric_adopt_units(*new, *base, err);
		if (ret)
			recording_destroy(*new);
	}
	if (ret)
		recording_destroy(*base);
	return ret;
}

static int run(int argc, char **argv)
{
	struct request req = { .options.threshold_pct = DEFAULT_THRESHOLD_PCT };
	int status = parse(argc, argv, &req);
	struct comparison comparison;
	struct recording *base, *new;
	struct error err;

	if (status != PARSED)
		return status;
	if (compare_load(req.paths, &base, &new, &err))
		return cli_fail(&err);
	time_driven_mark_undilated(base);
	compare_recordings(base, new, &req.options, &comparison);
	status = compare_report(&comparison, &req.output);
	comparison_clear(&comparison);
	recording_destroy(new);
	recording_destroy(base);
	return status;
}

const struct command compare_command = {
	.name = "compare",
	.summary = "tell whether NEW is slower than BASE, and why",
	.help =
"Usage: fncost compare BASE NEW [OPTION]...\n"
"\n"
"Judge NEW against BASE, and rank the functions to blame. Each is a\n"
"recording or a Runs CSV. It needs neither root nor the module.\n"
"\n"
"      --threshold PCT  the least change that matters (default 2)\n"
"      --same-inputs    both sides were given the same work, though the\n"
"                       files do not show it\n"
"      --same-boot      both sides ran in one boot, or cannot differ by\n"
"                       a boot's luck\n"
"  -v, --verbose        list every recorded difference\n"
"      --mail           print about 15 lines, to paste into a mail\n"
"      --json           print one JSON object\n"
"      --html           print one HTML page, with charts\n"
"  -o, --output FILE    write the report there\n"
"\n"
"Exit status, as 'git bisect run' reads it: 0 unchanged or improved,\n"
"1 regression, 125 inconclusive, 128 wrong usage or an unreadable file.\n"
"\n"
"Example:\n"
"  fncost compare base.fnc new.fnc\n",
	.error_status = STATUS_ABORT,
	.run = run,
};
