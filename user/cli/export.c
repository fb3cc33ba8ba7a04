// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/export.h"
#include "cli/output.h"
#include "cli/results.h"
#include "import/load.h"
#include "render/csv.h"
#include "render/doc/text.h"
#include "util/alloc.h"

#define PARSED (-1)
#define ALL_PHASES ((1U << NR_PHASES) - 1)

struct request {
	char **paths;
	size_t nr_paths;
	const char *output;
	struct export_choice choice;
};

static enum export_format natural_format(const struct recording *rec)
{
	if (!rec->run_labels.nr)
		return EXPORT_RUNS;
	return rec->nr_runs == 1 && !rec->runs->sampled ? EXPORT_PROFILE : EXPORT_COUNTERS;
}

static enum phase only_phase(const struct export_choice *choice)
{
	return (enum phase)(ffs((int)choice->phases) - 1);
}

static bool has_calls(const struct recording *rec, enum phase phase)
{
	for (size_t i = 0; i < rec->nr_runs; i++)
		if (rec->runs[i].phase == phase && rec->runs[i].totals.nr_counts)
			return true;
	return false;
}

int export_choose(struct export_choice *choice, const struct recording *rec, struct error *err)
{
	if (rec->nr_failures)
		return error_set(err, -EINVAL,
				 "%s has a run that failed, which a CSV file would hide; see 'fncost report'",
				 rec->path);
	choice->format = choice->format ?: natural_format(rec);
	if (!choice->phases && choice->format == EXPORT_RUNS && recording_count_runs(rec, PHASE_MODEL))
		choice->phases = 1U << PHASE_MODEL;
	choice->phases = choice->phases ?: 1U << counters_best_phase(rec);
	if (choice->format == EXPORT_RUNS)
		return csv_count_runs(rec, choice->phases) ? 0 :
		       error_set(err, -ENODATA,
				 "%s has no timed run of that phase; give another --phase or --format",
				 rec->path);
	if (choice->phases != 1U << only_phase(choice))
		return error_set(err, -EINVAL, "only a Runs CSV can hold several phases");
	if (!has_calls(rec, only_phase(choice)))
		return error_set(err, -ENODATA,
				 "%s has no calls in %s runs; give another --phase or --format",
				 rec->path, phase_name(only_phase(choice)));
	return 0;
}

static void tell_omissions(const struct recording *rec, unsigned int phases)
{
	size_t untimed = 0, others = csv_count_runs(rec, ALL_PHASES & ~phases);

	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		if (phases & 1U << phase)
			untimed += recording_count_runs(rec, phase) - csv_count_runs(rec, 1U << phase);
	if (others)
		cli_warn("runs of other phases left out: %zu; 'export --phase all' keeps them", others);
	if (untimed)
		cli_warn("runs with no time left out: %zu", untimed);
}

void export_print(FILE *out, const struct recording *rec, const struct export_choice *choice)
{
	struct counters counters;

	if (choice->format == EXPORT_RUNS) {
		csv_print_runs(out, rec, choice->phases);
		tell_omissions(rec, choice->phases);
		return;
	}
	counters_from_recording(&counters, rec, only_phase(choice));
	if (choice->format == EXPORT_COUNTERS)
		csv_print_counters(out, &counters);
	else
		csv_print_profile(out, &counters);
	counters_clear(&counters);
}

static enum export_format parse_format(const char *text)
{
	static const char *const names[] = { "csv", "runs", "counters", "profile", "series" };
	size_t i = 0;

	while (i < ARRAY_SIZE(names) && strcasecmp(text, names[i]) != 0)
		i++;
	return (enum export_format)i;
}

/* Returns 0 if a word is no phase. */
static unsigned int parse_phases(const char *text)
{
	struct strlist words = {};
	unsigned int phases = 0;
	size_t known = 0;

	if (!strcmp(text, "all"))
		return ALL_PHASES;
	strlist_split(&words, text, ',');
	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		if (strlist_find(&words, phase_name(phase)) >= 0) {
			phases |= 1U << phase;
			known++;
		}
	}
	if (known != words.nr)
		phases = 0;
	strlist_clear(&words);
	return phases;
}

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, struct request *req)
{
	enum { OPT_FORMAT = 256, OPT_PHASE };
	static const struct option options[] = {
		{ "format", required_argument, NULL, OPT_FORMAT },
		{ "phase", required_argument, NULL, OPT_PHASE },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int opt;

	while ((opt = getopt_long(argc, argv, ":o:h", options, NULL)) != -1) {
		switch (opt) {
		case OPT_FORMAT:
			req->choice.format = parse_format(optarg);
			if (req->choice.format > EXPORT_SERIES)
				return cli_usage("--format takes runs, counters, profile or series");
			break;
		case OPT_PHASE:
			req->choice.phases = parse_phases(optarg);
			if (!req->choice.phases)
				return cli_usage("--phase takes all, or some of survey, dilation, model, bare and suspects");
			break;
		case 'o':
			req->output = strcmp(optarg, "-") ? optarg : NULL;
			break;
		default:
			return cli_other_option(opt, argv);
		}
	}
	req->paths = argv + optind;
	req->nr_paths = (size_t)(argc - optind);
	if (req->choice.format == EXPORT_SERIES && req->choice.phases)
		return cli_usage("--phase does not go with --format series");
	if (!req->nr_paths || (req->nr_paths > 1 && req->choice.format != EXPORT_SERIES))
		return cli_usage("export takes one recording, or several with --format series");
	return PARSED;
}

static int export_series(const struct request *req, struct error *err)
{
	struct results results = { .paths = req->paths, .nr_paths = req->nr_paths };
	FILE *out;
	int ret = results_read(&results, err) ?: cli_output_open(req->output, &out, err);

	if (!ret) {
		csv_print_series(out, &results.series);
		for (size_t i = 0; i < results.series.notes.nr; i++)
			text_wrap(stderr, "fncost: ", "%s", results.series.notes.items[i]);
		ret = cli_output_close(out, err);
	}
	results_clear(&results);
	return ret;
}

static int export_recording(struct request *req, struct error *err)
{
	struct recording *rec;
	FILE *out;
	int ret = recording_load(req->paths[0], &rec, err) ?: export_choose(&req->choice, rec, err) ?:
		  cli_output_open(req->output, &out, err);

	if (!ret) {
		export_print(out, rec, &req->choice);
		ret = cli_output_close(out, err);
	}
	recording_destroy(rec);
	return ret;
}

static int run(int argc, char **argv)
{
	struct request req = { .paths = argv };
	int ret = parse(argc, argv, &req);
	struct error err;

	if (ret != PARSED)
		return ret;
	ret = output_check(req.output, req.paths, req.nr_paths, &err);
	if (!ret)
		ret = req.choice.format == EXPORT_SERIES ? export_series(&req, &err) :
							   export_recording(&req, &err);
	return ret ? cli_fail(&err) : STATUS_OK;
}

const struct command export_command = {
	.name = "export",
	.summary = "write a recording as a CSV file",
	.help =
"Usage: fncost export FILE [OPTION]...\n"
"   or: fncost export --format series FILE... [-o FILE]\n"
"\n"
"Write a recording, or anything that 'fncost import' reads, as CSV.\n"
"\n"
"      --format KIND   runs      a row for each run: what compare judges\n"
"                      counters  a row for each function of each run\n"
"                      profile   each function's calls in a mean run\n"
"                      series    a row for each FILE, for 'fncost history'\n"
"                      The default is runs, unless FILE came from a table of\n"
"                      functions\n"
"      --phase LIST    which runs: survey, dilation, model, bare, suspects or\n"
"                      all. The default is model for runs, and otherwise survey\n"
"  -o, --output FILE   write there, and not to standard output\n"
"\n"
"Example:\n"
"  fncost export base.fnc -o base.csv\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
