/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that give a verdict share. */
#ifndef FNCOST_CLI_COMPARE_H
#define FNCOST_CLI_COMPARE_H

#include "analysis/api.h"
#include "util/api.h"

/* For a struct compare_options. */
extern const struct opt verdict_options[];
/* For compare_report(). */
extern const struct opt source_options[];

/* Both of the two @paths or neither. NEW's names are spelt as BASE's. */
int compare_load(char *const *paths, struct recording **base, struct recording **new,
		 struct error *err);
/* The exit status that "git bisect run" expects. */
int verdict_status(enum verdict verdict);
/* Give the causes that are slower on @side their lines, from @vmlinux if that is not NULL. */
void compare_add_lines(struct comparison *comparison, const char *vmlinux, enum side side);
/* Returns the exit status. */
int compare_print_report(const struct comparison *comparison);
/* The same, with the lines from --vmlinux. */
int compare_report(struct comparison *comparison);

#endif
