/* SPDX-License-Identifier: GPL-2.0 */
/* What compare's reports are put together from. */
#ifndef FNCOST_RENDER_COMPARE_PARTS_H
#define FNCOST_RENDER_COMPARE_PARTS_H

#include "render/compare.h"

#define IN_JSON ", which --json lists"

static inline const char *side_label(enum side side)
{
	return side == BASE ? "BASE" : "NEW";
}

/* All of it. */
void compare_add_report(struct doc *doc, const struct comparison *comparison, bool verbose);
/* How to read a mail's figures, and the lines for the list's robots. */
void compare_add_mail_ending(struct doc *doc, const struct comparison *comparison);

/* The verdict with its grounds; or if @brief, with its caveats only. */
void compare_add_verdict(struct doc *doc, const struct comparison *comparison, bool brief);
void compare_add_caveats(struct doc *doc, const struct comparison *comparison);
/* For a row of a table: the verdict, the change and the first cause. @comparison may be NULL. */
void compare_add_cells(struct table *table, const struct comparison *comparison);
void compare_add_figures(struct doc *doc, const struct comparison *comparison);

/* The workload, the two kernels and the CPU. */
void compare_add_setup(struct doc *doc, const struct comparison *comparison, bool brief);
/* Only the kernels and the CPU. */
void compare_add_machine(struct doc *doc, const struct comparison *comparison);
/* Without @all, text only counts those that come in numbers. */
void compare_add_differences(struct doc *doc, const struct differences *differences, bool all);

/* The causes, and the other ways to split the change. */
void compare_add_blame(struct doc *doc, const struct comparison *comparison);
void compare_add_mailed_cause(struct doc *doc, const struct cause *cause);

/* Charts of a struct comparison. */
void compare_draw_runs(FILE *out, const void *comparison);
void compare_draw_causes(FILE *out, const void *comparison);

#endif
