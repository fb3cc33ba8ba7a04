/* SPDX-License-Identifier: GPL-2.0 */
/* From a command line to a call: the one loop over getopt_long(). */
#ifndef FNCOST_CLI_DISPATCH_H
#define FNCOST_CLI_DISPATCH_H

#include "cli/cli.h"

/* In a list that ends with NULL; or NULL. */
const struct command *dispatch_find(const struct command *const *commands, const char *name);
/*
 * Parse the options that @words start with, as those of a command with only @options, and give
 * @command the rest.
 */
int dispatch_parse_words(const struct opt *options, const struct strlist *words,
			 struct strlist *command, struct error *err);
/* @argv starts with the command's name. Returns the exit status. */
int dispatch(const struct command *command, int argc, char **argv);

#endif
