/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that give a verdict share. */
#ifndef FNCOST_CLI_COMPARE_H
#define FNCOST_CLI_COMPARE_H

#include "analysis/compare.h"
#include "cli/output.h"

/* Both recordings or neither. NEW's names are spelt as BASE's. */
int compare_load(const char *const paths[NR_SIDES], struct recording **base,
		 struct recording **new, struct error *err);
/* The exit status that "git bisect run" expects. */
int verdict_status(enum verdict verdict);
/* Write the report, and return the exit status. */
int compare_report(const struct comparison *comparison, const struct output *output);

#endif
