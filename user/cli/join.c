// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/merge.h"
#include "cli/cli.h"
#include "cli/export.h"
#include "cli/join.h"
#include "collect/interrupt.h"
#include "import/load.h"
#include "import/trace_stat.h"
#include "recording/db/store.h"
#include "recording/spelling.h"
#include "render/doc/text.h"
#include "render/json.h"
#include "util/alloc.h"
#include "util/file.h"

#define PARSED (-1)

struct request {
	char **paths;
	size_t nr_paths;
	const char *output;
	bool same_inputs;
	bool json;
	struct merger merger;
};

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, int least_files, struct request *req)
{
	enum { OPT_SAME_INPUTS = 256, OPT_BOOT_PER_FILE, OPT_FORCE, OPT_JSON };
	static const struct option options[] = {
		{ "same-inputs", no_argument, NULL, OPT_SAME_INPUTS },
		{ "boot-per-file", no_argument, NULL, OPT_BOOT_PER_FILE },
		{ "force", no_argument, NULL, OPT_FORCE },
		{ "json", no_argument, NULL, OPT_JSON },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int opt;

	while ((opt = getopt_long(argc, argv, ":o:h", options, NULL)) != -1) {
		if (opt == OPT_SAME_INPUTS)
			req->same_inputs = true;
		else if (opt == OPT_BOOT_PER_FILE)
			req->merger.boot_per_file = true;
		else if (opt == OPT_FORCE)
			req->merger.force = true;
		else if (opt == OPT_JSON)
			req->json = true;
		else if (opt == 'o')
			req->output = optarg;
		else
			return cli_other_option(opt, argv);
	}
	if (argc - optind < least_files)
		return cli_usage("%s takes %s or more", argv[0],
				 least_files > 1 ? "two files" : "one file");
	if (!*req->output || !strcmp(req->output, "-"))
		return cli_usage("name the new file with -o");
	req->paths = argv + optind;
	req->nr_paths = (size_t)(argc - optind);
	return PARSED;
}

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

static int add_source(struct merger *merger, const struct source *source, struct error *err)
{
	struct recording *other;
	int ret = source_to_recording(source, &other, err);
	char *why;

	if (ret)
		return ret;
	spelling_adopt(other, merger->rec);
	ret = merger_add(merger, other, err);
	recording_destroy(other);
	if (ret) {
		why = text_escape(err->msg);
		error_format(err, "cannot join %s to the files before it: %s", source->name, why);
		free(why);
	}
	return ret;
}

static int gather(struct request *req, struct error *err)
{
	int ret = 0;

	for (size_t i = 0, nr; !ret && i < req->nr_paths; i += nr ?: 1) {
		struct source source;

		nr = count_cpus(req->paths + i, req->nr_paths - i);
		ret = nr > 1 ? source_open_cpus(&source, req->paths[i], req->paths + i, nr, err) :
			       source_open(&source, req->paths[i], err);
		ret = ret ?: add_source(&req->merger, &source, err);
		source_close(&source);
	}
	req->merger.rec->same_inputs |= req->same_inputs;
	return ret;
}

static int write_csv(const char *path, const struct recording *rec, struct error *err)
{
	struct export_choice choice = {};
	FILE *out;
	int ret = export_choose(&choice, rec, err) ?: cli_output_open(path, &out, err);

	if (ret)
		return ret;
	export_print(out, rec, &choice);
	return cli_output_close(out, err);
}

static int write_output(const char *path, const struct recording *rec, struct error *err)
{
	struct store *store;
	int ret;

	if (!fnmatch("*.csv", path, FNM_CASEFOLD))
		return write_csv(path, rec, err);
	/* It is one transaction, and a signal must not end it before the file is whole or gone. */
	signal(SIGXFSZ, SIG_IGN);
	interrupt_defer();
	ret = store_create(path, &store, err) ?: store_sync(store, rec, err);
	store_close(store);
	if (interrupt_signal())
		interrupt_deliver();
	return ret;
}

static void describe(const struct request *req)
{
	const struct recording *rec = req->merger.rec;
	const struct strlist *warnings = &req->merger.warnings;
	size_t nr_runs = 0;
	json_t *root;

	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		nr_runs += recording_count_runs(rec, phase);
	for (size_t i = 0; i < warnings->nr; i++)
		text_wrap(stderr, "fncost: ", "%s", warnings->items[i]);
	if (!req->json) {
		text_wrap(stdout, "", "%s: %zu run%s in %zu boot%s, %zu function%s, %zu metric%s",
			  req->output, nr_runs, text_plural(nr_runs), rec->nr_boots,
			  text_plural(rec->nr_boots), rec->nr_functions, text_plural(rec->nr_functions),
			  rec->metric_names.nr, text_plural(rec->metric_names.nr));
		for (size_t i = 0; i < rec->notes.nr; i++)
			if (strlist_find(warnings, rec->notes.items[i]) < 0)
				text_wrap(stdout, "  - ", "%s", rec->notes.items[i]);
		return;
	}
	root = json_object();
	json_put_text(root, "output", req->output);
	json_put_number(root, "runs", (double)nr_runs);
	json_put_number(root, "boots", (double)rec->nr_boots);
	json_put_number(root, "functions", (double)rec->nr_functions);
	json_put(root, "metrics", json_texts(&rec->metric_names));
	json_put(root, "warnings", json_texts(warnings));
	json_put(root, "notes", json_texts(&rec->notes));
	json_print(stdout, root);
}

int join_run(int argc, char **argv, int least_files)
{
	struct request req = { .paths = argv, .output = "" };
	int ret = parse(argc, argv, least_files, &req);
	struct error err;
	struct stat st;

	if (ret != PARSED)
		return ret;
	if (!lstat(req.output, &st))
		return cli_usage("%s exists; give -o another name, or remove it", req.output);
	req.merger.rec = recording_create();
	req.merger.rec->path = xstrdup(req.paths[0]);
	ret = gather(&req, &err) ?: write_output(req.output, req.merger.rec, &err);
	if (!ret) {
		describe(&req);
		ret = cli_output_close(stdout, &err);
	}
	recording_destroy(req.merger.rec);
	merger_clear(&req.merger);
	return ret ? cli_fail(&err) : STATUS_OK;
}
