/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_HISTORY_H
#define FNCOST_RENDER_HISTORY_H

#include <stdio.h>

#include "analysis/history.h"

void history_print_text(FILE *out, const struct history *history);
void history_print_json(FILE *out, const struct history *history);

#define HISTORY_MAX_LABEL 120

struct history_words {
	char s[HISTORY_MAX_LABEL + 40];
};

/* A value with its unit. */
struct history_words history_level(const struct series_metric *metric, double value);
/* "row 7 (v6.12)", with no label if that only repeats the number. */
struct history_words history_row(const struct history *history, size_t row);

#endif
