// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "cli/cli.h"
#include "cli/export.h"
#include "cli/results.h"
#include "import/api.h"
#include "render/api.h"
#include "render/doc/api.h"
#include "util/api.h"

#define ALL_PHASES ((1U << NR_PHASES) - 1)

static struct export_choice request;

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

/* Fill in what is zero with what suits @rec, and check that there is something to write. */
static int choose(struct export_choice *choice, const struct recording *rec, struct error *err)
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

static void print(FILE *out, const struct recording *rec, const struct export_choice *choice)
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

int export_write(const char *path, const struct recording *rec, struct export_choice choice,
		 struct error *err)
{
	int ret = choose(&choice, rec, err);

	if (ret)
		return ret;
	print(output_open_file(path), rec, &choice);
	return output_close(err);
}

static int parse_format(const struct opt *opt, const char *text, struct error *err)
{
	static const char *const names[] = { "csv", "runs", "counters", "profile", "series" };
	enum export_format *format = opt->to;

	for (*format = 0; *format < ARRAY_SIZE(names); ++*format)
		if (!strcasecmp(text, names[*format]))
			return 0;
	return error_set(err, -EINVAL, "--format takes runs, counters, profile or series");
}

static int parse_phases(const struct opt *opt, const char *text, struct error *err)
{
	unsigned int *phases = opt->to;
	struct strlist words = {};
	size_t unknown;

	*phases = strcmp(text, "all") ? 0 : ALL_PHASES;
	if (*phases)
		return 0;
	strlist_split(&words, text, ',');
	unknown = words.nr;
	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		if (strlist_find(&words, phase_name(phase)) >= 0) {
			*phases |= 1U << phase;
			unknown--;
		}
	}
	strlist_clear(&words);
	if (unknown || !*phases)
		return error_set(err, -EINVAL,
				 "--phase takes all, or some of " PHASE_NAMES);
	return 0;
}

static const struct opt options[] = {
	{ "format", 0, "KIND",
	  "runs      a row for each run: what compare judges\n"
	  "counters  a row for each function of each run\n"
	  "profile   each function's calls in a mean run\n"
	  "series    a row for each FILE, for 'fncost history'\n"
	  "The default is runs, unless FILE came from a table of functions",
	  parse_format, .to = &request.format },
	{ "phase", 0, "LIST",
	  "which runs: all, or some of " PHASE_NAMES "\n"
	  "The default is model for runs, and otherwise timing or survey",
	  parse_phases, .to = &request.phases },
	{ OUTPUT("output") },
	{}
};

static int export_series(const struct strlist *files, struct error *err)
{
	struct results results = { .paths = files->items, .nr_paths = files->nr };
	int ret = results_read(&results, err);

	if (!ret) {
		csv_print_series(output_open(), &results.series);
		for (size_t i = 0; i < results.series.notes.nr; i++)
			text_wrap(stderr, "fncost: ", "%s", results.series.notes.items[i]);
	}
	results_clear(&results);
	return ret;
}

static int run(const struct strlist *files, struct error *err)
{
	bool series = request.format == EXPORT_SERIES;
	struct recording *rec;
	int ret;

	if (series && request.phases)
		return cli_usage("--phase does not go with --format series");
	if (!files->nr || (files->nr > 1 && !series))
		return cli_usage("export takes one recording, or several with --format series");
	if (series)
		return export_series(files, err);
	ret = recording_load(files->items[0], &rec, err) ?:
	      export_write(cli_output.path, rec, request, err);
	recording_destroy(rec);
	return ret;
}

const struct command export_command = {
	.name = "export",
	.summary = "write a recording as a CSV file",
	.usage = "fncost export FILE [OPTION]...\n"
		 "fncost export --format series FILE... [-o FILE]\n",
	.about = "Write a recording, or anything that 'fncost import' reads, as CSV.\n",
	.examples = "fncost export base.fnc -o base.csv\n",
	.options = options,
	.run = run,
};
