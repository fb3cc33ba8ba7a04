/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_HISTORY_H
#define FNCOST_RENDER_HISTORY_H

#include "analysis/api.h"
#include "render/doc/api.h"

void history_print(FILE *out, const struct history *history, enum doc_format format);
void history_print_json(FILE *out, const struct history *history);

#endif
