// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/help.h"
#include "util/api.h"

/* Where the description of an option starts, and how wide it may be. */
#define HELP_COLUMN	26
#define HELP_WIDTH	53

const char verdict_statuses[] =
	"Exit status, as 'git bisect run' reads it: 0 unchanged or improved,\n"
	"1 regression, 125 inconclusive or unable to measure, 128 wrong usage\n"
	"or an unreadable file.\n";

/* How the options are printed. */
struct style {
	void (*heading)(const char *actions);
	void (*option)(const char *spelling, const char *help);
};

static void print_table(const struct opt *table, const struct style *style)
{
	struct opt *all = opt_expand(table, NULL);

	for (const struct opt *opt = all; opt->name; opt++) {
		const char letter[] = { opt->letter ? '-' : '\0', (char)opt->letter, ',', ' ', '\0' };
		char *spelling = xasprintf(opt->optional ? "%s--%s[=%s%s]" : "%s--%s%s%s", letter,
					   opt->name, opt->value && !opt->optional ? " " : "",
					   opt->value ?: "");

		style->option(spelling, opt->help);
		free(spelling);
	}
	free(all);
}

/* Actions that follow each other with one table share a heading. */
static void print_options(const struct command *command, const struct style *style)
{
	struct strlist names = {};

	if (command->options)
		print_table(command->options, style);
	for (const struct command *const *at = command->actions; at && *at; at++) {
		char *heading;

		strlist_addf(&names, "'%s'", at[0]->name);
		if (at[1] && at[1]->options == at[0]->options)
			continue;
		heading = strlist_join(&names, " and ");
		style->heading(heading);
		print_table(at[0]->options, style);
		free(heading);
		strlist_clear(&names);
	}
}

static void print_lines(const char *first, const char *indent, const char *text)
{
	for (const char *end; (end = strchr(text, '\n')); text = end + 1, first = indent)
		printf("%s%.*s\n", first, (int)(end - text), text);
}

static void text_heading(const char *actions)
{
	printf("\nFor %s:\n", actions);
}

static void text_option(const char *spelling, const char *help)
{
	int used = printf("%*s%s", spelling[1] == '-' ? 6 : 2, "", spelling);

	if (used + 2 > HELP_COLUMN) {
		putchar('\n');
		used = 0;
	}
	for (; *help; used = 0) {
		const char *end = strchrnul(help, '\n');

		if (end - help > HELP_WIDTH)
			end = memrchr(help, ' ', HELP_WIDTH + 1) ?: end;
		printf("%*s%.*s\n", HELP_COLUMN - used, "", (int)(end - help), help);
		help = *end ? end + 1 : end;
	}
}

void help_print_text(const struct command *command)
{
	print_lines("Usage: ", "       ", command->usage);
	printf("\n%s%s", command->about, command->options ? "\n" : "");
	print_options(command, &(struct style){ text_heading, text_option });
	if (command->statuses)
		printf("\n%s", command->statuses);
	print_lines("\nExample:\n  ", "  ", command->examples);
}

/* @between goes between two lines. The last one is ended only if it ends in @text. */
static void print_roff(const char *text, const char *between)
{
	fputs("\\&", stdout);
	for (; *text; text++) {
		if (*text == '\n' && text[1])
			printf("\n%s%s", between, isspace((unsigned char)text[1]) ? "" : "\\&");
		else if (*text == '-')
			fputs("\\-", stdout);
		else if (*text == '\'')
			fputs("\\(aq", stdout);
		else if (*text == '\\')
			fputs("\\e", stdout);
		else
			putchar(*text);
	}
}

static void man_heading(const char *actions)
{
	printf(".SS For %s\n", actions);
}

static void man_option(const char *spelling, const char *help)
{
	fputs(".TP\n\\fB", stdout);
	print_roff(spelling, "");
	puts("\\fR");
	print_roff(help, ".br\n");
	putchar('\n');
}

static void man_section(const char *title, const char *text, bool literal)
{
	printf(".SH %s\n%s", title, literal ? ".EX\n" : "");
	print_roff(text, "");
	fputs(literal ? ".EE\n" : "", stdout);
}

void help_print_man(const struct command *command)
{
	fputs(".TH FNCOST\\-", stdout);
	for (const char *c = command->name; *c; c++)
		putchar(toupper((unsigned char)*c));
	puts(" 1 \"\" \"fncost " FNCOST_VERSION "\" \"fncost manual\"");
	printf(".SH NAME\nfncost\\-%s \\- %s\n", command->name, command->summary);
	man_section("SYNOPSIS", command->usage, true);
	man_section("DESCRIPTION", command->about, false);
	puts(".SH OPTIONS");
	print_options(command, &(struct style){ man_heading, man_option });
	if (command->statuses)
		man_section("EXIT STATUS", command->statuses, false);
	man_section("EXAMPLES", command->examples, true);
	puts(".SH SEE ALSO\n.BR fncost (1)");
}

void help_list_words(const struct command *command, struct strlist *words)
{
	struct opt *all = command->options ? opt_expand(command->options, NULL) : NULL;

	for (const struct command *const *at = command->actions; at && *at; at++)
		strlist_add(words, at[0]->name);
	for (const struct opt *opt = all; opt && opt->name; opt++)
		strlist_addf(words, "--%s", opt->name);
	strlist_add(words, "--help");
	free(all);
}
