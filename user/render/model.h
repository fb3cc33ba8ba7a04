/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_MODEL_H
#define FNCOST_RENDER_MODEL_H

#include "analysis/model/api.h"
#include "render/doc/api.h"

/* @prediction may be NULL. */
void model_print(FILE *out, const struct model *model, const struct prediction *prediction,
		 enum doc_format format);
void model_print_json(FILE *out, const struct model *model, const struct prediction *prediction);

#endif
