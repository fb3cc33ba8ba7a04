// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/api.h"
#include "analysis/runs/api.h"
#include "cli/cli.h"
#include "import/api.h"
#include "render/api.h"
#include "util/api.h"

static struct model_options request = { .any_kind = true, .budget_pct = INFINITY };
static const char *predict_path;
static struct strlist binaries;

/* Add a union such as "entropy+cov" or "entropy,cov". */
static int parse_criteria(const struct opt *opt, const char *text, struct error *err)
{
	unsigned int *criteria = opt->to;

	do {
		size_t length = strcspn(text, "+,");
		enum criterion c = 0;

		while (c < NR_CRITERIA && (strlen(criterion_name(c)) != length ||
					   strncmp(text, criterion_name(c), length) != 0))
			c++;
		if (c == NR_CRITERIA)
			return error_set(err, -EINVAL,
					 "--select takes auto, entropy, cov, correlation, significance, static or all, not '%.*s'",
					 (int)length, text);
		*criteria |= CRITERION_BIT(c);
		text += length;
	} while (*text++);
	if (*criteria & CRITERION_BIT(CRITERION_ALL))
		*criteria = CRITERION_BIT(CRITERION_ALL);
	return 0;
}

static int parse_kind(const struct opt *opt UNUSED, const char *text, struct error *err)
{
	request.any_kind = !strcmp(text, "auto");
	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		if (!strcmp(text, kind_name(kind))) {
			request.kind = kind;
			return 0;
		}
	}
	return request.any_kind ? 0 :
	       error_set(err, -EINVAL, "--kind takes auto, nnls, ridge or forest, not '%s'", text);
}

static const struct opt options[] = {
	{ "select", 0, "METHOD",
	  "which functions to keep; join several with + or ,\n"
	  "auto          the few that matter (default)\n"
	  "entropy, cov  those that vary most from run to run\n"
	  "correlation   the cheapest of each correlated group\n"
	  "significance  those with p < 0.05 by least squares\n"
	  "static        those whose code looks heavy\n"
	  "all           all but the time-driven functions",
	  parse_criteria, .to = &request.criteria },
	{ "compare", 0, NULL, "add a table that compares all the methods",
	  OPT_FLAG(request.alternatives) },
	{ "binary", 0, "FILE", "an ELF file for static to read; may be repeated",
	  OPT_LIST(binaries), .input = true },
	{ "kind", 0, "KIND",
	  "nnls, ridge, forest, or auto (default), which chooses by cross-validation",
	  .parse = parse_kind },
	{ "budget", 0, "PCT", "choose functions that cost at most this much to count",
	  OPT_NUMBER(request.budget_pct), .max = 1000 },
	{ "predict", 0, "FILE",
	  "predict each run of another recording, with a 95% interval, and flag those outside what was learnt",
	  OPT_TEXT(predict_path), .input = true },
	{ OUTPUT("json html output") },
	{}
};

static void report(const struct model *model, const struct prediction *prediction)
{
	FILE *out = output_open();

	if (cli_output.format == OUTPUT_JSON)
		model_print_json(out, model, prediction);
	else
		model_print(out, model, prediction, output_doc_format());
}

static int predict_and_report(struct model *model, struct error *err)
{
	struct prediction prediction;
	struct recording *other;
	int ret = recording_load(predict_path, &other, err);

	if (ret)
		return ret;
	ret = prediction_make(model, other, &prediction, err);
	if (!ret)
		report(model, &prediction);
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

static int model_and_report(const struct recording *rec, struct error *err)
{
	double *scores = binaries.nr ? vector_create(rec->nr_functions) : NULL;
	struct model model;
	int ret = 0;

	for (size_t k = 0; !ret && k < binaries.nr; k++)
		ret = score_binary(binaries.items[k], rec, scores, err);
	request.static_scores = scores;
	ret = ret ?: model_build(rec, &request, &model, err);
	free(scores);
	if (ret)
		return ret;
	if (predict_path)
		ret = predict_and_report(&model, err);
	else
		report(&model, NULL);
	model_clear(&model);
	return ret;
}

static int run(const struct strlist *files, struct error *err)
{
	struct recording *rec;
	int ret;

	if (files->nr != 1)
		return cli_usage("model takes one recording or Runs CSV");
	if (request.criteria == CRITERION_BIT(CRITERION_ALL) && isfinite(request.budget_pct))
		return cli_usage("--select all keeps every function, so it takes no --budget");
	if (request.criteria & CRITERION_BIT(CRITERION_STATIC) && !binaries.nr)
		return cli_usage("--select static needs the code: add --binary vmlinux, or a module or program");
	request.path = cli_output.format != OUTPUT_TEXT;

	ret = recording_load(files->items[0], &rec, err);
	if (ret)
		return ret;
	time_driven_mark_undilated(rec);
	ret = model_and_report(rec, err);
	recording_destroy(rec);
	return ret;
}

const struct command model_command = {
	.name = "model",
	.summary = "show how run time follows from call counts",
	.usage = "fncost model FILE [OPTION]...\n",
	.about = "Fit the run times in FILE, a recording or a Runs CSV, to its call counts,\n"
		 "and test the fit on runs that it has not seen.\n",
	.examples = "fncost model base.fnc --budget 0.5\n"
		    "fncost model runs.csv --select entropy+cov --compare\n",
	.options = options,
	.run = run,
};
