/* SPDX-License-Identifier: GPL-2.0 */
/* Results in the order in which they came: a row for each, with a value for each metric. */
#ifndef FNCOST_RECORDING_SERIES_H
#define FNCOST_RECORDING_SERIES_H

#include "recording/metric.h"
#include "util/api.h"

struct series_metric {
	char *name;
	struct metric traits;
	double *values;		/* by row; NAN where there is none */
	double *errors;		/* the standard error of each, as a share of it; or NAN */
};

struct series {
	struct strlist labels;
	struct series_metric *metrics;
	size_t nr_metrics;
	struct strlist notes;
};

/* These return an index. What is new has no values; a metric of that name is not new. */
size_t series_add_row(struct series *series, const char *label);
size_t series_add_metric(struct series *series, const char *name, const struct metric *traits);
/*
 * The same, where the metric may be there in another unit. Values have to be multiplied by
 * @factor. In a unit that does not convert, they are of a metric "NAME (UNIT)".
 */
size_t series_add_measure(struct series *series, const char *name, const struct metric *traits,
			  double *factor);
/* Keep only the metrics that @spellings name, if they name any, with the directions they give. */
int series_select(struct series *series, const struct strlist *spellings, struct error *err);
void series_clear(struct series *series);

/* Add the rows of a Series CSV, which is UTF-8. Returns -ENOMSG if it has no header. */
int series_csv_read(struct series *series, const char *text, struct error *err);

#endif
