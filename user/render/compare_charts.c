// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare_parts.h"
#include "render/doc/api.h"

#define MAX_STEPS 12

static void add_run(struct plot *plot, const struct judged_run *run, double x, double y)
{
	plot_point(plot, run->side == BASE ? INK_BASE : INK_NEW, x, y, "%s: %s, predicted %s%s",
		   side_label(run->side), text_duration(1e9 * run->actual_s).s,
		   text_duration(1e9 * run->predicted_s).s, run->stalled ? ", stalled" : "");
}

static void print_with_sides(FILE *out, struct plot *plot)
{
	plot_key(plot, INK_BASE, SHAPE_POINT, "BASE");
	plot_key(plot, INK_NEW, SHAPE_POINT, "NEW");
	plot_print(out, plot);
}

void compare_draw_runs(FILE *out, const void *comparison)
{
	const struct split *s = &((const struct comparison *)comparison)->split;
	struct plot fit = {
		.title = "Predicted against actual time",
		.caption = "BASE's model predicts each run from its calls. A run above the line took longer than its calls explain.",
		.x = { "predicted", .unit = AXIS_NS }, .y = { "actual", .unit = AXIS_NS },
	}, residuals = {
		.title = "Residuals of both sides",
		.caption = "How much longer each run took than predicted. BASE's runs were held out of the fit. The gap between the sides is the cost.",
		.x = { "run", .unit = AXIS_WHOLE },
		.y = { "actual over predicted", .unit = AXIS_CHANGE },
	}, times = {
		.title = "Time of each run",
		.x = { "run", .unit = AXIS_WHOLE }, .y.unit = AXIS_NS, .wide = true,
	};

	for (size_t i = 0; i < s->nr_runs; i++) {
		const struct judged_run *run = &s->runs[i];

		add_run(&fit, run, 1e9 * run->predicted_s, 1e9 * run->actual_s);
		add_run(&residuals, run, (double)i + 1, 100 * expm1(run->residual));
		if (isnan(run->predicted_s))
			add_run(&times, run, (double)i + 1, 1e9 * run->actual_s);
	}
	plot_diagonal(&fit);
	plot_line(&residuals, INK_GUIDE, -INFINITY, 0, INFINITY, 0);
	print_with_sides(out, &fit);
	print_with_sides(out, &residuals);
	print_with_sides(out, &times);
}

struct waterfall {
	struct plot plot;
	struct strlist rows;
	double sum_ns;
};

static void add_step(struct waterfall *w, const char *name, double ns, const char *kind)
{
	char *text = xasprintf("%s (%s)", text_duration_change(ns).s, kind);
	size_t row = strlist_add(&w->rows, name);

	plot_bar(&w->plot, ns > 0 ? INK_WORSE : INK_BETTER, row, w->sum_ns, w->sum_ns + ns, text);
	w->sum_ns += ns;
	plot_line(&w->plot, INK_GUIDE, w->sum_ns, (double)row + 0.33, w->sum_ns,
		  (double)row + 0.67);
	free(text);
}

/* Time on a CPU and time spent waiting do not add up, so each has its own. */
static void print_waterfall(FILE *out, const struct causes *causes, bool waiting)
{
	struct waterfall w = { .plot = {
		.title = waiting ? "Waterfall of the causes: waiting" :
				   "Waterfall of the causes: CPU time",
		.caption = "Each bar starts where the one above it ends.",
		.x = { waiting ? "change in a run, summed over tasks" :
				 "change in a run, summed over CPUs", .unit = AXIS_NS },
		.y.names = &w.rows, .wide = true,
	} };
	size_t others = 0;
	double others_ns = 0;

	for (size_t i = 0; i < causes->nr; i++) {
		const struct cause *c = &causes->items[i];

		if ((c->kind == CAUSE_WAITING) != waiting)
			continue;
		if (w.rows.nr < MAX_STEPS) {
			add_step(&w, c->function, c->change_ns.value, cause_kind_name(c->kind));
		} else {
			others++;
			others_ns += c->change_ns.value;
		}
	}
	if (others) {
		char *name = xasprintf("(%zu more)", others);

		add_step(&w, name, others_ns, "together");
		free(name);
	}
	if (w.rows.nr)
		plot_bar(&w.plot, INK_STRONG, strlist_add(&w.rows, "(sum)"), 0, w.sum_ns,
			 text_duration_change(w.sum_ns).s);
	plot_key(&w.plot, INK_WORSE, SHAPE_BOX, "slower");
	plot_key(&w.plot, INK_BETTER, SHAPE_BOX, "faster");
	plot_print(out, &w.plot);
	strlist_clear(&w.rows);
}

void compare_draw_causes(FILE *out, const void *comparison)
{
	const struct comparison *c = comparison;
	struct flame flame = flame_compare(c->sides[BASE].rec, c->sides[NEW].rec);

	print_waterfall(out, &c->blame.causes, false);
	print_waterfall(out, &c->blame.causes, true);
	flame_print(out, &flame, true);
	free(flame.frames);
}
