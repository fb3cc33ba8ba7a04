/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_HISTORY_H
#define FNCOST_RENDER_HISTORY_H

#include <stdio.h>

#include "analysis/history.h"

void history_print_text(FILE *out, const struct history *history);
void history_print_json(FILE *out, const struct history *history);

#endif
