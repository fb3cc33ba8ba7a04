// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cli/dispatch.h"
#include "cli/help.h"
#include "collect/machine/api.h"
#include "util/api.h"

static const struct command *const commands[] = {
	&ab_command,
	&bisect_command,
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
	NULL
};

static const struct command fncost = { .actions = commands };

static void print_commands(FILE *out)
{
	fputs("Usage: fncost COMMAND [OPTION]...\n"
	      "       fncost --version\n\n"
	      "Tell whether a kernel got slower, and which function is to blame.\n\n", out);
	for (size_t i = 0; commands[i]; i++)
		fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'fncost COMMAND --help' describes a command.\n", out);
}

static int refuse_command(const char *name)
{
	struct strlist names = {};
	char *near;

	help_list_words(&fncost, &names);
	/* perf's name for it. */
	near = strcmp(name, "diff") ? suggest_names(name, &names) : xstrdup("compare");
	if (near)
		cli_warn("'%s' is not a command; did you mean %s?", name, near);
	else
		cli_warn("'%s' is not a command; see 'fncost --help'", name);
	free(near);
	strlist_clear(&names);
	return STATUS_ERROR;
}

/* For completion: what can follow the words of @argv, one to a line. */
static int print_words(char **argv)
{
	const struct command *command = &fncost;
	struct strlist words = {};

	for (; command && command->actions && *argv; argv++)
		command = dispatch_find(command->actions, *argv);
	if (command)
		help_list_words(command, &words);
	if (command == &fncost)
		strlist_add(&words, "--version");
	for (size_t i = 0; i < words.nr; i++)
		puts(words.items[i]);
	strlist_clear(&words);
	return STATUS_OK;
}

/* "help [COMMAND]", "help --man COMMAND" and "help --words [WORD]...", from after "help". */
static int help(char **argv)
{
	bool man = same_text(*argv, "--man");
	const struct command *command;

	if (same_text(*argv, "--words"))
		return print_words(argv + 1);
	if (!argv[man]) {
		print_commands(stdout);
		return STATUS_OK;
	}
	command = dispatch_find(commands, argv[man]);
	if (!command)
		return refuse_command(argv[man]);
	if (man)
		help_print_man(command);
	else
		help_print_text(command);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_commands(stderr);
		return STATUS_ERROR;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version")) {
		puts("fncost " FNCOST_VERSION);
		return STATUS_OK;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return help(argv + 2);
	cli_command = dispatch_find(commands, argv[1]);
	if (!cli_command)
		return refuse_command(argv[1]);
	cli_arguments = (struct strlist){ argv, (size_t)argc };
	alloc_exit_status = cli_error_status();
	secret_set_key(origin_machine_id());
	return dispatch(cli_command, argc - 1, argv + 1);
}
