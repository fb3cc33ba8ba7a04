// SPDX-License-Identifier: GPL-2.0
#include "cli/cli.h"
#include "measure/api.h"
#include "measure/verify/api.h"
#include "render/api.h"

static bool verify;

static const struct opt options[] = {
	{ "verify", 0, NULL, "also measure known loads, and the machine's noise; takes about a minute",
	  OPT_FLAG(verify) },
	{ OUTPUT("json output") },
	{}
};

static int run(const struct strlist *words, struct error *err)
{
	struct doctor_trial trial;
	struct findings findings;
	size_t failures;
	int ret = 0;

	if (words->nr)
		return cli_usage("doctor takes no argument, and got '%s'", words->items[0]);
	doctor_try(&trial);
	doctor_examine(&findings, &trial);
	if (verify && !findings_count(&findings, FINDING_FAIL))
		ret = verify_machine(&findings, err);
	if (ret)
		findings_add(&findings, "verify", FINDING_FAIL, NULL, "%s", err->msg);
	if (cli_output.format == OUTPUT_JSON)
		doctor_print_json(output_open(), &findings);
	else
		doctor_print_text(output_open(), &findings);
	failures = findings_count(&findings, FINDING_FAIL);
	findings_clear(&findings);
	return failures ? STATUS_ERROR : STATUS_OK;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "check what works here, and how to fix what does not",
	.usage = "fncost doctor [OPTION]...\n",
	.about = "Check what works on this machine, and say how to fix what does not.\n"
		 "Loads the module if it is installed. Exits with 0 if recording can\n"
		 "work, and otherwise with 2.\n"
		 "\n"
		 "With --verify, also check counts, times, events and stacks against known\n"
		 "loads, and say how small a change this machine can resolve, and what\n"
		 "would quieten it. That changes no setting. The page names neither the\n"
		 "host nor its command line, so it can be sent with a bug report.\n",
	.examples = "sudo fncost doctor\n"
		    "sudo fncost doctor --verify -o machine.txt\n",
	.options = options,
	.operands = OPERANDS_WORDS,
	.run = run,
};
