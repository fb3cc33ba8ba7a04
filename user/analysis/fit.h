/* SPDX-License-Identifier: GPL-2.0 */
/* time = constant + the sum of calls x seconds per call, with nothing negative. */
#ifndef FNCOST_ANALYSIS_FIT_H
#define FNCOST_ANALYSIS_FIT_H

#include "analysis/dataset.h"

/* Columns of a dataset, in the order in which they were chosen. */
struct columns {
	size_t *items;
	size_t nr;
};

struct fit {
	struct columns columns;
	double *call_s;		/* for each of them */
	double constant_s;
};

/*
 * The least-squares problem behind a fit: x w = 1, each row divided by its time
 * so that errors are relative. The last column is the constant.
 */
struct problem {
	struct matrix x;
	double *ones;
	double *ridge;
};

void columns_add(struct columns *columns, size_t col);
bool columns_have(const struct columns *columns, size_t col);
double columns_overhead_pct(const struct columns *columns, const struct dataset *data);
struct columns columns_all(const struct dataset *data);

void problem_init(struct problem *problem, const struct dataset *data,
		  const struct columns *columns);
void problem_clear(struct problem *problem);

/* Takes over @columns. */
void fit_init(struct fit *fit, const struct dataset *data, struct columns columns);
void fit_clear(struct fit *fit);
/* Seconds, for a row of any dataset with the same columns. Always positive. */
double fit_predict(const struct fit *fit, const struct dataset *data, size_t row);

#endif
