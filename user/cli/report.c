// SPDX-License-Identifier: GPL-2.0
#include "analysis/profile/api.h"
#include "cli/cli.h"
#include "cli/profile.h"
#include "import/api.h"

static struct profile_view view;

static const struct opt options[] = {
	{ "input", 'i', "FILE", "perf's way to name FILE", .input = true },
	{ "per-cpu", 0, NULL, "add tables for each CPU, if FILE has them", OPT_FLAG(view.per_cpu) },
	{ OPT_FROM(profile_options, NULL), .to = &view },
	{}
};

static int run(const struct strlist *files UNUSED, struct error *err)
{
	/* The file may have events that this machine does not know. */
	const struct profile_view unsorted = { .per_cpu = view.per_cpu };
	struct recording *rec;
	const char *path;
	int ret;

	if (cli_output.inputs.nr != 1)
		return cli_usage("report takes one file");
	path = cli_output.inputs.items[0];
	ret = cli_profile_check(&unsorted, err) ?: recording_load_even_failed(path, &rec, err);
	if (ret)
		return ret;
	if (!rec->nr_functions && rec->nr_runs && rec->runs[0].sched)
		cli_warn("%s has scheduler statistics, which 'fncost sched report' shows", path);
	ret = profile_sort_check(view.sort, &rec->event_names, err) ?:
	      cli_profile_show(rec, &view, err);
	recording_destroy(rec);
	return ret;
}

const struct command report_command = {
	.name = "report",
	.summary = "show what a recording holds, and what each function costs",
	.usage = "fncost report [OPTION]... FILE\n",
	.about = "Summarise a recording or a Runs CSV, and show what each function costs.\n",
	.examples = "fncost report --folded base.fnc | flamegraph.pl >base.svg\n",
	.options = options,
	.run = run,
};
