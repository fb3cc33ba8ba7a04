/* SPDX-License-Identifier: GPL-2.0 */
/* Selection from a survey whose times are mostly those of its uprobes. */
#ifndef FNCOST_ANALYSIS_MODEL_UNPROBED_H
#define FNCOST_ANALYSIS_MODEL_UNPROBED_H

#include "analysis/model/select.h"

/*
 * As select_functions(), but each survey run is taken to have lasted as long as
 * the bare runs with its parameters did. One that has none is left out.
 * A default budget grows as far as a fifth of the survey's own overhead, if
 * nothing cheaper explains the times.
 */
int unprobed_select(const struct recording *rec, double budget_pct, struct selection *out,
		    struct error *err);

#endif
