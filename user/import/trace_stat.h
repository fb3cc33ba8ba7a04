/* SPDX-License-Identifier: GPL-2.0 */
/* ftrace's function profiler: the files trace_stat/functionN, one for each CPU. */
#ifndef FNCOST_IMPORT_TRACE_STAT_H
#define FNCOST_IMPORT_TRACE_STAT_H

#include "recording/api.h"
#include "util/api.h"

bool trace_stat_recognise(const char *text);
/* Whether @path ends in "functionN". */
bool trace_stat_is_named(const char *path);
/* All the tables in @text are CPUs of one run. */
int trace_stat_read(struct counters *counters, const char *text, struct error *err);

#endif
