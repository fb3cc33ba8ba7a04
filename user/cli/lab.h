/* SPDX-License-Identifier: GPL-2.0 */
/* What ab and bisect share: their options, and their report. */
#ifndef FNCOST_CLI_LAB_H
#define FNCOST_CLI_LAB_H

#include "lab/api.h"

extern const struct opt lab_options[];
extern struct lab_options cli_lab;
/* For --save, or NULL. */
extern const char *cli_lab_save;

/*
 * Check the options, and open @lab for @command, or else for @suite if that is not NULL. Close it
 * whatever this returns.
 */
int cli_lab_open(struct lab *lab, const struct strlist *command, const char *suite,
		 struct error *err);
/* lab_begin(), with the plan shown: as the report if this is a dry run. @what is its last line. */
int cli_lab_begin(struct lab *lab, const char *what, struct error *err);
/* Give a workload's causes their lines and commits. Clear @touches whatever this returns. */
int cli_lab_explain(struct lab *lab, struct pair *pair, size_t workload, struct touches *touches,
		    struct error *err);
/* Print, save, and return compare's exit status or an error. @bisected may be NULL. */
int cli_lab_report(struct lab *lab, struct pair *pair, const struct bisected *bisected,
		   struct error *err);
/* Turns @ret into the exit status. A kernel that fails is one to skip, as "git bisect run" has it. */
int cli_lab_close(struct lab *lab, int ret, struct error *err);

#endif
