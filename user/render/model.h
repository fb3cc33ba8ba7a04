/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_MODEL_H
#define FNCOST_RENDER_MODEL_H

#include <stdio.h>

#include "analysis/model/prediction.h"
#include "render/doc/text.h"

/* @prediction may be NULL. */
void model_print_text(FILE *out, const struct model *model, const struct prediction *prediction);
void model_print_json(FILE *out, const struct model *model, const struct prediction *prediction);

struct text_number text_r2(double r2);
/* Why the model is not to be relied on, as a sentence for free(); or NULL. */
char *model_warning(const struct model *model);

#endif
