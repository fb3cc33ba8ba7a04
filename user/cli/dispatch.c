// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/dispatch.h"
#include "cli/help.h"
#include "util/api.h"

/* What getopt_long() returns for an operand, and for the first row if that has no letter. */
#define KEY_OPERAND	1
#define KEY_FIRST_ROW	256

#define WANTS_HELP	1

/* A table, as getopt_long() takes it. */
struct parser {
	struct opt *rows;
	struct option *longs;
	size_t nr;
	char letters[128];
};

static void parser_init(struct parser *p, const struct command *command)
{
	char *at = p->letters;

	*p = (struct parser){ .rows = opt_expand(command->options, NULL) };
	at = stpcpy(at, command->operands == OPERANDS_COMMAND ? "+:h" :
			command->operands == OPERANDS_BOTH ? "-:h" : ":h");
	while (p->rows[p->nr].name)
		p->nr++;
	p->longs = xcalloc(p->nr + 2, sizeof(*p->longs));
	for (size_t i = 0; i < p->nr; i++) {
		const struct opt *opt = &p->rows[i];

		p->longs[i] = (struct option){
			.name = opt->name,
			.has_arg = opt->optional ? optional_argument :
				   opt->value ? required_argument : no_argument,
			.val = opt->letter ?: KEY_FIRST_ROW + (int)i,
		};
		if (opt->letter)
			at += sprintf(at, "%c%s", opt->letter, opt->value ? ":" : "");
	}
	p->longs[p->nr] = (struct option){ .name = "help", .val = 'h' };
}

static const struct opt *find_row(const struct parser *p, int key)
{
	for (size_t i = 0; i < p->nr; i++)
		if (p->longs[i].val == key)
			return &p->rows[i];
	return NULL;
}

/* @word is no option, or is the start of several. */
static int refuse_long_option(const struct command *command, const char *word, struct error *err)
{
	char *typed = xasprintf("%.*s", (int)strcspn(word, "="), word), *near;
	struct strlist known = {}, longer = {};

	help_list_words(command, &known);
	for (size_t i = 0; i < known.nr; i++)
		if (!strncmp(known.items[i], typed, strlen(typed)))
			strlist_add(&longer, known.items[i]);
	near = longer.nr ? strlist_join(&longer, " or ") : suggest_names(typed, &known);
	error_format(err, "%s option %s", longer.nr ? "ambiguous" : "unknown", typed);
	if (near)
		error_format(err, "%s; did you mean %s?", err->msg, near);
	free(near);
	free(typed);
	strlist_clear(&longer);
	strlist_clear(&known);
	return -EINVAL;
}

static int refuse(const struct command *command, const struct parser *p, int key, const char *word,
		  struct error *err)
{
	if (key == ':')
		return error_set(err, -EINVAL, "%s needs a value", word);
	if (!optopt)
		return refuse_long_option(command, word, err);
	if (optopt == 'h' || find_row(p, optopt))
		return error_set(err, -EINVAL, "%.*s takes no value", (int)strcspn(word, "="),
				 word);
	return error_set(err, -EINVAL, "unknown option -%c", optopt);
}

/* Returns 0, WANTS_HELP or a negative errno. */
static int parse(const struct command *command, int argc, char **argv, struct error *err)
{
	struct parser p;
	int key, ret = 0;

	parser_init(&p, command);
	while (!ret && (key = getopt_long(argc, argv, p.letters, p.longs, NULL)) != -1) {
		const struct opt *opt = find_row(&p, key);

		if (key == KEY_OPERAND || (opt && opt->input))
			strlist_add(&cli_output.inputs, optarg);
		if (opt && opt->parse)
			ret = opt->parse(opt, optarg, err);
		else if (key == 'h')
			ret = WANTS_HELP;
		else if (key == '?' || key == ':')
			ret = refuse(command, &p, key, argv[optind - 1], err);
	}
	free(p.longs);
	free(p.rows);
	return ret;
}

int dispatch_parse_words(const struct opt *options, const struct strlist *words,
			 struct strlist *command, struct error *err)
{
	const struct command stand_in = { .options = options, .operands = OPERANDS_COMMAND };
	char **argv = xcalloc(words->nr + 2, sizeof(*argv));
	int argc = (int)words->nr + 1, ret;

	argv[0] = program_invocation_name;
	memcpy(argv + 1, words->items, words->nr * sizeof(*argv));
	optind = 0;
	ret = parse(&stand_in, argc, argv, err);
	if (!ret)
		strlist_extend(command, &(struct strlist){ argv + optind, (size_t)(argc - optind) });
	free(argv);
	return ret == WANTS_HELP ? error_set(err, -EINVAL, "unknown option --help") : ret;
}

const struct command *dispatch_find(const struct command *const *commands, const char *name)
{
	while (*commands && strcmp(commands[0]->name, name))
		commands++;
	return *commands;
}

/* With no action, this can only be a call for help or a mistake. */
static int miss_action(const struct command *command, const char *word, struct error *err)
{
	struct strlist names = {};
	char *list;

	if (!strcmp(word, "--help") || !strcmp(word, "-h"))
		return WANTS_HELP;
	help_list_words(command, &names);
	list = strlist_join(&(struct strlist){ names.items, names.nr - 2 }, ", ");
	error_format(err, "%s is followed by %s or %s", command->name, list,
		     names.items[names.nr - 2]);
	free(list);
	strlist_clear(&names);
	return -EINVAL;
}

int dispatch(const struct command *command, int argc, char **argv)
{
	const char *next = argc > 1 ? argv[1] : "";
	struct strlist operands;
	struct error err;
	int ret;

	if (command->filler && !strcmp(next, command->filler))
		return dispatch(command, argc - 1, argv + 1);
	if (command->actions && dispatch_find(command->actions, next))
		return dispatch(dispatch_find(command->actions, next), argc - 1, argv + 1);
	ret = command->actions ? miss_action(command, next, &err) :
				 parse(command, argc, argv, &err);
	if (ret == WANTS_HELP) {
		help_print_text(cli_command);
		return STATUS_OK;
	}
	if (ret)
		return cli_usage("%s", err.msg);

	operands = (struct strlist){ argv + optind, (size_t)(argc - optind) };
	if (command->operands == OPERANDS_FILES)
		strlist_extend(&cli_output.inputs, &operands);
	ret = output_check(cli_output.path, &err) ?: command->run(&operands, &err);
	return cli_finish(ret, &err);
}
