/* SPDX-License-Identifier: GPL-2.0 */
/* The Runs CSV: a row for each run, with its time and a column for each function. */
#ifndef FNCOST_IMPORT_RUNS_CSV_H
#define FNCOST_IMPORT_RUNS_CSV_H

#include "import/sheet.h"
#include "recording/api.h"

/* Two facts about the whole file, spelt as parameters so that any reader can pass over them. */
#define RUNS_CSV_SAME_INPUTS "same_inputs"
#define RUNS_CSV_TIMED_BY "timed_by"

bool runs_csv_is_key(const char *cell);
bool runs_csv_recognise(const struct sheet *sheet);
/* Whether it has a column that no other kind has. */
bool runs_csv_is_certain(const struct sheet *sheet);
/* Whether a function of that name needs "calls:" before it in a header. */
bool runs_csv_is_reserved(const char *name);
/* Fill the empty @rec. */
int runs_csv_read(struct recording *rec, const struct sheet *sheet, struct error *err);

#endif
