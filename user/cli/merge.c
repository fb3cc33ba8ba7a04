// SPDX-License-Identifier: GPL-2.0
#include "cli/commands.h"
#include "cli/join.h"

static int run(int argc, char **argv)
{
	return join_run(argc, argv, 2);
}

const struct command merge_command = {
	.name = "merge",
	.summary = "join recordings of one workload on one kernel",
	.help =
"Usage: fncost merge FILE FILE... -o FILE [OPTION]...\n"
"\n"
"Put the runs of several recordings or CSV files in a new one, with their\n"
"boots. They have to be of the same command, parameters and kernel. The\n"
"inputs are only read.\n"
"\n"
JOIN_OPTIONS
"\n"
"Example:\n"
"  fncost merge boot1.fnc boot2.fnc boot3.fnc -o base.fnc\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
