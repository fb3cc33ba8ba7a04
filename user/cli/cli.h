/* SPDX-License-Identifier: GPL-2.0 */
/* What all commands share: exit statuses, complaints, options and output. */
#ifndef FNCOST_CLI_CLI_H
#define FNCOST_CLI_CLI_H

#include <stdio.h>

#include "util/error.h"
#include "util/strlist.h"

enum {
	STATUS_OK = 0,
	STATUS_ERROR = 2,
	/* Commands that give a verdict speak "git bisect run". */
	STATUS_REGRESSION = 1,
	STATUS_INCONCLUSIVE = 125,
	STATUS_ABORT = 128,
};

struct command {
	const char *name;
	const char *summary;
	const char *help;	/* usage, options and an example */
	int error_status;
	int (*run)(int argc, char **argv);	/* argv[0] is the command's name */
};

/* The command that is running. */
extern const struct command *cli_command;
/* All of argv, which it does not own. */
extern struct strlist cli_arguments;

/* "fncost: ..." on stderr. The last two return the command's error status. */
void cli_warn(const char *fmt, ...) PRINTF_LIKE(1, 2);
int cli_fail(const struct error *err);
int cli_usage(const char *fmt, ...) PRINTF_LIKE(1, 2);

/*
 * The default case of a getopt_long() loop whose option string starts with ":"
 * (or "+:") and has "h": print the help or the complaint, and return the status.
 */
int cli_other_option(int opt, char **argv);

/* These name @option in the message, and refuse a value outside min..max. */
int cli_parse_double(const char *option, const char *text, double min, double max,
		     double *value, struct error *err);
int cli_parse_uint(const char *option, const char *text, unsigned int min, unsigned int max,
		   unsigned int *value, struct error *err);
/* Seconds, or a number followed by ms, s, m or h. */
int cli_parse_seconds(const char *option, const char *text, double *seconds, struct error *err);

/* Whether cli_output_open() is likely to work, without touching the file. */
int cli_output_check(const char *path, struct error *err);
/*
 * Where a report goes: stdout if @path is NULL. A file is written when the report
 * is closed, whole or not at all, and never over measurements. One at a time.
 */
int cli_output_open(const char *path, FILE **out, struct error *err);
int cli_output_close(FILE *out, struct error *err);
void cli_output_discard(FILE *out);

#endif
