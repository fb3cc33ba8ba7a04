// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/compare.h"
#include "cli/lab.h"
#include "render/api.h"

#define MAX_SERIES 1000

static bool each;
static const char *suite;

static const struct opt options[] = {
	{ "each", 0, NULL, "table every commit of BASE..NEW against its parent", OPT_FLAG(each) },
	{ "suite", 0, "FILE",
	  "run several workloads in each boot: a file with a 'NAME: COMMAND' to a line, or sched or syscall",
	  OPT_TEXT(suite) },
	{ OPT_FROM(lab_options, NULL) },
	{}
};

static struct pair pair_of(struct kernel *base, struct kernel *new)
{
	return (struct pair){
		.sides = { { base, .cmdline = cli_lab.side_cmdline[BASE] },
			   { new, .cmdline = cli_lab.side_cmdline[NEW] } },
	};
}

static int measure(struct lab *lab, struct pair *pair, bool confirm, struct error *err)
{
	int ret = pair_measure(lab, pair, confirm, err);

	for (size_t i = 0; !ret && i < pair->nr; i++) {
		struct touches touches;

		ret = cli_lab_explain(lab, pair, i, &touches, err);
		touches_clear(&touches);
	}
	return ret;
}

static int compare_two(struct lab *lab, struct kernel **kernels, struct error *err)
{
	char *what OWNED_TEXT = xasprintf("Stop when %s verdict is clear, or after %u boots.",
					  suite ? "each" : "the", cli_lab.max_boots);
	struct pair pair = pair_of(kernels[BASE], kernels[NEW]);
	int ret = cli_lab_begin(lab, what, err);

	if (!ret && !cli_lab.dry_run)
		ret = measure(lab, &pair, true, err) ?: cli_lab_report(lab, &pair, NULL, err);
	pair_clear(&pair);
	return ret;
}

/* Each line has a commit and its parents. */
static int list_series(struct lab *lab, struct kernel **ends, struct pair **pairs, size_t *nr,
		       struct error *err)
{
	char *range OWNED_TEXT = xasprintf("%s..%s", ends[BASE]->commit, ends[NEW]->commit);
	char *text OWNED_TEXT = NULL;
	int ret = tree_git(&lab->tree, WORDS("rev-list", "--reverse", "--topo-order", "--parents",
					     range, "--"), NULL,
			   &text, err);
	struct strlist lines OWNED_LIST = text_lines(text);

	if (!ret && (!lines.nr || lines.nr > MAX_SERIES))
		return error_set(err, -EINVAL,
				 "the range has %zu commits, and --each takes 1 to %d", lines.nr,
				 MAX_SERIES);
	for (size_t i = 0; i < lines.nr; i++) {
		struct strlist words OWNED_LIST = {};
		struct kernel *parent;

		strlist_split(&words, lines.items[i], ' ');
		if (words.nr < 2)
			continue;
		parent = lab_commit(lab, words.items[1]);
		*array_push(*pairs, *nr) = pair_of(parent, lab_commit(lab, words.items[0]));
	}
	return ret;
}

/* A commit that fails has that for its result, and so has the next. Each workload has one. */
static int measure_patch(struct lab *lab, struct pair *pair, struct patch_result *results,
			 struct error *err)
{
	const char *commit = pair->sides[NEW].kernel->commit;
	char *prefix OWNED_TEXT = xasprintf("%.12s-", commit);
	int ret = lab->cut_short ? error_set(err, -ETIME, "--max-time is up") :
		  measure(lab, pair, false, err);

	lab->cut_short |= ret == -ETIME;
	task_deadline = lab->cut_short ? 0 : task_deadline;
	for (size_t i = 0; i < cli_lab.nr_workloads; i++)
		results[i] = (struct patch_result){
			tree_show(&lab->tree, commit, "%H %s"), cli_lab.workloads[i].name,
			ret ? NULL : &pair->comparisons[i],
			ret ? secret_mask(xstrdup(err->msg)) : NULL,
		};
	if (ret == -EKERNEL || ret == -ETIME)
		return 0;
	return ret ?: cli_lab_save ? pair_save(&cli_lab, pair, cli_lab_save, prefix, err) : 0;
}

static int report_series(struct lab *lab, const struct patch_result *results, size_t nr)
{
	const struct lab_result totals = { .boots = lab->boots, .builds = lab->builds };
	int status = STATUS_OK;

	if (cli_output.format == OUTPUT_JSON)
		patches_print_json(output_open(), results, nr, &totals);
	else
		patches_print(output_open(), results, nr, &totals, output_doc_format());
	for (size_t i = 0; i < nr && status != STATUS_REGRESSION; i++)
		status = (results[i].comparison ?
			  verdict_status(results[i].comparison->decision.verdict) :
						  STATUS_INCONCLUSIVE) ?: status;
	if (!lab->cut_short)
		lab_finish(lab);
	return status;
}

static int compare_each(struct lab *lab, struct kernel **ends, struct error *err)
{
	struct pair *pairs = NULL;
	size_t nr = 0;
	int ret = list_series(lab, ends, &pairs, &nr, err);
	size_t nr_results = nr * cli_lab.nr_workloads;
	struct patch_result *results = xcalloc(nr_results + 1, sizeof(*results));
	char *what OWNED_TEXT = xasprintf("Compare %zu commit%s, each in up to %u boots.", nr,
					  nr == 1 ? " with its parent" : "s with their parents",
					  cli_lab.max_boots);

	for (size_t i = 0; !ret && cli_lab_save && i < nr; i++) {
		char *prefix OWNED_TEXT = xasprintf("%.12s-", pairs[i].sides[NEW].kernel->commit);

		ret = pair_check_save(&cli_lab, cli_lab_save, prefix, err);
	}
	ret = ret ?: cli_lab_begin(lab, what, err);
	for (size_t i = 0; !ret && !cli_lab.dry_run && i < nr; i++) {
		cli_lab.say("Commit %zu of %zu.", i + 1, nr);
		ret = measure_patch(lab, &pairs[i], &results[i * cli_lab.nr_workloads], err);
	}
	if (!ret && !cli_lab.dry_run)
		ret = report_series(lab, results, nr_results);
	for (size_t i = 0; i < nr; i++)
		pair_clear(&pairs[i]);
	for (size_t i = 0; i < nr_results; i++) {
		free(results[i].commit);
		free(results[i].failure);
	}
	free(results);
	free(pairs);
	return ret;
}

/* As in git, an end of a range that is left out is HEAD. */
static int find_kernels(struct lab *lab, const struct strlist *names, struct kernel **kernels,
			struct error *err)
{
	const char *dots = names->nr == 1 ? strstr(names->items[0], "..") : NULL;
	char *first OWNED_TEXT = dots ?
				xstrndup(names->items[0], (size_t)(dots - names->items[0])) : NULL;
	int (*find)(struct lab *, const char *, struct kernel **, struct error *) =
		each || dots ? lab_revision : lab_kernel;

	return find(lab, !dots ? names->items[BASE] : *first ? first : "HEAD", &kernels[BASE],
		    err) ?:
	       find(lab, !dots ? names->items[NEW] : dots[2] ? dots + 2 : "HEAD", &kernels[NEW],
		    err);
}

static int run(const struct strlist *command, struct error *err)
{
	struct strlist names OWNED_LIST = {};
	struct kernel *kernels[NR_SIDES];
	struct lab lab;
	int ret;

	for (size_t i = 0; i < cli_output.inputs.nr; i++)
		if (!cli_lab.config || strcmp(cli_output.inputs.items[i], cli_lab.config) != 0)
			strlist_add(&names, cli_output.inputs.items[i]);
	if (names.nr != NR_SIDES && !(names.nr == 1 && strstr(names.items[0], "..")))
		return cli_usage("ab takes two kernels, BASE and NEW, or BASE..NEW; the command goes after --");
	if (suite && command->nr)
		return cli_usage("give --suite or a command, not both");
	/* Only now, as a branch may well have the suite's name. */
	if (suite) {
		strlist_add(&cli_output.inputs, suite);
		if (output_check(cli_output.path, err))
			return cli_fail(err);
	}
	ret = cli_lab_open(&lab, command, suite, err) ?: find_kernels(&lab, &names, kernels, err) ?:
	      (each ? compare_each : compare_two)(&lab, kernels, err);
	return cli_lab_close(&lab, ret, err);
}

const struct command ab_command = {
	.name = "ab",
	.summary = "build and boot two kernels, and tell whether NEW is slower, and why",
	.usage = "fncost ab BASE NEW [OPTION]... -- COMMAND [ARGUMENT]...\n"
		 "fncost ab BASE NEW --suite FILE [OPTION]...\n"
		 "fncost ab BASE..NEW --each [OPTION]... -- COMMAND [ARGUMENT]...\n",
	.about = "Boot two kernels in turn until the verdict is clear, and report as\n"
		 "'fncost compare' does. Each is a revision, '.' for the working tree, a build\n"
		 "directory or a packaged image. By default they boot in QEMU, with no root.\n"
		 "Builds, boots and logs are kept in ~/.cache/fncost/lab, which may be removed,\n"
		 "and the same command resumes work that was stopped.\n",
	.examples = "fncost ab origin/master HEAD -- hackbench -g 4\n"
		    "fncost ab origin/master HEAD --suite sched\n"
		    "fncost ab HEAD HEAD --new-cmdline init_on_free=1 -- hackbench\n",
	.options = options,
	.operands = OPERANDS_BOTH,
	.statuses = verdict_statuses,
	.run = run,
};
