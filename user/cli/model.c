// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <math.h>
#include <string.h>

#include "analysis/clocks.h"
#include "cli/commands.h"
#include "recording/load.h"
#include "render/model.h"

#define PARSED (-1)

struct request {
	const char *path;
	const char *predict;
	const char *output;
	bool json;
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
	enum { OPT_SELECT = 256, OPT_KIND, OPT_BUDGET, OPT_PREDICT, OPT_COMPARE, OPT_JSON };
	static const struct option options[] = {
		{ "select", required_argument, NULL, OPT_SELECT },
		{ "kind", required_argument, NULL, OPT_KIND },
		{ "budget", required_argument, NULL, OPT_BUDGET },
		{ "predict", required_argument, NULL, OPT_PREDICT },
		{ "compare", no_argument, NULL, OPT_COMPARE },
		{ "json", no_argument, NULL, OPT_JSON },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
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
			req->options.rivals = true;
			break;
		case OPT_JSON:
			req->json = true;
			req->options.path = true;
			break;
		case 'o':
			req->output = optarg;
			break;
		default:
			return cli_other_option(opt, argv);
		}
	}
	if (argc - optind != 1)
		return cli_usage("model takes one recording or Runs CSV");
	if (req->options.criteria == CRITERION_BIT(CRITERION_ALL) && isfinite(req->options.budget_pct))
		return cli_usage("--select all keeps every function, so it takes no --budget");
	req->path = argv[optind];
	return PARSED;
}

static int report(const struct request *req, const struct model *model,
		  const struct prediction *prediction, struct error *err)
{
	FILE *out;
	int ret = cli_output_open(req->output, &out, err);

	if (ret)
		return ret;
	if (req->json)
		model_print_json(out, model, prediction);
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

static int run(int argc, char **argv)
{
	struct request req = { .options = { .any_kind = true, .budget_pct = INFINITY } };
	int ret = parse(argc, argv, &req);
	struct recording *rec;
	struct model model;
	struct error err;

	if (ret != PARSED)
		return ret;
	if (recording_load(req.path, &rec, &err))
		return cli_fail(&err);
	clocks_mark_undilated(rec);
	ret = model_build(rec, &req.options, &model, &err);
	if (!ret) {
		ret = req.predict ? predict_and_report(&req, &model, &err) :
				    report(&req, &model, NULL, &err);
		model_clear(&model);
	}
	recording_destroy(rec);
	return ret ? cli_fail(&err) : STATUS_OK;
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
"                         all           every function but the clocks\n"
"      --compare        add a table that compares all the methods\n"
"      --kind KIND      nnls, ridge, forest, or auto (default), which\n"
"                       chooses by cross-validation\n"
"      --budget PCT     choose functions that cost at most this much to count\n"
"      --predict FILE   predict each run of another recording, with a 95%\n"
"                       interval, and flag those outside what was learnt\n"
"      --json           print one JSON object\n"
"  -o, --output FILE    write the report there\n"
"\n"
"Examples:\n"
"  fncost model base.fnc --budget 0.5\n"
"  fncost model runs.csv --select entropy+cov --compare\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
