/* SPDX-License-Identifier: GPL-2.0 */
/* The Runs CSV: a row for each run, with its time and a column for each function. */
#ifndef FNCOST_RECORDING_RUNS_CSV_H
#define FNCOST_RECORDING_RUNS_CSV_H

#include "recording/recording.h"
#include "util/error.h"

/* Fill the empty @rec from UTF-8 @text. Returns -ENOMSG if it has no time column. */
int runs_csv_read(struct recording *rec, const char *text, struct error *err);

#endif
