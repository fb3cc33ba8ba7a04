// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/static_score.h"
#include "analysis/runs/time_driven.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "import/load.h"
#include "render/html/html_pages.h"
#include "render/model.h"
#include "util/alloc.h"

struct request {
	const char *path;
	const char *predict;
	struct output output;
	struct strlist binaries;
	struct model_options options;
};

/* Add a union such as "entropy+cov" or "entropy,cov". Returns PARSED, or the exit status. */
static int parse_criteria(const char *text, unsigned int *criteria)
{
	do {
		size_t length = strcspn(text, "+,");
		enum criterion c = 0;

		while (c < NR_CRITERIA && (strlen(criterion_name(c)) != length ||
					   strncmp(text, criterion_name(c), length) != 0))
			c++;
		if (c == NR_CRITERIA)
			return cli_usage("--select takes auto, entropy, cov, correlation, significance, static or all, not '%.*s'",
					 (int)length, text);
		*criteria |= CRITERION_BIT(c);
		text += length;
	} while (*text++);
	if (*criteria & CRITERION_BIT(CRITERION_ALL))
		*criteria = CRITERION_BIT(CRITERION_ALL);
	return PARSED;
}

static bool parse_kind(const char *text, struct model_options *options)
{
	options->any_kind = !strcmp(text, "auto");
	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		if (!strcmp(text, kind_name(kind))) {
			options->kind = kind;
			return true;
		}
	}
	return options->any_kind;
}

/* Returns PARSED, or the exit status. */
static int parse(int argc, char **argv, struct request *req)
{
	enum { OPT_SELECT = 256, OPT_KIND, OPT_BUDGET, OPT_PREDICT, OPT_COMPARE, OPT_BINARY };
	static const struct option options[] = {
		{ "select", required_argument, NULL, OPT_SELECT },
		{ "kind", required_argument, NULL, OPT_KIND },
		{ "budget", required_argument, NULL, OPT_BUDGET },
		{ "predict", required_argument, NULL, OPT_PREDICT },
		{ "compare", no_argument, NULL, OPT_COMPARE },
		{ "binary", required_argument, NULL, OPT_BINARY },
		OUTPUT_OPTIONS,
		{}
	};
	struct error err;
	int opt, ret;

	while ((opt = getopt_long(argc, argv, ":o:h", options, NULL)) != -1) {
		switch (opt) {
		case OPT_SELECT:
			ret = parse_criteria(optarg, &req->options.criteria);
			if (ret != PARSED)
				return ret;
			break;
		case OPT_KIND:
			if (!parse_kind(optarg, &req->options))
				return cli_usage("--kind takes auto, nnls, ridge or forest, not '%s'",
						 optarg);
			break;
		case OPT_BUDGET:
			if (cli_parse_double("--budget", optarg, 0, 1000, &req->options.budget_pct,
					     &err))
				return cli_usage("%s", err.msg);
			break;
		case OPT_PREDICT:
			req->predict = optarg;
			break;
		case OPT_COMPARE:
			req->options.alternatives = true;
			break;
		case OPT_BINARY:
			strlist_add(&req->binaries, optarg);
			break;
		default:
			ret = output_take_option(&req->output, opt, argv);
			if (ret != PARSED)
				return ret;
		}
	}
	if (argc - optind != 1)
		return cli_usage("model takes one recording or Runs CSV");
	if (req->options.criteria == CRITERION_BIT(CRITERION_ALL) && isfinite(req->options.budget_pct))
		return cli_usage("--select all keeps every function, so it takes no --budget");
	if (req->options.criteria & CRITERION_BIT(CRITERION_STATIC) && !req->binaries.nr)
		return cli_usage("--select static needs the code: add --binary vmlinux, or a module or program");
	req->options.path = req->output.format != OUTPUT_TEXT;
	req->path = argv[optind];
	return PARSED;
}

static int report(const struct request *req, const struct model *model,
		  const struct prediction *prediction, struct error *err)
{
	FILE *out;
	int ret = cli_output_open(req->output.path, &out, err);

	if (ret)
		return ret;
	if (req->output.format == OUTPUT_JSON)
		model_print_json(out, model, prediction);
	else if (req->output.format == OUTPUT_HTML)
		model_print_html(out, model, prediction);
	else
		model_print_text(out, model, prediction);
	return cli_output_close(out, err);
}

static int predict_and_report(const struct request *req, struct model *model, struct error *err)
{
	struct prediction prediction;
	struct recording *other;
	int ret = recording_load(req->predict, &other, err);

	if (ret)
		return ret;
	ret = prediction_make(model, other, &prediction, err) ?:
	      report(req, model, &prediction, err);
	prediction_clear(&prediction);
	recording_destroy(other);
	return ret;
}

/* A function that two binaries have takes the higher score, and one that none has stays 0. */
static int score_binary(const char *path, const struct recording *rec, double *best,
			struct error *err)
{
	bool *ran = xcalloc(rec->nr_functions + 1, sizeof(*ran));
	struct static_score *scores = NULL;
	struct elf_file *elf;
	int ret = elf_file_open(path, NULL, &elf, err);

	for (const struct run *run = rec->runs; run && run < rec->runs + rec->nr_runs; run++)
		for (size_t k = 0; k < run->totals.nr_counts; k++)
			ran[run->totals.counts[k].function] = true;
	if (!ret) {
		ret = static_scores(elf, rec, ran, &scores, err);
		elf_file_close(elf);
	}
	for (size_t f = 0; !ret && f < rec->nr_functions; f++)
		best[f] = fmax(best[f], scores[f].score);
	free(scores);
	free(ran);
	return ret;
}

static int model_and_report(const struct request *req, const struct recording *rec,
			    struct error *err)
{
	double *scores = req->binaries.nr ? vector_create(rec->nr_functions) : NULL;
	struct model_options options = req->options;
	struct model model;
	int ret = 0;

	for (size_t k = 0; !ret && k < req->binaries.nr; k++)
		ret = score_binary(req->binaries.items[k], rec, scores, err);
	options.static_scores = scores;
	ret = ret ?: model_build(rec, &options, &model, err);
	free(scores);
	if (ret)
		return ret;
	ret = req->predict ? predict_and_report(req, &model, err) : report(req, &model, NULL, err);
	model_clear(&model);
	return ret;
}

static int check_output(const struct request *req, struct error *err)
{
	const char *path = req->output.path;

	return output_spare(path, req->path, err) ?: output_spare(path, req->predict, err) ?:
	       output_check(path, req->binaries.items, req->binaries.nr, err);
}

static int serve(const struct request *req)
{
	struct recording *rec;
	struct error err;
	int ret;

	if (check_output(req, &err) || recording_load(req->path, &rec, &err))
		return cli_fail(&err);
	time_driven_mark_undilated(rec);
	ret = model_and_report(req, rec, &err);
	recording_destroy(rec);
	return ret ? cli_fail(&err) : STATUS_OK;
}

static int run(int argc, char **argv)
{
	struct request req = { .options = { .any_kind = true, .budget_pct = INFINITY } };
	int ret = parse(argc, argv, &req);

	if (ret == PARSED)
		ret = serve(&req);
	strlist_clear(&req.binaries);
	return ret;
}

const struct command model_command = {
	.name = "model",
	.summary = "show how run time follows from call counts",
	.help =
"Usage: fncost model FILE [OPTION]...\n"
"\n"
"Fit the run times in FILE, a recording or a Runs CSV, to its call counts,\n"
"and test the fit on runs that it has not seen.\n"
"\n"
"      --select METHOD  which functions to keep; join several with + or ,\n"
"                         auto          the few that matter (default)\n"
"                         entropy, cov  those that vary most from run to run\n"
"                         correlation   the cheapest of each correlated group\n"
"                         significance  those with p < 0.05 by least squares\n"
"                         static        those whose code looks heavy\n"
"                         all           every function but the clocks\n"
"      --compare        add a table that compares all the methods\n"
"      --binary FILE    an ELF file for static to read; may be repeated\n"
"      --kind KIND      nnls, ridge, forest, or auto (default), which\n"
"                       chooses by cross-validation\n"
"      --budget PCT     choose functions that cost at most this much to count\n"
"      --predict FILE   predict each run of another recording, with a 95%\n"
"                       interval, and flag those outside what was learnt\n"
"      --json           print one JSON object\n"
"      --html           print one HTML page, with charts\n"
"  -o, --output FILE    write the report there\n"
"\n"
"Examples:\n"
"  fncost model base.fnc --budget 0.5\n"
"  fncost model runs.csv --select entropy+cov --compare\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
