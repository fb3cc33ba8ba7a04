/* SPDX-License-Identifier: GPL-2.0 */
/* Charts as inline SVG. What is not finite is not drawn. */
#ifndef FNCOST_RENDER_DOC_PLOT_H
#define FNCOST_RENDER_DOC_PLOT_H

#include <stdint.h>

#include "render/doc/html.h"
#include "util/api.h"

#define CHART_WIDTH 1040
#define CHART_HALF_WIDTH 500

/* Each differs from the others in shape or pattern as well as in colour. */
enum ink {
	INK_BASE,	/* rings, and hollow bars */
	INK_NEW,	/* triangles, and solid bars */
	INK_PLAIN,	/* dots, and solid bars */
	INK_PALE,	/* small dots, and bars that lines are drawn over */
	INK_WORSE,	/* crosses, and hatched bars */
	INK_BETTER,	/* diamonds, and solid bars */
	INK_GUIDE,	/* dashes, and pale bands */
	INK_STRONG,	/* diamonds, and heavy lines */
};

enum shape { SHAPE_POINT, SHAPE_LINE, SHAPE_BOX };

enum axis_unit { AXIS_NUMBER, AXIS_WHOLE, AXIS_NS, AXIS_PERCENT, AXIS_CHANGE };

struct axis {
	const char *label;
	enum axis_unit unit;
	bool log;
	/* Names for the values 0, 1, 2... On the y axis they are rows, from the top. */
	const struct strlist *names;
};

/* Set the first fields, add what is to be drawn in any range, and print it. */
struct plot {
	const char *title;
	const char *caption;
	struct axis x, y;
	bool wide;		/* two of the others fit side by side */
	struct mark *marks;
	size_t nr_marks;
	struct legend_key *keys;
	size_t nr_keys;
};

/* The format makes what a pointer shows. */
void plot_point(struct plot *plot, enum ink ink, double x, double y, const char *fmt, ...)
	PRINTF_LIKE(5, 6);
/* For these two, an infinite coordinate is the edge of the plot. */
void plot_box(struct plot *plot, enum ink ink, double x0, double y0, double x1, double y1,
	      const char *fmt, ...) PRINTF_LIKE(7, 8);
void plot_line(struct plot *plot, enum ink ink, double x0, double y0, double x1, double y1);
/* A guide along x = y, past all the points so far. */
void plot_diagonal(struct plot *plot);
/* A box from @x0 to @x1 in a row of a plot with named rows, and @text at the row's end. */
void plot_bar(struct plot *plot, enum ink ink, size_t row, double x0, double x1, const char *text);
/* Words beside a place. An infinite @x is the right margin, and an infinite @y the top one. */
void plot_label(struct plot *plot, double x, double y, const char *fmt, ...) PRINTF_LIKE(4, 5);
/* An entry of the legend, if anything so far was drawn like that. @text is not copied. */
void plot_key(struct plot *plot, enum ink ink, enum shape shape, const char *text);
/* This releases the plot. One with nothing in it is left out. */
void plot_print(FILE *out, struct plot *plot);

/* For charts that have no axes. SVG elements go between these. */
void chart_begin(FILE *out, const char *title, const char *caption, int width, int height);
void chart_end(FILE *out);
/* @text, cut to @columns characters. */
void chart_text(FILE *out, double x, double y, const char *class, size_t columns, const char *text);
/* The class of a cell whose value rose or fell by @pct, and a legend for all of those. */
const char *chart_change_class(double pct);
void chart_change_legend(FILE *out, double y, const char *less, const char *more);

#endif
