/* SPDX-License-Identifier: GPL-2.0 */
/* Each command's page, and the parts that several have. */
#ifndef FNCOST_RENDER_HTML_HTML_PAGES_H
#define FNCOST_RENDER_HTML_HTML_PAGES_H

#include "analysis/compare.h"
#include "analysis/history.h"
#include "analysis/model/prediction.h"
#include "analysis/profile/flame.h"
#include "analysis/profile/overview.h"
#include "analysis/sched/sched_diff.h"
#include "render/layout.h"

/* The rows are sorted by @sort. @limit is for the copy in plain text. */
void profile_print_html(FILE *out, const struct profile *profile, const struct overview *overview,
			const struct flame *flame, const char *sort, size_t limit);
/* @prediction may be NULL. */
void model_print_html(FILE *out, const struct model *model, const struct prediction *prediction);
void compare_print_html(FILE *out, const struct comparison *comparison, const struct flame *flame);
void diagnosis_print_html(FILE *out, const struct diagnosis *diagnosis, size_t limit);
void sched_report_print_html(FILE *out, const struct sched_report *report, bool verbose);
void sched_diff_print_html(FILE *out, const struct sched_diff *diff, bool verbose);
void layout_print_html(FILE *out, const struct layout *layout, const struct layout_view *view);
void history_print_html(FILE *out, const struct history *history);

/* The waterfalls and the table. */
void causes_print_html(FILE *out, const struct causes *causes);
/* Up to @limit anomalous functions with their advice, and a table of all the evidence. */
void diagnosis_print_findings_html(FILE *out, const struct diagnosis *diagnosis, size_t limit);
void sched_changes_print_html(FILE *out, const struct sched_changes *changes);

#endif
