/* SPDX-License-Identifier: GPL-2.0 */
/* The Counters CSV, with a row for each function of each run, and the Profile CSV of one run. */
#ifndef FNCOST_IMPORT_COUNTERS_CSV_H
#define FNCOST_IMPORT_COUNTERS_CSV_H

#include "import/sheet.h"
#include "recording/api.h"

bool counters_csv_is_key(const char *cell);
/* Whether the header is that of either kind. */
bool counters_csv_recognise(const struct sheet *sheet);
/* Fill the empty @counters, which has to be cleared even after an error. */
int counters_csv_read(struct counters *counters, const struct sheet *sheet, struct error *err);

#endif
