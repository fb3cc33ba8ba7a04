// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/compare.h"
#include "cli/output.h"
#include "render/diagnosis.h"
#include "render/html/html_pages.h"
#include "render/json.h"

#define DEFAULT_LIMIT 10

enum { OPT_THRESHOLD = 256, OPT_METHOD, OPT_PER_CPU, OPT_SAME_BOOT, OPT_SEED };

struct request {
	const char *paths[NR_SIDES];
	struct output output;
	unsigned int limit;
	struct diagnose_options options;
};

static int parse_method(const char *text, bool use[NR_DETECTORS], struct error *err)
{
	bool both = !strcmp(text, "both");

	use[DETECTOR_AUTOENCODER] = both || !strcmp(text, "autoencoder");
	use[DETECTOR_ROBUST] = both || !strcmp(text, "robust");
	if (use[DETECTOR_AUTOENCODER] || use[DETECTOR_ROBUST])
		return 0;
	return error_set(err, -1, "--method takes autoencoder, robust or both, not '%s'", text);
}

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, struct request *req)
{
	static const struct option options[] = {
		{ "threshold", required_argument, NULL, OPT_THRESHOLD },
		{ "method", required_argument, NULL, OPT_METHOD },
		{ "per-cpu", no_argument, NULL, OPT_PER_CPU },
		{ "same-boot", no_argument, NULL, OPT_SAME_BOOT },
		{ "seed", required_argument, NULL, OPT_SEED },
		{ "limit", required_argument, NULL, 'n' },
		OUTPUT_OPTIONS,
		{}
	};
	unsigned int seed = req->options.seed;
	struct error err;
	int opt, status, ret = 0;

	while (!ret && (opt = getopt_long(argc, argv, ":n:o:h", options, NULL)) != -1) {
		switch (opt) {
		case OPT_THRESHOLD:
			ret = cli_parse_double("--threshold", optarg, 0, 1000,
					       &req->options.threshold_pct, &err);
			break;
		case OPT_METHOD:
			ret = parse_method(optarg, req->options.use, &err);
			break;
		case OPT_PER_CPU:
			req->options.per_cpu = true;
			break;
		case OPT_SAME_BOOT:
			req->options.same_boot = true;
			break;
		case OPT_SEED:
			ret = cli_parse_uint("--seed", optarg, 0, UINT_MAX, &seed, &err);
			break;
		case 'n':
			ret = output_parse_limit(optarg, &req->limit, &err);
			break;
		default:
			status = output_take_option(&req->output, opt, argv);
			if (status != PARSED)
				return status;
		}
	}
	if (ret)
		return cli_usage("%s", err.msg);
	if (argc - optind != 2)
		return cli_usage("diagnose takes two files: BASE and NEW");
	if (output_check(req->output.path, argv + optind, NR_SIDES, &err))
		return cli_fail(&err);
	req->options.seed = seed;
	req->paths[BASE] = argv[optind];
	req->paths[NEW] = argv[optind + 1];
	return PARSED;
}

static int report(const struct request *req, const struct diagnosis *diagnosis)
{
	struct error err;
	FILE *out;

	if (cli_output_open(req->output.path, &out, &err))
		return cli_fail(&err);
	if (req->output.format == OUTPUT_JSON)
		json_print(out, diagnosis_json(diagnosis, true));
	else if (req->output.format == OUTPUT_HTML)
		diagnosis_print_html(out, diagnosis, req->limit);
	else
		diagnosis_print_text(out, diagnosis, req->limit);
	if (cli_output_close(out, &err))
		return cli_fail(&err);
	return verdict_status(diagnosis->verdict);
}

static int run(int argc, char **argv)
{
	struct request req = { .limit = DEFAULT_LIMIT, .options = DIAGNOSE_DEFAULTS };
	int status = parse(argc, argv, &req);
	struct diagnosis diagnosis;
	struct recording *base, *new;
	struct error err;

	if (status != PARSED)
		return status;
	if (compare_load(req.paths, &base, &new, &err))
		return cli_fail(&err);
	diagnose_recordings(base, new, &req.options, &diagnosis);
	status = report(&req, &diagnosis);
	diagnosis_clear(&diagnosis);
	recording_destroy(new);
	recording_destroy(base);
	return status;
}

const struct command diagnose_command = {
	.name = "diagnose",
	.summary = "find the functions whose counters depart from BASE, and why",
	.help =
"Usage: fncost diagnose BASE NEW [OPTION]...\n"
"\n"
"Learn each function's counters from BASE, which needs 5 good runs or\n"
"more. Name the functions that depart from them in NEW, the likely cause\n"
"and what to run next. Each file is a recording with events, or a\n"
"Counters CSV. It needs neither root nor the module.\n"
"\n"
"      --threshold PCT  the least change in a function's event that\n"
"                       counts (default 5)\n"
"      --method NAME    flag by autoencoder, robust or both (the default)\n"
"      --per-cpu        judge each function on each CPU\n"
"      --same-boot      there was no reboot between BASE and NEW\n"
"      --seed N         for the groups and the networks (default 1)\n"
"  -n, --limit N        functions to show (default 10; 0 for all)\n"
"      --json           print one JSON object\n"
"      --html           print one HTML page, with charts\n"
"  -o, --output FILE    write the report there\n"
"\n"
"Exit status, as 'git bisect run' reads it: 0 unchanged or improved,\n"
"1 regression, 125 inconclusive, 128 wrong usage or an unreadable file.\n"
"\n"
"Example:\n"
"  sudo fncost record -o base.fnc -e @all -- hackbench   # on kernel A\n"
"  sudo fncost record -o new.fnc --like base.fnc         # on kernel B\n"
"  fncost diagnose base.fnc new.fnc\n",
	.error_status = STATUS_ABORT,
	.run = run,
};
