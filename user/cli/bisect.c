// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/lab.h"

static const char *good_name, *bad_name;
static bool revert;

static const struct opt options[] = {
	{ "good", 0, "REV", "a revision that is fast", OPT_TEXT(good_name) },
	{ "bad", 0, "REV", "a later one that is slow", OPT_TEXT(bad_name) },
	{ "confirm", 0, NULL, "also measure the bad end with the commit reverted",
	  OPT_FLAG(revert) },
	{ OPT_FROM(lab_options, NULL) },
	{}
};

static int search(struct bisection *b, struct error *err)
{
	struct touches touches = {};
	int ret = pair_measure(b->lab, &b->ends, false, err) ?:
		  cli_lab_explain(b->lab, &b->ends, 0, &touches, err) ?:
		  bisection_run(b, &touches, revert, err);

	touches_clear(&touches);
	if (!ret && b->shown != &b->ends)
		ret = cli_lab_explain(b->lab, b->shown, 0, &touches, err);
	touches_clear(&touches);
	ret = ret ?: cli_lab_report(b->lab, b->shown, &b->result, err);
	if (ret < 0 || ret == cli_error_status())
		return ret;
	return b->result.commit ? STATUS_OK : STATUS_INCONCLUSIVE;
}

static int bisect(struct lab *lab, struct kernel *good, struct kernel *bad, struct error *err)
{
	struct bisection b;
	int ret = bisection_init(&b, lab, good, bad, err);
	char *what OWNED_TEXT =
		xasprintf("Compare the two ends, and search %zu commits, first those that touch the causes.",
					  search_nr_candidates(&b.search));

	ret = ret ?: cli_lab_begin(lab, what, err) ?: cli_lab.dry_run ? 0 : search(&b, err);
	bisection_clear(&b);
	return ret;
}

static int run(const struct strlist *command, struct error *err)
{
	struct kernel *good, *bad;
	struct lab lab;
	int ret;

	if (!good_name || !bad_name || cli_output.inputs.nr > !!cli_lab.config)
		return cli_usage("bisect takes --good REV and --bad REV; the command goes after --");
	if (cli_lab.side_cmdline[BASE] || cli_lab.side_cmdline[NEW])
		return cli_usage("every step needs the same command line; give --cmdline");
	ret = cli_lab_open(&lab, command, NULL, err) ?:
	      lab_revision(&lab, good_name, &good, err) ?:
	      lab_revision(&lab, bad_name, &bad, err) ?: bisect(&lab, good, bad, err);
	return cli_lab_close(&lab, ret, err);
}

const struct command bisect_command = {
	.name = "bisect",
	.summary = "find the commit that made a kernel slower",
	.usage = "fncost bisect --good REV --bad REV [OPTION]... -- COMMAND [ARGUMENT]...\n",
	.about = "Compare the two ends as 'fncost ab' does, and then test first the commits\n"
		 "that touch the causes.\n",
	.examples = "fncost bisect --good v6.12 --bad v6.13 --mail -- hackbench -g 4\n",
	.options = options,
	.operands = OPERANDS_BOTH,
	.statuses = "Exit status: 0 if it names a commit, 125 if it cannot, 128 for wrong usage.\n",
	.run = run,
};
