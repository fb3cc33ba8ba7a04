/* SPDX-License-Identifier: GPL-2.0 */
/* Charts of shaded cells. */
#ifndef FNCOST_RENDER_DOC_MAPS_H
#define FNCOST_RENDER_DOC_MAPS_H

#include "analysis/profile/api.h"
#include "render/doc/plot.h"

/* An empty one is left out. */
void flame_print(FILE *out, const struct flame *flame, bool differential);

struct heat_row {
	char *name;
	double *values;		/* for each column; NAN where there is none */
	number_format format;
};

/* Each row is shaded against its own largest value, unless the values are @changes in percent. */
struct heat_map {
	const char *title;
	const char *caption;
	bool changes;
	const char *column_kind;	/* "CPU" */
	struct strlist columns;
	struct heat_row *rows;
	size_t nr_rows;
};

/* Once the columns are all there. Returns the values of the row of that name. */
double *heat_map_row(struct heat_map *map, const char *name, number_format format);
/* This releases the map. Rows with no value are left out. */
void heat_map_print(FILE *out, struct heat_map *map);

#endif
