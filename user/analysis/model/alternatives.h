/* SPDX-License-Identifier: GPL-2.0 */
/* The criteria, tried on a model's table. Each is cross-validated only once. */
#ifndef FNCOST_ANALYSIS_MODEL_ALTERNATIVES_H
#define FNCOST_ANALYSIS_MODEL_ALTERNATIVES_H

#include "analysis/model/build.h"

/* Validate the model's own criteria, and all that @options ask to have set beside them. */
void alternatives_try(struct model *model, const struct model_options *options);

#endif
