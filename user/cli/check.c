// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "analysis/api.h"
#include "analysis/runs/api.h"
#include "cli/cli.h"
#include "cli/compare.h"
#include "cli/record.h"
#include "collect/api.h"
#include "import/api.h"
#include "recording/api.h"

#define KSFT_SKIP 4

struct checker {
	struct recorder recorder;
	struct check check;
	struct checked progress;
};

static struct recorder_request request = { .ui = &record_ui };
static struct compare_options judging = { .threshold_pct = DEFAULT_THRESHOLD_PCT };
static const char *bad_path;
static bool no_causes;

static const struct opt options[] = {
	{ OPT_FROM(verdict_options, NULL), .to = &judging },
	{ "bad", 0, "FILE",
	  "a recording of the bad end of a bisection: judge which end this kernel is nearer",
	  OPT_TEXT(bad_path) },
	{ "no-causes", 0, NULL, "do not survey a slower kernel for the causes",
	  OPT_FLAG(no_causes) },
	{ "save", 0, "FILE", "keep the recording, and judge all that it holds",
	  OPT_TEXT(request.path) },
	{ OPT_FROM(recorder_options, NULL), .to = &request },
	{ OUTPUT("json html ktap output") },
	{ SETTINGS("runs"), .help = "the most model runs to make" },
	{ SETTINGS("filter"), .help = "probe these functions instead of BASE's" },
	{ SETTINGS("max-time param warmup survey-runs duration") },
	{ PROBE_SETTINGS },
	{ OPT_FROM(source_options, NULL) },
	{}
};

static bool enough(void *data)
{
	struct checker *checker = data;
	const struct recorder *recorder = &checker->recorder;
	struct checked *progress = &checker->progress;

	progress->runs = recorder->campaign.stages[STAGE_MODEL].done;
	progress->most_runs = recorder->campaign.stages[STAGE_MODEL].planned;
	return check_is_clear(&checker->check, recorder->rec, progress->runs, progress->most_runs,
			      recorder->sweep.nr_combinations);
}

/* Never a regression: a step that could not be measured must not be marked bad. */
static int report_unable(const struct checker *checker, struct error *why)
{
	struct recording *nothing = recording_create();
	int status = STATUS_INCONCLUSIVE;
	struct comparison c;

	cli_warn("%s", why->msg);
	*strchrnul(why->msg, '\n') = '\0';
	compare_judge(checker->check.base, nothing, &judging, &c);
	c.blame.reason = "Nothing was measured.";
	c.decision = verdict_unable(why->msg);
	strlist_clear(&c.notes);
	if (cli_output.format != OUTPUT_TEXT || cli_output.path)
		status = compare_report(&c);
	comparison_clear(&c);
	recording_destroy(nothing);
	return status;
}

/*
 * The survey takes longer than the verdict, so only a kernel that looks slower gets one. It
 * also tells a workload that exited early from a kernel that does without the model's calls.
 */
static bool wants_survey(const struct comparison *c)
{
	return c->decision.verdict == VERDICT_REGRESSION ||
	       (c->misbehaviour && !c->sides[NEW].rec->nr_failures) ||
	       (c->decision.verdict == VERDICT_INCONCLUSIVE &&
		estimate_percent(c->decision.change).value >= c->threshold_pct / 2);
}

static void survey(struct checker *checker)
{
	struct recorder *recorder = &checker->recorder;
	struct comparison c;
	struct error err;

	check_judge(&checker->check, recorder->rec, &c);
	if (wants_survey(&c) && recorder_survey(recorder, &err))
		cli_warn("the survey for the causes stopped: %s", err.msg);
	comparison_clear(&c);
}

static int measure(struct checker *checker, struct error *err)
{
	struct recorder *recorder = &checker->recorder;
	struct comparison c;
	int status;

	if (record_measure(recorder, err))
		return report_unable(checker, err);
	if (recorder->survey && !no_causes)
		survey(checker);
	if (metric_adopt_units(recorder->rec, checker->check.base, err))
		return -EINVAL;
	check_judge(&checker->check, recorder->rec, &c);
	c.checked.runs = checker->progress.runs;
	c.checked.most_runs = checker->progress.most_runs;
	compare_explain(&c);
	if (recorder->survey && !recording_count_runs(recorder->rec, PHASE_SURVEY))
		c.blame.reason = "check seeks them only if the kernel looks slower, and not with --no-causes.";
	status = compare_report(&c);
	comparison_clear(&c);
	return status;
}

static int check(const char *base_path, struct error *err)
{
	struct recording *base = NULL, *bad = NULL;
	struct checker checker = {};
	int ret = recording_load(base_path, &base, err) ?:
		  (bad_path ? recording_load(bad_path, &bad, err) : 0);

	if (!ret) {
		if (bad)
			spelling_adopt(bad, base);
		time_driven_mark_undilated(base);
		request.like = base;
		request.enough = enough;
		request.data = &checker;
		ret = (bad ? metric_adopt_units(bad, base, err) : 0) ?:
		      check_init(&checker.check, base, bad, &judging, err) ?:
		      recorder_open(&checker.recorder, &request, &cli_recipe, err) ?:
		      measure(&checker, err);
	}
	request.data = NULL;
	recorder_close(&checker.recorder);
	check_clear(&checker.check);
	recording_destroy(bad);
	recording_destroy(base);
	return ret;
}

static int run(const struct strlist *command, struct error *err)
{
	const struct strlist *inputs = &cli_output.inputs;
	int ret;

	if (!inputs->nr)
		return cli_usage("name the recording to check against: BASE");
	if (inputs->nr > 1)
		return cli_usage("check takes one recording, BASE; a command goes after --");
	if (request.append && !request.path)
		return cli_usage("--append goes with --save FILE");
	if (bad_path)
		strlist_add(&cli_output.inputs, bad_path);
	strlist_extend(&cli_recipe.command, command);

	interrupt_defer();
	/* A second name for BASE or BAD would add this kernel's runs to it. */
	ret = output_check_apart(request.path, "--save", err) ?:
	      output_check(cli_output.path, err) ?: check(inputs->items[0], err);
	ret = cli_finish(ret, err);
	interrupt_deliver();
	return cli_output.format == OUTPUT_KTAP && ret == STATUS_INCONCLUSIVE ? KSFT_SKIP : ret;
}

const struct command check_command = {
	.name = "check",
	.summary = "record and compare in one step, as 'git bisect run' needs",
	.usage = "fncost check BASE [OPTION]... [-- COMMAND [ARGUMENT]...]\n",
	.about = "Record the running kernel as BASE was recorded, stop as soon as the\n"
		 "verdict is clear, and report as 'fncost compare' does. This runs the\n"
		 "command that is stored in BASE, with its options, unless others are given.\n"
		 "This boot is only one, so BASE should have three ('fncost record --append').\n",
	.examples = "sudo fncost check good.fnc --bad bad.fnc --no-causes\n",
	.options = options,
	.operands = OPERANDS_BOTH,
	.statuses = verdict_statuses,
	.run = run,
};
