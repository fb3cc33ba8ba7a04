/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_DIAGNOSIS_H
#define FNCOST_RENDER_DIAGNOSIS_H

#include <jansson.h>

#include "analysis/diagnose/api.h"
#include "render/doc/api.h"

/* The report of "fncost diagnose". Text has up to @limit functions. */
void diagnosis_print(FILE *out, const struct diagnosis *d, enum doc_format format, size_t limit);
/* A short section for another report. */
void diagnosis_add_brief(struct doc *doc, const struct diagnosis *d);
/* With @all, functions[] has more than the anomalous ones. */
json_t *diagnosis_json(const struct diagnosis *d, bool all);

#endif
