/* SPDX-License-Identifier: GPL-2.0 */
/* One line of the report that "perf stat" prints for people, in any locale. */
#ifndef FNCOST_IMPORT_PERF_TEXT_H
#define FNCOST_IMPORT_PERF_TEXT_H

#include "import/lines.h"
#include "import/perf_line.h"

/* Whether the line is the title of a report, or the heading of a report by intervals. */
bool perf_text_is_title(const struct lines *lines);
bool perf_text_is_heading(const struct lines *lines);
/* The times at a report's end become the events duration_time, user_time and system_time. */
enum perf_line_kind perf_text_parse(const struct lines *lines, struct perf_line *line);

#endif
