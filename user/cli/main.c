// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "util/alloc.h"
#include "util/suggest.h"
#include "util/version.h"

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
	fputs("Usage: fncost COMMAND [OPTION]...\n"
	      "       fncost --version\n\n"
	      "Tell whether a kernel got slower, and which function is to blame.\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'fncost COMMAND --help' describes a command.\n", out);
}

static const struct command *find_command(const char *name)
{
	struct strlist names = {};
	char *near;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(name, commands[i]->name))
			return commands[i];
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		strlist_add(&names, commands[i]->name);
	/* perf's name for it. */
	near = strcmp(name, "diff") ? suggest_names(name, &names) : xstrdup("compare");
	if (near)
		cli_warn("'%s' is not a command; did you mean %s?", name, near);
	else
		cli_warn("'%s' is not a command; see 'fncost --help'", name);
	free(near);
	strlist_clear(&names);
	return NULL;
}

int main(int argc, char **argv)
{
	bool help;

	if (argc < 2) {
		print_commands(stderr);
		return STATUS_ERROR;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version")) {
		puts("fncost " FNCOST_VERSION);
		return STATUS_OK;
	}
	help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
	if (help && argc == 2) {
		print_commands(stdout);
		return STATUS_OK;
	}
	cli_command = find_command(argv[1 + help]);
	if (!cli_command)
		return STATUS_ERROR;
	if (help)
		return cli_other_option('h', argv);
	cli_arguments = (struct strlist){ argv, (size_t)argc };
	alloc_exit_status = cli_command->error_status;
	return cli_command->run(argc - 1, argv + 1);
}
