// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>

#include "cli/commands.h"
#include "measure/doctor.h"
#include "render/doctor.h"

static const char help[] =
	"Usage: fncost doctor [OPTION]...\n"
	"\n"
	"Check what works on this machine, and say how to fix what does not.\n"
	"Loads the module if it is installed. Exits with 0 if recording can\n"
	"work, and otherwise with 2.\n"
	"\n"
	"      --json         one JSON object\n"
	"  -o, --output FILE  write there, and not to standard output\n"
	"\n"
	"Example: sudo fncost doctor\n";

static int doctor(const char *output, bool json)
{
	struct doctor_trial trial;
	struct findings findings;
	struct error err;
	size_t failures;
	FILE *out;

	if (cli_output_open(output, &out, &err))
		return cli_fail(&err);
	doctor_try(&trial);
	doctor_examine(&findings, &trial);
	if (json)
		doctor_print_json(out, &findings);
	else
		doctor_print_text(out, &findings);
	failures = findings_count(&findings, FINDING_FAIL);
	findings_clear(&findings);
	if (cli_output_close(out, &err))
		return cli_fail(&err);
	return failures ? STATUS_ERROR : STATUS_OK;
}

static int doctor_main(int argc, char **argv)
{
	enum { OPT_JSON = 256 };
	static const struct option options[] = {
		{ "json", no_argument, NULL, OPT_JSON },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	const char *output = NULL;
	bool json = false;
	int opt;

	while ((opt = getopt_long(argc, argv, ":o:h", options, NULL)) != -1) {
		if (opt == OPT_JSON)
			json = true;
		else if (opt == 'o')
			output = optarg;
		else
			return cli_other_option(opt, argv);
	}
	if (optind < argc)
		return cli_usage("doctor takes no argument, and got '%s'", argv[optind]);
	return doctor(output, json);
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "check what works here, and how to fix what does not",
	.help = help,
	.error_status = STATUS_ERROR,
	.run = doctor_main,
};
