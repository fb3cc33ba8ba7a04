// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/doc/maps.h"
#include "util/api.h"

/* In pixels. */
#define NAME_WIDTH 270
#define PEAK_WIDTH 76
#define ROW_HEIGHT 21
#define LEGEND_HEIGHT 28
#define WIDEST_CELL 110
#define CHARACTER 6.8
#define CELL_FOR_COLUMN 30

#define MAX_NAME 36

double *heat_map_row(struct heat_map *map, const char *name, number_format format)
{
	struct heat_row *row;

	for (size_t i = 0; i < map->nr_rows; i++)
		if (!strcmp(map->rows[i].name, name))
			return map->rows[i].values;
	row = array_push(map->rows, map->nr_rows);
	row->name = xstrdup(name);
	row->values = xcalloc(map->columns.nr + 1, sizeof(*row->values));
	row->format = format;
	for (size_t i = 0; i < map->columns.nr; i++)
		row->values[i] = NAN;
	return row->values;
}

/* The value that is furthest from 0, or NAN. */
static double row_peak(const struct heat_map *map, const struct heat_row *row)
{
	double peak = NAN;

	for (size_t i = 0; i < map->columns.nr; i++)
		if (isnan(peak) || fabs(row->values[i]) > fabs(peak))
			peak = row->values[i];
	return peak;
}

static bool values_fit(const struct heat_map *map, double width)
{
	for (const struct heat_row *row = map->rows; row < map->rows + map->nr_rows; row++)
		for (size_t i = 0; i < map->columns.nr; i++)
			if (CHARACTER * (double)strlen(row->format(row->values[i]).s) > width)
				return false;
	return true;
}

static void print_row(FILE *out, const struct heat_map *map, const struct heat_row *row, double y,
		      double width, bool values)
{
	double peak = row_peak(map, row), middle = y + ROW_HEIGHT / 2.0;

	chart_text(out, NAME_WIDTH - 8, middle, "end name", MAX_NAME, row->name);
	for (size_t i = 0; i < map->columns.nr; i++) {
		double value = row->values[i], x = NAME_WIDTH + (double)i * width;

		if (isnan(value))
			continue;
		fprintf(out,
			"<rect x=\"%.2f\" y=\"%.0f\" width=\"%.2f\" height=\"%d\" class=\"%s\"", x,
			y, width - (width > 5), ROW_HEIGHT - 1,
			map->changes ? chart_change_class(value) : "less3");
		if (!map->changes)
			fprintf(out, " fill-opacity=\"%.2f\"",
				0.06 + 0.94 * (value > 0 ? value / peak : 0));
		fputc('>', out);
		html_element(out, "title", "%s %s: %s", map->column_kind, map->columns.items[i],
			     row->format(value).s);
		fputs("</rect>", out);
		if (values)
			chart_text(out, x + width / 2, middle, "middle cell", SIZE_MAX,
				   row->format(value).s);
	}
	if (!values)
		chart_text(out, CHART_WIDTH, middle, "end label", SIZE_MAX, row->format(peak).s);
}

static void print_map(FILE *out, const struct heat_map *map, size_t nr_shown)
{
	double width = fmin(WIDEST_CELL,
			    (CHART_WIDTH - NAME_WIDTH - PEAK_WIDTH) / (double)map->columns.nr);
	double y = map->changes ? LEGEND_HEIGHT : 0;
	bool values = values_fit(map, width);
	size_t stride = 1;

	while ((double)stride * width < CELL_FOR_COLUMN)
		stride *= 2;
	chart_begin(out, map->title, map->caption, CHART_WIDTH,
		    (int)y + (int)(nr_shown + 1) * ROW_HEIGHT);
	if (map->changes)
		chart_change_legend(out, 9, "less", "more");
	chart_text(out, NAME_WIDTH - 12, y + 9, "end", SIZE_MAX, map->column_kind);
	for (size_t i = 0; i < map->columns.nr; i += stride)
		chart_text(out, NAME_WIDTH + ((double)i + 0.5) * width, y + 9, "middle", SIZE_MAX,
			   map->columns.items[i]);
	if (!values)
		chart_text(out, CHART_WIDTH, y + 9, "end", SIZE_MAX, "largest");
	for (size_t i = 0; i < map->nr_rows; i++) {
		if (isnan(row_peak(map, &map->rows[i])))
			continue;
		y += ROW_HEIGHT;
		print_row(out, map, &map->rows[i], y, width, values);
	}
	chart_end(out);
}

void heat_map_print(FILE *out, struct heat_map *map)
{
	size_t nr_shown = 0;

	for (size_t i = 0; i < map->nr_rows; i++)
		nr_shown += !isnan(row_peak(map, &map->rows[i]));
	if (nr_shown)
		print_map(out, map, nr_shown);
	for (size_t i = 0; i < map->nr_rows; i++) {
		free(map->rows[i].name);
		free(map->rows[i].values);
	}
	free(map->rows);
	strlist_clear(&map->columns);
}
