/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that give a verdict share. */
#ifndef FNCOST_CLI_COMPARE_H
#define FNCOST_CLI_COMPARE_H

#include "analysis/compare.h"

enum report_format { REPORT_TEXT, REPORT_JSON, REPORT_KTAP };

/* Write the report to @path, or stdout if that is NULL, and return the exit status. */
int compare_report(const struct comparison *comparison, enum report_format format,
		   const char *path);

#endif
