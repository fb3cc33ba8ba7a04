/* SPDX-License-Identifier: GPL-2.0 */
/* What a command's table gives besides parsing. All of it goes to stdout. */
#ifndef FNCOST_CLI_HELP_H
#define FNCOST_CLI_HELP_H

#include "cli/cli.h"

void help_print_text(const struct command *command);
void help_print_man(const struct command *command);
/* Add the words that can follow @command: its actions, or else its long options. */
void help_list_words(const struct command *command, struct strlist *words);

#endif
