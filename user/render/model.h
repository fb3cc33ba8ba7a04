/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_MODEL_H
#define FNCOST_RENDER_MODEL_H

#include <stdio.h>

#include "analysis/prediction.h"

/* @prediction may be NULL. */
void model_print_text(FILE *out, const struct model *model, const struct prediction *prediction);
void model_print_json(FILE *out, const struct model *model, const struct prediction *prediction);

#endif
