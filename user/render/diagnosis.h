/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_DIAGNOSIS_H
#define FNCOST_RENDER_DIAGNOSIS_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/diagnose/diagnosis.h"

/* The report of "fncost diagnose", with up to @limit functions. */
void diagnosis_print_text(FILE *out, const struct diagnosis *d, size_t limit);
/* A short section for another report. */
void diagnosis_print_brief(FILE *out, const struct diagnosis *d);
/* With @all, functions[] has more than the anomalous ones. */
json_t *diagnosis_json(const struct diagnosis *d, bool all);
/* The functions that had a run to judge. */
size_t diagnosis_count_judged(const struct diagnosis *d);

#endif
