// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stddef.h>

#include "analysis/model/api.h"
#include "cli/approve.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/record.h"
#include "collect/api.h"
#include "import/api.h"
#include "render/doc/api.h"

#define AT(member) .offset = offsetof(struct recorder_request, member)

static struct recorder_request request = { .ui = &record_ui };
static const char *like_path;

const struct opt recorder_options[] = {
	{ "append", 0, NULL, "add this boot's runs to that file", opt_flag, AT(append) },
	{ "show-output", 0, NULL, "show the command's output after each run",
	  opt_flag, AT(show_output) },
	{}
};

static const struct opt options[] = {
	{ "output", 'o', "FILE", "the recording to make", OPT_TEXT(request.path) },
	{ OPT_FROM(recorder_options, NULL), .to = &request },
	{ "like", 0, "BASE", "repeat the command, options and functions of BASE",
	  OPT_TEXT(like_path) },
	{ "suspects", 0, "NEW", "with --like: time only what 'compare BASE NEW' blames",
	  OPT_TEXT(request.suspects) },
	{ "no-causes", 0, NULL, "with --like: make only the model and bare runs, for the verdict",
	  OPT_FLAG(request.no_causes) },
	{ "no-module", 0, NULL, "only time the runs, which needs neither the module nor root",
	  OPT_FLAG(request.no_module) },
	{ BENCHMARKS },
	{ SETTINGS("rule param metric duration runs survey-runs warmup max-time budget profile-event sched") },
	{ SETTINGS("filter"),
	  .help = "probe these functions instead of selecting some; with FILE:GLOB, select among those of a program or library" },
	{ PROBE_SETTINGS },
	{}
};

static void show_selection(const struct selection *selection, size_t nr_time_driven)
{
	progress_show(NULL);
	text_wrap(stderr, "", "Left out %zu time-driven function%s, and selected %zu at %s overhead.",
		  nr_time_driven, text_plural(nr_time_driven), selection->nr,
		  text_percent(selection->overhead_pct).s);
}

static void show_note(const char *text)
{
	progress_show(NULL);
	text_wrap(stderr, "Note: ", "%s", text);
}

static void show_output(const char *text)
{
	progress_show(NULL);
	fputs(text, stdout);
	fflush(stdout);
}

const struct recorder_ui record_ui = {
	.approve = approve_recipe,
	.progress = progress_show,
	.selected = show_selection,
	.note = show_note,
	.warn = cli_warn,
	.output = show_output,
};

/* The survey's probes change its times, so only the model runs can tell. */
static void judge_model(const struct recording *rec)
{
	const struct model_options options = { .budget_pct = INFINITY };
	struct model model;
	struct error err;

	if (model_build(rec, &options, &model, &err))
		return;
	if (model.validation.quality == QUALITY_NOTHING)
		text_wrap(stderr, "Note: ",
			  "The counts explain nothing of why the time varies by %s from run to run, so 'compare' will have only the times. The workload may spend it in user space or asleep.",
			  text_percent(model.validation.spread_pct).s);
	model_clear(&model);
}

int record_measure(struct recorder *recorder, struct error *err)
{
	const struct stage_runs *model = &recorder->campaign.stages[STAGE_MODEL];
	int ret = recorder_start(recorder, err) ?: recorder_run(recorder, err);

	/* A stage that ended early has too few runs to tell, and times that need no model. */
	if (!ret && !(model->least && 2 * model->done < model->wanted))
		judge_model(recorder->rec);
	return ret;
}

static int run(const struct strlist *command, struct error *err)
{
	struct recording *like = NULL;
	struct recorder recorder = {};
	int ret;

	if (!request.path)
		return cli_usage("name the recording with -o FILE");
	if (request.suspects && !like_path)
		return cli_usage("--suspects goes with --like BASE");
	strlist_extend(&cli_recipe.command, command);

	interrupt_defer();
	request.began = clock_now();
	ret = like_path ? recording_load(like_path, &like, err) : 0;
	request.like = like;
	ret = ret ?: recorder_open(&recorder, &request, &cli_recipe, err) ?:
	      record_measure(&recorder, err);
	ret = cli_finish(ret, err);
	if (recorder.saved)
		text_wrap(stderr, "", "Saved %zu run%s in %s.", recorder.saved,
			  text_plural(recorder.saved), request.path);
	if (recorder.rec && recorder.rec->nr_failures)
		text_wrap(stderr, "", "%s has a run that failed, so no verdict can rest on it.",
			  request.path);
	recorder_close(&recorder);
	recording_destroy(like);
	interrupt_deliver();
	return ret;
}

const struct command record_command = {
	.name = "record",
	.summary = "record a workload, for 'compare'",
	.usage = "fncost record -o FILE [OPTION]... -- COMMAND [ARGUMENT]...\n"
		 "fncost record -o FILE [OPTION]... --duration TIME\n"
		 "fncost record -o FILE [OPTION]... --like BASE\n",
	.about = "Run a workload many times, and save what 'fncost compare' needs.\n",
	.examples = "sudo fncost record -o base.fnc --param n=2,4,8 -- hackbench -g {n}\n"
		    "sudo fncost record -o new.fnc --like base.fnc    # on the other kernel\n",
	.options = options,
	.operands = OPERANDS_COMMAND,
	.run = run,
};
