// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/doc/axis.h"
#include "util/api.h"

/* In pixels. */
#define PLOT_HEIGHT 250
#define ROW_HEIGHT 26
#define LINE_HEIGHT 13
#define LEGEND_HEIGHT 26
#define CHARACTER 7.3
#define MAX_ROW_NAME 40
#define MAX_TICK_NAME 16

struct mark {
	enum shape shape;
	enum ink ink;
	bool is_label;
	double x[2], y[2];
	char *text;		/* or NULL */
};

struct legend_key {
	enum ink ink;
	enum shape shape;
	const char *text;
};

static const char *const ink_classes[] = {
	"base", "new", "plain", "pale", "worse", "better", "guide", "strong",
};

static void add_mark(struct plot *plot, struct mark mark)
{
	struct scale x = scale_init(&plot->x, 0, 1), y = scale_init(&plot->y, 0, 1);
	bool drawn = mark.shape != SHAPE_POINT || mark.is_label || isfinite(mark.x[0] + mark.y[0]);

	for (size_t i = 0; i < 2; i++)
		drawn = drawn && scale_takes(&x, mark.x[i]) && scale_takes(&y, mark.y[i]);
	if (drawn)
		*array_push(plot->marks, plot->nr_marks) = mark;
	else
		free(mark.text);
}

void plot_point(struct plot *plot, enum ink ink, double x, double y, const char *fmt, ...)
{
	add_mark(plot, (struct mark){ SHAPE_POINT, ink, false, { x, x }, { y, y },
				      TEXT_OF_ARGUMENTS(fmt) });
}

void plot_box(struct plot *plot, enum ink ink, double x0, double y0, double x1, double y1,
	      const char *fmt, ...)
{
	add_mark(plot, (struct mark){ SHAPE_BOX, ink, false, { x0, x1 }, { y0, y1 },
				      TEXT_OF_ARGUMENTS(fmt) });
}

void plot_line(struct plot *plot, enum ink ink, double x0, double y0, double x1, double y1)
{
	add_mark(plot, (struct mark){ SHAPE_LINE, ink, false, { x0, x1 }, { y0, y1 }, NULL });
}

void plot_diagonal(struct plot *plot)
{
	double low = NAN, high = NAN;

	for (size_t i = 0; i < plot->nr_marks; i++) {
		low = fmin(low, fmin(plot->marks[i].x[0], plot->marks[i].y[0]));
		high = fmax(high, fmax(plot->marks[i].x[0], plot->marks[i].y[0]));
	}
	plot_line(plot, INK_GUIDE, low, low, high, high);
}

void plot_label(struct plot *plot, double x, double y, const char *fmt, ...)
{
	add_mark(plot, (struct mark){ SHAPE_POINT, INK_PLAIN, true, { x, x }, { y, y },
				      TEXT_OF_ARGUMENTS(fmt) });
}

void plot_bar(struct plot *plot, enum ink ink, size_t row, double x0, double x1, const char *text)
{
	plot_box(plot, ink, x0, (double)row - 0.33, x1, (double)row + 0.33, "%s: %s",
		 plot->y.names->items[row], text);
	plot_label(plot, INFINITY, (double)row, "%s", text);
}

void plot_key(struct plot *plot, enum ink ink, enum shape shape, const char *text)
{
	for (size_t i = 0; i < plot->nr_marks; i++) {
		const struct mark *mark = &plot->marks[i];

		if (mark->ink == ink && mark->shape == shape && !mark->is_label) {
			*array_push(plot->keys, plot->nr_keys) =
				(struct legend_key){ ink, shape, text };
			return;
		}
	}
}

/* In pixels. */
static void draw(FILE *out, const struct mark *m)
{
	static const char *const points[] = {
		[INK_BASE] = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
		[INK_NEW] = "m0-4.5l4.5 8h-9z",
		[INK_PLAIN] = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
		[INK_PALE] = "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
		[INK_WORSE] = "m-4.5-4.5l9 9m0-9l-9 9",
		[INK_BETTER] = "m0-6l6 6l-6 6l-6-6z",
		[INK_GUIDE] = "m-2-2h4v4h-4z",
		[INK_STRONG] = "m0-6l6 6l-6 6l-6-6z",
	};
	static const char *const shapes[] = { "point", "line", "box" };

	fprintf(out, "<path class=\"%s %s\" d=\"M%.1f %.1f", shapes[m->shape], ink_classes[m->ink],
		m->x[0], m->y[0]);
	if (m->shape == SHAPE_POINT)
		fputs(points[m->ink], out);
	else if (m->shape == SHAPE_LINE)
		fprintf(out, "L%.1f %.1f", m->x[1], m->y[1]);
	else
		fprintf(out, "H%.1fV%.1fH%.1fz", m->x[1], m->y[1], m->x[0]);
	fputs("\">", out);
	if (m->text)
		html_element(out, "title", "%s", m->text);
	fputs("</path>", out);
}

static void place(struct mark *m, const struct scale *x, const struct scale *y)
{
	for (size_t k = 0; k < 2; k++) {
		m->x[k] = scale_pixel(x, m->x[k]);
		m->y[k] = scale_pixel(y, m->y[k]);
	}
}

static bool is_crowded(const struct mark *label, const struct mark *shown, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		if (label->x[0] < shown[i].x[1] && shown[i].x[0] < label->x[1] &&
		    fabs(label->y[0] - shown[i].y[0]) < LINE_HEIGHT)
			return true;
	return false;
}

/* A label gives way to those that were added before it. */
static void draw_labels(FILE *out, const struct plot *plot, const struct scale *x,
			const struct scale *y)
{
	struct mark *shown = NULL;
	size_t nr = 0;

	for (size_t i = 0; i < plot->nr_marks; i++) {
		struct mark m = plot->marks[i];
		bool at_top = m.y[0] == INFINITY, in_margin = m.x[0] == INFINITY;
		double width;

		if (!m.is_label)
			continue;
		width = CHARACTER * (double)strlen(m.text);
		place(&m, x, y);
		m.x[0] += at_top ? -width / 2 : in_margin ? 8 : 5;
		m.x[0] = fmin(m.x[0], CHART_WIDTH - width);
		m.x[1] = m.x[0] + width + CHARACTER / 2;
		m.y[0] -= in_margin ? 0 : 9;
		if (is_crowded(&m, shown, nr))
			continue;
		chart_text(out, m.x[0], m.y[0], "label", SIZE_MAX, m.text);
		*array_push(shown, nr) = m;
	}
	free(shown);
}

static void draw_legend(FILE *out, const struct plot *plot, double x)
{
	for (size_t i = 0; i < plot->nr_keys; i++) {
		const struct legend_key *key = &plot->keys[i];
		double half = key->shape == SHAPE_BOX ? 6 : 0, y = 10;
		struct mark m = {
			key->shape, key->ink, .x = { x, x + 18 }, .y = { y - half, y + half },
		};

		if (key->shape == SHAPE_POINT)
			m.x[0] += 11;
		draw(out, &m);
		chart_text(out, x + 24, y, "start", SIZE_MAX, key->text);
		x += 38 + 6.6 * (double)strlen(key->text);
	}
}

/* A name that is too long loses the start that all of them share, such as a directory. */
static void draw_tick_name(FILE *out, double x, double y, const struct strlist *names, size_t index)
{
	const char *name = names->items[index];
	size_t skip = strlen(name) > MAX_TICK_NAME ? strlen(name) - (MAX_TICK_NAME - 1) : 0;
	char *text;

	for (size_t i = 0; i < names->nr; i++)
		while (skip && (strncmp(name, names->items[i],
					skip) != 0 || (name[skip] & 0xc0) == 0x80))
			skip--;
	text = xasprintf("%s%s", skip ? "\u2026" : "", name + skip);
	chart_text(out, x, y, "middle", MAX_TICK_NAME, text);
	free(text);
}

static void draw_x_axis(FILE *out, const struct scale *x, const struct scale *y)
{
	double ticks[MAX_TICKS], bottom = fmax(y->from, y->to);
	const struct strlist *names = x->axis->names;
	size_t nr = scale_ticks(x, ticks);

	for (size_t i = 0; i < nr; i++) {
		double at = scale_pixel(x, ticks[i]);

		fprintf(out, "<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>", at, y->from, y->to);
		if (names)
			draw_tick_name(out, at, bottom + 14, names, (size_t)ticks[i]);
		else
			chart_text(out, at, bottom + 14, "middle", SIZE_MAX,
				   scale_format(x, ticks[i]).s);
	}
	fprintf(out, "<path class=\"axis\" d=\"M%.1f %.1fH%.1f\"/>", x->from, bottom, x->to);
	if (x->axis->label)
		chart_text(out, (x->from + x->to) / 2, bottom + 34, "middle", 70, x->axis->label);
}

static void draw_y_axis(FILE *out, const struct scale *x, const struct scale *y)
{
	const struct strlist *names = y->axis->names;
	double ticks[MAX_TICKS];
	size_t nr = names ? 0 : scale_ticks(y, ticks);

	for (size_t i = 0; names && i < names->nr; i++)
		chart_text(out, x->from - 8, scale_pixel(y, (double)i), "end name", MAX_ROW_NAME,
			   names->items[i]);
	for (size_t i = 0; i < nr; i++) {
		double at = scale_pixel(y, ticks[i]);

		fprintf(out, "<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>", x->from, at, x->to);
		chart_text(out, x->from - 6, at, "end", SIZE_MAX, scale_format(y, ticks[i]).s);
	}
	if (!y->axis->label)
		return;
	fputs("<g transform=\"rotate(-90)\">", out);
	chart_text(out, -(y->from + y->to) / 2, 9, "middle", 38, y->axis->label);
	fputs("</g>\n", out);
}

static double left_margin(const struct plot *plot)
{
	size_t longest = 0;

	if (!plot->y.names)
		return 78;
	for (size_t i = 0; i < plot->y.names->nr; i++)
		longest = (size_t)fmax((double)longest, (double)strlen(plot->y.names->items[i]));
	return 16 + CHARACTER * fmin((double)longest, MAX_ROW_NAME);
}

static double right_margin(const struct plot *plot)
{
	double margin = plot->wide ? 40 : 22;

	for (size_t i = 0; i < plot->nr_marks; i++)
		if (plot->marks[i].is_label && plot->marks[i].x[0] == INFINITY)
			margin = fmax(margin, 14 + CHARACTER * (double)strlen(plot->marks[i].text));
	return fmin(margin, 0.4 * CHART_WIDTH);
}

static void draw_plot(FILE *out, const struct plot *plot)
{
	const struct strlist *rows = plot->y.names;
	int width = plot->wide ? CHART_WIDTH : CHART_HALF_WIDTH;
	double top = (rows ? 4 : 16) + (plot->nr_keys || !plot->wide ? LEGEND_HEIGHT : 0);
	double bottom = top + (rows ? ROW_HEIGHT * (double)rows->nr : PLOT_HEIGHT);
	struct scale x = scale_init(&plot->x, left_margin(plot), width - right_margin(plot));
	struct scale y = scale_init(&plot->y, rows ? top : bottom, rows ? bottom : top);

	for (size_t i = 0; i < 2 * plot->nr_marks; i++) {
		scale_include(&x, plot->marks[i / 2].x[i % 2]);
		scale_include(&y, plot->marks[i / 2].y[i % 2]);
	}
	scale_finish(&x, plot->x.names ? CHARACTER * MAX_TICK_NAME : 58);
	scale_finish(&y, 30);
	chart_begin(out, plot->title, plot->caption, width,
		    (int)bottom + (plot->x.label ? 44 : 26));
	draw_legend(out, plot, plot->wide ? x.from : 20);
	draw_x_axis(out, &x, &y);
	draw_y_axis(out, &x, &y);
	for (size_t i = 0; i < plot->nr_marks; i++) {
		struct mark m = plot->marks[i];

		place(&m, &x, &y);
		if (!m.is_label)
			draw(out, &m);
	}
	draw_labels(out, plot, &x, &y);
	chart_end(out);
}

void plot_print(FILE *out, struct plot *plot)
{
	bool has_data = false;

	for (size_t i = 0; i < plot->nr_marks; i++)
		has_data |= plot->marks[i].ink != INK_GUIDE && !plot->marks[i].is_label;
	if (has_data)
		draw_plot(out, plot);
	for (size_t i = 0; i < plot->nr_marks; i++)
		free(plot->marks[i].text);
	free(plot->marks);
	free(plot->keys);
}
