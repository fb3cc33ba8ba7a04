// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/compare.h"
#include "render/api.h"

#define DEFAULT_LIMIT 10

static struct diagnose_options request = DIAGNOSE_DEFAULTS;

static int parse_method(const struct opt *opt, const char *text, struct error *err)
{
	bool both = !strcmp(text, "both"), *use = opt->to;

	use[DETECTOR_AUTOENCODER] = both || !strcmp(text, "autoencoder");
	use[DETECTOR_ROBUST] = both || !strcmp(text, "robust");
	if (use[DETECTOR_AUTOENCODER] || use[DETECTOR_ROBUST])
		return 0;
	return error_set(err, -EINVAL, "--method takes autoencoder, robust or both, not '%s'",
			 text);
}

static const struct opt options[] = {
	{ OPT_FROM(verdict_options, "threshold"), .parse = opt_number, .to = &request.threshold_pct,
	  .help = "the least change in a function's event that counts (default: 5)" },
	{ OPT_FROM(verdict_options, "same-boot"), .parse = opt_flag, .to = &request.same_boot },
	{ "method", 0, "NAME", "flag by autoencoder, robust or both (the default)",
	  parse_method, .to = request.use },
	{ "per-cpu", 0, NULL, "judge each function on each CPU", OPT_FLAG(request.per_cpu) },
	{ "seed", 0, "N", "for the groups and the networks (default: 1)",
	  OPT_UINT(request.seed), .max = UINT_MAX },
	{ OUTPUT("limit json html output") },
	{}
};

static int report(const struct diagnosis *diagnosis)
{
	unsigned int limit = cli_output.limit ?: DEFAULT_LIMIT;
	FILE *out = output_open();

	if (cli_output.format == OUTPUT_JSON)
		json_print(out, diagnosis_json(diagnosis, true));
	else
		diagnosis_print(out, diagnosis, output_doc_format(), limit);
	return verdict_status(diagnosis->verdict);
}

static int run(const struct strlist *files, struct error *err)
{
	struct diagnosis diagnosis;
	struct recording *base, *new;
	int ret;

	if (files->nr != NR_SIDES)
		return cli_usage("diagnose takes two files: BASE and NEW");
	ret = compare_load(files->items, &base, &new, err);
	if (ret)
		return ret;
	diagnose_recordings(base, new, &request, &diagnosis);
	ret = report(&diagnosis);
	diagnosis_clear(&diagnosis);
	recording_destroy(new);
	recording_destroy(base);
	return ret;
}

const struct command diagnose_command = {
	.name = "diagnose",
	.summary = "find the functions whose counters depart from BASE, and why",
	.usage = "fncost diagnose BASE NEW [OPTION]...\n",
	.about = "Learn each function's counters from BASE, which needs 5 good runs or\n"
		 "more. Name the functions that depart from them in NEW, the likely cause\n"
		 "and what to run next. Each file is a recording with events, or a\n"
		 "Counters CSV. It needs neither root nor the module.\n",
	.examples = "sudo fncost record -o base.fnc -e @all -- hackbench   # on kernel A\n"
		    "sudo fncost record -o new.fnc --like base.fnc         # on kernel B\n"
		    "fncost diagnose base.fnc new.fnc\n",
	.options = options,
	.statuses = verdict_statuses,
	.run = run,
};
