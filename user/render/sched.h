/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_SCHED_H
#define FNCOST_RENDER_SCHED_H

#include <jansson.h>

#include "analysis/sched/api.h"
#include "render/doc/api.h"

/* @verbose adds every field, for each CPU and group of CPUs. */
void sched_report_print(FILE *out, const struct sched_report *report, enum doc_format format,
			bool verbose);
void sched_report_print_json(FILE *out, const struct sched_report *report);
void sched_diff_print(FILE *out, const struct sched_diff *diff, enum doc_format format,
		      bool verbose);
void sched_diff_print_json(FILE *out, const struct sched_diff *diff);

/* The scheduler's part of a comparison, if anything was tested. Text has @limit, or with 0 all. */
void sched_add_changes(struct doc *doc, const struct sched_changes *changes, size_t limit);
json_t *sched_changes_json(const struct sched_changes *changes);

/* A line for an interval of "sched live" that lasted @seconds, and ended at @at_s. */
void sched_live_print_heading(FILE *out);
void sched_live_print_text(FILE *out, const struct sched_group *all, double at_s, double seconds);
void sched_live_print_json(FILE *out, const struct sched_group *all, double at_s, double seconds);

/* What reports and differences have in common. */
number_format sched_format(enum sched_section section, size_t index);
/* "MC newidle: tasks pulled", for free(). */
char *sched_label(const char *level, enum sched_section section, size_t index);
/* Whether a figure has a row in the heat maps. */
bool sched_is_mapped(enum sched_section section, size_t index);
/* Where the figures are from, and what they cover. */
void sched_add_source(struct doc *doc, const char *label, const struct sched_report *report);
/* Starts the folded detail, with the title of its part for all CPUs. */
struct doc *sched_fold(struct doc *doc, bool verbose);
void sched_add_group_title(struct doc *doc, size_t division, const struct sched_group *group);
/* Whether the division says no more than all CPUs do, or each one. */
bool sched_division_is_trivial(const struct sched_report *report, size_t division);

#endif
