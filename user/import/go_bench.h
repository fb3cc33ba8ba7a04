/* SPDX-License-Identifier: GPL-2.0 */
/* The output of "go test -bench", with a run for each -count. */
#ifndef FNCOST_IMPORT_GO_BENCH_H
#define FNCOST_IMPORT_GO_BENCH_H

#include "recording/api.h"

bool go_bench_recognise(const char *text);
int go_bench_read(struct recording *rec, const char *text, struct error *err);

#endif
