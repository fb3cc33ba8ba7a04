/* SPDX-License-Identifier: GPL-2.0 */
/* The options that say in which form a report is written, and where. */
#ifndef FNCOST_CLI_OUTPUT_H
#define FNCOST_CLI_OUTPUT_H

#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

/* What a parser returns in place of an exit status, if the command is to go on. */
#define PARSED (-1)

enum output_format {
	OUTPUT_TEXT, OUTPUT_JSON, OUTPUT_HTML, OUTPUT_KTAP, OUTPUT_FOLDED, OUTPUT_MAIL,
};

struct output {
	enum output_format format;
	const char *path;	/* NULL for stdout */
	bool verbose;
};

/* Above any option of a command's own. */
#define OPT_OUTPUT_FORMAT 0x1000
#define OUTPUT_FORMAT_OPTION(name, format) { name, no_argument, NULL, OPT_OUTPUT_FORMAT + (format) }

/* For a table of long options. The short ones are "o:h". */
#define OUTPUT_OPTIONS					\
	OUTPUT_FORMAT_OPTION("json", OUTPUT_JSON),	\
	OUTPUT_FORMAT_OPTION("html", OUTPUT_HTML),	\
	{ "output", required_argument, NULL, 'o' },	\
	{ "help", no_argument, NULL, 'h' }

/* The default case of such a table, in place of cli_other_option(). PARSED, or the exit status. */
int output_take_option(struct output *output, int opt, char **argv);
/* The value of --limit, where 0 stands for all and gives UINT_MAX. */
int output_parse_limit(const char *text, unsigned int *limit, struct error *err);

/* Refuse to write @path if it is the file @input. Either may be NULL. */
int output_spare(const char *path, const char *input, struct error *err);
/* The same for each of @inputs, and then cli_output_check(). */
int output_check(const char *path, char *const *inputs, size_t nr, struct error *err);

#endif
