/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How far a linear fit holds beyond the runs that it was fitted to. Counts that never varied,
 * or only in step, leave their weights open: the fit is then one guess among many that agree
 * on those runs, and part ways on any other mix of calls.
 */
#ifndef FNCOST_ANALYSIS_MODEL_EXTRAPOLATION_H
#define FNCOST_ANALYSIS_MODEL_EXTRAPOLATION_H

#include "analysis/model/fit.h"

/* Set the bounds of an NNLS @fit of @data, whose log residuals have the sd @run_sd. */
void extrapolation_bound(struct fit *fit, const struct dataset *data, double run_sd);
/* The part of a row's linear prediction that lies beyond them, and that nothing bears out. */
double extrapolation_excess_s(const struct fit *fit, const struct dataset *data, size_t row);
/*
 * The standard error that @fit's weights give to the mean log prediction for @other, less that
 * for @data. @fitted has the log predictions, @data's first, and @run_sd is held out.
 */
double extrapolation_error(const struct fit *fit, const struct dataset *data,
			   const struct dataset *other, const double *fitted, double run_sd);

#endif
