/* SPDX-License-Identifier: GPL-2.0 */
/* The output of "perf stat": plain, with -x or with -j. */
#ifndef FNCOST_IMPORT_PERF_STAT_H
#define FNCOST_IMPORT_PERF_STAT_H

#include "recording/api.h"
#include "util/api.h"

bool perf_stat_recognise(const char *text);
/* Whether @text is the plain report, which no other kind of file resembles. */
bool perf_stat_is_plain(const char *text);
/*
 * Give the empty @rec a run for each interval, or each time that perf ran.
 * Tracepoints become functions, and other events metrics.
 */
int perf_stat_read(struct recording *rec, const char *text, struct error *err);

#endif
