// SPDX-License-Identifier: GPL-2.0
#include "cli/commands.h"
#include "cli/join.h"

static int run(int argc, char **argv)
{
	return join_run(argc, argv, 1);
}

const struct command import_command = {
	.name = "import",
	.summary = "make a recording of CSV files, or of other tools' results",
	.help =
"Usage: fncost import FILE... -o FILE [OPTION]...\n"
"\n"
"Make one recording of the FILEs, whose kind is told from their content:\n"
"\n"
"  a Runs, Counters or Profile CSV\n"
"  the output of 'perf stat': plain, with -x SEPARATOR or with -j, and with -I\n"
"  ftrace's trace_stat directory, or its files\n"
"  the output of 'uftrace report'\n"
"  the file of 'hyperfine --export-json'\n"
"\n"
"Other commands read these directly, too. '-' is standard input.\n"
"\n"
JOIN_OPTIONS
"\n"
"Example:\n"
"  fncost import /sys/kernel/tracing/trace_stat -o profile.fnc\n",
	.error_status = STATUS_ERROR,
	.run = run,
};
