// SPDX-License-Identifier: GPL-2.0
#include "cli/cli.h"
#include "measure/api.h"
#include "render/api.h"

static const struct opt options[] = {
	{ OUTPUT("json output") },
	{}
};

static int run(const struct strlist *words, struct error *err UNUSED)
{
	struct doctor_trial trial;
	struct findings findings;
	size_t failures;

	if (words->nr)
		return cli_usage("doctor takes no argument, and got '%s'", words->items[0]);
	doctor_try(&trial);
	doctor_examine(&findings, &trial);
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
		 "work, and otherwise with 2.\n",
	.examples = "sudo fncost doctor\n",
	.options = options,
	.operands = OPERANDS_WORDS,
	.run = run,
};
