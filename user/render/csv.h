/* SPDX-License-Identifier: GPL-2.0 */
/* The CSV files that fncost reads. No text in them is a formula to a spreadsheet. */
#ifndef FNCOST_RENDER_CSV_H
#define FNCOST_RENDER_CSV_H

#include <stdio.h>

#include "recording/api.h"

/* @phases has bit 1 << phase for each phase that is wanted. Runs with no time are left out. */
size_t csv_count_runs(const struct recording *rec, unsigned int phases);
void csv_print_runs(FILE *out, const struct recording *rec, unsigned int phases);
void csv_print_counters(FILE *out, const struct counters *counters);
/* Each function's calls in a mean run. */
void csv_print_profile(FILE *out, const struct counters *counters);
void csv_print_series(FILE *out, const struct series *series);

#endif
