// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cli/commands.h"
#include "util/alloc.h"

static const struct command *const commands[] = {
	&doctor_command,
	&list_command,
	&stat_command,
	&top_command,
	&record_command,
	&model_command,
	&compare_command,
	&check_command,
	&diagnose_command,
	&sched_command,
	&layout_command,
	&history_command,
	&report_command,
	&import_command,
	&export_command,
	&merge_command,
	&daemon_command,
};

static void print_commands(FILE *out)
{
	fputs("Usage: fncost COMMAND [OPTION]...\n\n"
	      "Tell whether a kernel got slower, and which function is to blame.\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (commands[i])
			fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'fncost COMMAND --help' describes a command.\n", out);
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_commands(stderr);
		return STATUS_ERROR;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		print_commands(stdout);
		return STATUS_OK;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (commands[i] && !strcmp(argv[1], commands[i]->name)) {
			cli_command = commands[i];
			alloc_exit_status = cli_command->error_status;
			return cli_command->run(argc - 1, argv + 1);
		}
	}
	cli_warn("'%s' is not a command; see 'fncost --help'", argv[1]);
	return STATUS_ERROR;
}
