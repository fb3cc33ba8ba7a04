/* SPDX-License-Identifier: GPL-2.0 */
/* The most that a text file may hold. Documentation/files.rst lists these. */
#ifndef FNCOST_RECORDING_BOUNDS_H
#define FNCOST_RECORDING_BOUNDS_H

#define MAX_TEXT_MIB 256
#define MAX_LINES 2000000
/* What a workload or a mail may put before the output of another tool. */
#define MAX_PREAMBLE_LINES 10000
#define MAX_JSON_MIB 32
#define MAX_COLUMNS 500000
#define MAX_RUNS 100000
#define MAX_BOOTS 10000
#define MAX_PROBE_SETS 20000
/* Of parameters, and of metrics. */
#define MAX_NAMED_COLUMNS 1000
#define MAX_METRIC_VALUES 16000000
#define MAX_SERIES_VALUES 2000000
#define MAX_EVENTS 256
#define MAX_EVENT_VALUES 16000000
/* Far above any measurement, and low enough for sums of squares to stay finite. */
#define MAX_VALUE 1e30

#define LIMIT_DIGITS(digits) #digits
#define LIMIT_TEXT(limit) LIMIT_DIGITS(limit)

#endif
