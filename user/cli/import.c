// SPDX-License-Identifier: GPL-2.0
/* "import" and "merge", which both make one new file of several. */
#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/api.h"
#include "cli/cli.h"
#include "cli/export.h"
#include "collect/api.h"
#include "import/api.h"
#include "recording/api.h"
#include "recording/db/api.h"
#include "render/api.h"
#include "render/doc/api.h"
#include "util/api.h"

static struct merger merger;
static const char *new_path = "";
static bool same_inputs;

static const struct opt options[] = {
	{ "output", 'o', "FILE",
	  "the new recording, or a CSV file if its name ends in .csv. It must not exist",
	  OPT_TEXT(new_path) },
	{ "same-inputs", 0, NULL, "note in it that runs with equal parameters did equal work",
	  OPT_FLAG(same_inputs) },
	{ "boot-per-file", 0, NULL, "each FILE is of other boots than the rest",
	  OPT_FLAG(merger.boot_per_file) },
	{ "force", 0, NULL, "merge other kernels, other commands or repeated runs",
	  OPT_FLAG(merger.force) },
	{ BENCHMARKS },
	{ OUTPUT("json"), .help = "describe the result in one JSON object" },
	{}
};

/* How many of the paths are the trace_stat files of one directory, and so of one run. */
static size_t count_cpus(char *const *paths, size_t nr_paths)
{
	size_t nr = 0, length = (size_t)(basename(paths[0]) - paths[0]);

	while (nr < nr_paths && trace_stat_is_named(paths[nr]) &&
	       basename(paths[nr]) == paths[nr] + length && !strncmp(paths[nr], paths[0], length) &&
	       !(nr && file_is_same(paths[nr], paths[0])))
		nr++;
	return nr;
}

static int add_source(const struct source *source, struct error *err)
{
	struct recording *other;
	int ret = source_to_recording(source, &other, err);
	char *why;

	if (ret)
		return ret;
	spelling_adopt(other, merger.rec);
	ret = merger_add(&merger, other, err);
	recording_destroy(other);
	if (ret) {
		why = text_escape(err->msg);
		error_format(err, "cannot join %s to the files before it: %s", source->name, why);
		free(why);
	}
	return ret;
}

static int gather(const struct strlist *files, struct error *err)
{
	int ret = 0;

	for (size_t i = 0, nr; !ret && i < files->nr; i += nr ?: 1) {
		struct source source;

		nr = count_cpus(files->items + i, files->nr - i);
		ret = nr > 1 ? source_open_cpus(&source, files->items[i], files->items + i, nr,
						err) :
			       source_open(&source, files->items[i], err);
		ret = ret ?: add_source(&source, err);
		source_close(&source);
	}
	merger.rec->same_inputs |= same_inputs;
	return ret;
}

static int write_output(const char *path, const struct recording *rec, struct error *err)
{
	struct store *store;
	int ret;

	if (!fnmatch("*.csv", path, FNM_CASEFOLD))
		return export_write(path, rec, (struct export_choice){}, err);
	/* It is one transaction, and a signal must not end it before the file is whole or gone. */
	signal(SIGXFSZ, SIG_IGN);
	interrupt_defer();
	ret = store_create(path, &store, err) ?: store_sync(store, rec, err);
	store_close(store);
	if (interrupt_signal())
		interrupt_deliver();
	return ret;
}

static void describe(FILE *out)
{
	const struct recording *rec = merger.rec;
	const struct strlist *warnings = &merger.warnings;
	size_t nr_runs = 0;
	json_t *root;

	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		nr_runs += recording_count_runs(rec, phase);
	for (size_t i = 0; i < warnings->nr; i++)
		text_wrap(stderr, "fncost: ", "%s", warnings->items[i]);
	if (cli_output.format != OUTPUT_JSON) {
		text_wrap(out, "", "%s: %zu run%s in %zu boot%s, %zu function%s, %zu metric%s",
			  new_path, nr_runs, text_plural(nr_runs), rec->nr_boots,
			  text_plural(rec->nr_boots), rec->nr_functions, text_plural(rec->nr_functions),
			  rec->metric_names.nr, text_plural(rec->metric_names.nr));
		for (size_t i = 0; i < rec->notes.nr; i++)
			if (strlist_find(warnings, rec->notes.items[i]) < 0)
				text_wrap(out, "  - ", "%s", rec->notes.items[i]);
		return;
	}
	root = json_object();
	json_put_text(root, "output", new_path);
	json_put_number(root, "runs", (double)nr_runs);
	json_put_number(root, "boots", (double)rec->nr_boots);
	json_put_number(root, "functions", (double)rec->nr_functions);
	json_put(root, "metrics", json_texts(&rec->metric_names));
	json_put(root, "warnings", json_texts(warnings));
	json_put(root, "notes", json_texts(&rec->notes));
	json_print(out, root);
}

static int run_import(const struct strlist *files, struct error *err)
{
	struct stat st;
	int ret;

	if (!files->nr)
		return cli_usage("import takes one file or more");
	if (!*new_path || !strcmp(new_path, "-"))
		return cli_usage("name the new file with -o");
	if (!lstat(new_path, &st))
		return cli_usage("%s exists; give -o another name, or remove it", new_path);
	merger.rec = recording_create();
	merger.rec->path = xstrdup(files->items[0]);
	ret = gather(files, err) ?: write_output(new_path, merger.rec, err);
	if (!ret)
		describe(output_open());
	recording_destroy(merger.rec);
	merger_clear(&merger);
	return ret;
}

static int run_merge(const struct strlist *files, struct error *err)
{
	return files->nr < 2 ? cli_usage("merge takes two files or more") : run_import(files, err);
}

const struct command import_command = {
	.name = "import",
	.summary = "make a recording of CSV files, or of other tools' results",
	.usage = "fncost import FILE... -o FILE [OPTION]...\n",
	.about = "Make one recording of the FILEs, whose kind is told from their content:\n"
		 "\n"
		 "  a Runs, Counters or Profile CSV\n"
		 "  the output of 'perf stat', also with -x SEPARATOR, -j or -I\n"
		 "  the output of 'go test -bench'\n"
		 "  ftrace's trace_stat directory, or its files\n"
		 "  the output of 'uftrace report'\n"
		 "  the file of 'hyperfine --export-json'\n"
		 "  lkp's JSON, or the folder of one commit's runs\n"
		 "  mmtests' work/log/NAME, or what its extract-mmtests.pl prints\n"
		 "  a folder of a benchmark's saved outputs\n"
		 "\n"
		 "Other commands read these directly, too. '-' is standard input.\n",
	.examples = "fncost import /sys/kernel/tracing/trace_stat -o profile.fnc\n",
	.options = options,
	.run = run_import,
};

const struct command merge_command = {
	.name = "merge",
	.summary = "join recordings of one workload on one kernel",
	.usage = "fncost merge FILE FILE... -o FILE [OPTION]...\n",
	.about = "Put the runs of several recordings or CSV files in a new one, with their\n"
		 "boots. They have to be of the same command, parameters and kernel. The\n"
		 "inputs are only read.\n",
	.examples = "fncost merge boot1.fnc boot2.fnc boot3.fnc -o base.fnc\n",
	.options = options,
	.run = run_merge,
};
