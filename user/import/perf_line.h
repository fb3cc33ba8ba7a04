/* SPDX-License-Identifier: GPL-2.0 */
/* One line of "perf stat -x" or "perf stat -j". */
#ifndef FNCOST_IMPORT_PERF_LINE_H
#define FNCOST_IMPORT_PERF_LINE_H

#include <stdbool.h>

struct perf_line {
	double interval_s;	/* when it ended; NAN without -I */
	char place[128];	/* a CPU, core or thread, or "" */
	char cgroup[256];	/* or "" */
	double value;		/* NAN if it was not counted */
	char unit[24];
	char event[256];
	double running_ns;
	double running_pct;
	bool averaged;		/* by -r */
	bool closing;		/* one of the times below a plain report */
};

enum perf_line_kind {
	PERF_LINE_COUNT,
	PERF_LINE_OTHER,	/* a title, a derived figure, or the workload's own output */
	PERF_LINE_BROKEN,
};

#define PERF_SEPARATOR_SIZE 8

/* @separator is that of the last count, or "", and is updated. */
enum perf_line_kind perf_line_parse(const char *text, char separator[static PERF_SEPARATOR_SIZE],
				    struct perf_line *line);

#endif
