// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stddef.h>
#include <string.h>

#include "analysis/check.h"
#include "analysis/runs/time_driven.h"
#include "cli/commands.h"
#include "cli/compare.h"
#include "cli/record.h"
#include "collect/interrupt.h"
#include "import/load.h"
#include "recording/spelling.h"

#define KSFT_SKIP 4

static const char help[] =
	"Usage: fncost check BASE [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
	"\n"
	"Record the running kernel as BASE was recorded, stop as soon as the\n"
	"verdict is clear, and report as 'fncost compare' does. This runs the\n"
	"command that is stored in BASE, unless another is given. This boot is\n"
	"only one, so BASE should have three ('fncost record --append').\n"
	"\n"
	"      --threshold PCT  the least change that matters (default 2)\n"
	"      --bad FILE       a recording of the bad end of a bisection: judge\n"
	"                       which end this kernel is nearer\n"
	"      --save FILE      keep the recording\n"
	"      --append         add this boot to that file, and judge all of it\n"
	"  -r, --runs N         the most model runs to make (default: as BASE)\n"
	"      --max-time TIME  stop after this long, as in 10m\n"
	"      --no-causes      do not survey a slower kernel for the causes\n"
	"      --same-inputs    both sides do the same work, though the\n"
	"                       commands differ\n"
	"      --same-boot      BASE ran in this boot, or cannot differ from it\n"
	"                       by a boot's luck\n"
	"      --show-output    do not hide the command's output\n"
	"      --json           print one JSON object\n"
	"      --html           print one HTML page, with charts\n"
	"      --ktap           be a kselftest: print KTAP, and exit with 0\n"
	"                       (pass), 1 (fail) or 4 (skip)\n"
	"  -o, --output FILE    write the report there\n"
	"\n"
	"-p, -G, -C, -e, --param, --warmup, --survey-runs and --timeout override\n"
	"BASE's, as in 'fncost record'.\n"
	"\n"
	"Exit status, as 'git bisect run' reads it: 0 unchanged or improved,\n"
	"1 regression, 125 inconclusive or unable to measure, 128 wrong usage\n"
	"or an unreadable file.\n"
	"\n"
	"Example:\n"
	"  sudo fncost check good.fnc --bad bad.fnc --no-causes\n";

struct request {
	struct record_request record;
	struct compare_options options;
	const char *base;
	const char *bad;
	struct output output;
	bool no_causes;
};

struct checker {
	struct recorder recorder;
	struct check check;
	struct checked progress;
};

enum {
	OPT_THRESHOLD = OPT_FIRST_FREE, OPT_BAD, OPT_SAVE, OPT_APPEND, OPT_NO_CAUSES,
	OPT_SAME_INPUTS, OPT_SAME_BOOT, OPT_SHOW_OUTPUT,
};

/* What getopt_long() returns for an operand. */
#define OPERAND 1

static const struct option options[] = {
	SETTINGS_OPTIONS,
	{ "param", required_argument, NULL, OPT_PARAM },
	{ "survey-runs", required_argument, NULL, OPT_RECIPE },
	{ "warmup", required_argument, NULL, OPT_RECIPE },
	{ "max-time", required_argument, NULL, OPT_RECIPE },
	{ "threshold", required_argument, NULL, OPT_THRESHOLD },
	{ "bad", required_argument, NULL, OPT_BAD },
	{ "save", required_argument, NULL, OPT_SAVE },
	{ "append", no_argument, NULL, OPT_APPEND },
	{ "no-causes", no_argument, NULL, OPT_NO_CAUSES },
	{ "same-inputs", no_argument, NULL, OPT_SAME_INPUTS },
	{ "same-boot", no_argument, NULL, OPT_SAME_BOOT },
	{ "show-output", no_argument, NULL, OPT_SHOW_OUTPUT },
	OUTPUT_FORMAT_OPTION("ktap", OUTPUT_KTAP),
	OUTPUT_OPTIONS,
	{}
};

/* These return PARSED, or the exit status. */
static int take_option(struct request *req, int opt, const char *name, char **argv)
{
	struct error err;

	switch (opt) {
	case OPERAND:
		if (req->base)
			return cli_usage("check takes one recording, BASE; a command goes after --");
		req->base = optarg;
		break;
	case OPT_THRESHOLD:
		if (cli_parse_double("--threshold", optarg, 0, 1000, &req->options.threshold_pct,
				     &err))
			return cli_usage("%s", err.msg);
		break;
	case OPT_BAD:
		req->bad = optarg;
		break;
	case OPT_SAVE:
		req->record.output = optarg;
		break;
	case OPT_APPEND:
		req->record.append = true;
		break;
	case OPT_NO_CAUSES:
		req->no_causes = true;
		break;
	case OPT_SAME_BOOT:
		req->options.same_boot = true;
		break;
	case OPT_SAME_INPUTS:
		req->options.same_inputs = true;
		break;
	case OPT_SHOW_OUTPUT:
		req->record.show_output = true;
		break;
	default:
		if (!settings_take_option(&req->record.recipe, opt, name))
			return output_take_option(&req->output, opt, argv);
	}
	return PARSED;
}

static int parse(int argc, char **argv, struct request *req)
{
	int opt, index = 0;

	while ((opt = getopt_long(argc, argv, "-:ho:" SETTINGS_SHORT_OPTIONS, options,
				  &index)) != -1) {
		int status = take_option(req, opt, options[index].name, argv);

		if (status != PARSED)
			return status;
	}
	while (optind < argc)
		strlist_add(&req->record.recipe.command, argv[optind++]);
	if (!req->base)
		return cli_usage("name the recording to check against: BASE");
	if (req->record.append && !req->record.output)
		return cli_usage("--append goes with --save FILE");
	return PARSED;
}

static bool enough(struct recorder *recorder)
{
	struct checker *checker = (void *)((char *)recorder - offsetof(struct checker, recorder));
	struct checked *progress = &checker->progress;

	progress->runs = recorder->plan.stages[STAGE_MODEL].done;
	progress->most_runs = recorder->plan.stages[STAGE_MODEL].planned;
	return check_is_clear(&checker->check, recorder->rec, progress->runs, progress->most_runs,
			      recorder->sweep.nr_combinations);
}

/* Never a regression: a step that could not be measured must not be marked bad. */
static int report_unable(const struct checker *checker, const struct request *req,
			 struct error *why)
{
	struct recording *nothing = recording_create();
	int status = STATUS_INCONCLUSIVE;
	struct comparison c;

	cli_warn("%s", why->msg);
	*strchrnul(why->msg, '\n') = '\0';
	compare_judge(checker->check.base, nothing, &req->options, &c);
	c.blame.reason = "Nothing was measured.";
	c.decision = verdict_unable(why->msg);
	strlist_clear(&c.notes);
	if (req->output.format != OUTPUT_TEXT || req->output.path)
		status = compare_report(&c, &req->output);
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

static int measure(struct checker *checker, const struct request *req)
{
	struct recorder *recorder = &checker->recorder;
	struct comparison c;
	struct error err;
	int status;

	if (record_measure(recorder, &req->record, checker->check.base, &err))
		return report_unable(checker, req, &err);
	if (recorder->survey && !req->no_causes)
		survey(checker);
	if (metric_adopt_units(recorder->rec, checker->check.base, &err))
		return cli_fail(&err);
	check_judge(&checker->check, recorder->rec, &c);
	c.checked.runs = checker->progress.runs;
	c.checked.most_runs = checker->progress.most_runs;
	compare_explain(&c);
	if (recorder->survey && !recording_count_runs(recorder->rec, PHASE_SURVEY))
		c.blame.reason = "check seeks them only if the kernel looks slower, and not with --no-causes.";
	status = compare_report(&c, &req->output);
	comparison_clear(&c);
	return status;
}

/* A second name for BASE or BAD would add this kernel's runs to it. */
static int spare_inputs(const struct request *req, const char *path, struct error *err)
{
	return output_spare(path, req->base, err) ?: output_spare(path, req->bad, err);
}

static int check_files(const struct request *req, struct error *err)
{
	if (req->output.path && req->record.output && !strcmp(req->output.path, req->record.output))
		return error_set(err, -EINVAL, "give -o and --save different files");
	return spare_inputs(req, req->record.output, err) ?: spare_inputs(req, req->output.path, err) ?:
	       cli_output_check(req->output.path, err);
}

static int check(struct request *req)
{
	struct checker checker = { .recorder = { .plan.start = clock_now(), .enough = enough } };
	struct recording *base = NULL, *bad = NULL;
	struct error err;
	int ret, status;

	ret = check_files(req, &err) ?: recording_load(req->base, &base, &err) ?:
	      (req->bad ? recording_load(req->bad, &bad, &err) : 0);
	if (!ret) {
		if (bad)
			spelling_adopt(bad, base);
		time_driven_mark_undilated(base);
		ret = (bad ? metric_adopt_units(bad, base, &err) : 0) ?:
		      check_init(&checker.check, base, bad, &req->options, &err) ?:
		      record_prepare(&checker.recorder, &req->record, base, &err);
	}
	status = ret ? cli_fail(&err) : measure(&checker, req);
	record_release(&checker.recorder);
	check_clear(&checker.check);
	recording_destroy(bad);
	recording_destroy(base);
	return status;
}

static int run(int argc, char **argv)
{
	struct request req = { .options.threshold_pct = DEFAULT_THRESHOLD_PCT };
	int status = parse(argc, argv, &req);

	if (status == PARSED) {
		interrupt_defer();
		status = check(&req);
	}
	recipe_clear(&req.record.recipe);
	interrupt_deliver();
	return req.output.format == OUTPUT_KTAP && status == STATUS_INCONCLUSIVE ? KSFT_SKIP : status;
}

const struct command check_command = {
	.name = "check",
	.summary = "record and compare in one step, as 'git bisect run' needs",
	.help = help,
	.error_status = STATUS_ABORT,
	.run = run,
};
