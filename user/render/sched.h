/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_SCHED_H
#define FNCOST_RENDER_SCHED_H

#include "analysis/sched/sched_diff.h"
#include "render/doc/text.h"
#include "render/json.h"

void sched_report_print_text(FILE *out, const struct sched_report *report, bool verbose);
void sched_report_print_json(FILE *out, const struct sched_report *report);
void sched_diff_print_text(FILE *out, const struct sched_diff *diff, bool verbose);
void sched_diff_print_json(FILE *out, const struct sched_diff *diff);

/* The scheduler's part of a comparison. The text is empty if nothing was tested. */
void sched_changes_print_text(FILE *out, const struct sched_changes *changes, size_t limit);
json_t *sched_changes_json(const struct sched_changes *changes);

/* A line for an interval of "sched live" that lasted @seconds, and ended at @at_s. */
void sched_live_print_heading(FILE *out);
void sched_live_print_text(FILE *out, const struct sched_group *all, double at_s, double seconds);
void sched_live_print_json(FILE *out, const struct sched_group *all, double at_s, double seconds);

/* What the text of reports and of differences have in common. */
struct text_number sched_format(enum sched_unit unit, double value);
/* text_change(), with "+inf" for a rise from zero. */
struct text_number sched_change(double pct);
/* "MC newidle: tasks pulled", for free(). */
char *sched_label(const char *level, enum sched_section section, size_t index);
char *sched_item_label(const struct sched_item *item);
/* Where the figures are from, and what they cover. @prefix starts the first line. */
void sched_print_source(FILE *out, const char *prefix, const struct sched_report *report);
void sched_print_group_title(FILE *out, size_t division, const struct sched_group *group);
/* Whether the division says no more than all CPUs do, or each one. */
bool sched_division_is_trivial(const struct sched_report *report, size_t division);
void sched_print_notes(FILE *out, const struct strlist *notes);

#endif
