// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare.h"
#include "render/html/html_pages.h"
#include "render/html/html_plot.h"
#include "util/alloc.h"

#define MAX_STEPS 12

struct waterfall {
	struct plot plot;
	struct strlist rows;
	double sum_ns;
};

static struct text_number signed_duration(double ns)
{
	struct text_number text;

	snprintf(text.s, sizeof(text.s), "%s%.30s", ns > 0 ? "+" : "", text_duration(ns).s);
	return text;
}

static void add_step(struct waterfall *w, const char *name, double ns, const char *kind)
{
	char *text = xasprintf("%s (%s)", signed_duration(ns).s, kind);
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
			 signed_duration(w.sum_ns).s);
	plot_key(&w.plot, INK_WORSE, SHAPE_BOX, "slower");
	plot_key(&w.plot, INK_BETTER, SHAPE_BOX, "faster");
	plot_print(out, &w.plot);
	strlist_clear(&w.rows);
}

void causes_print_html(FILE *out, const struct causes *causes)
{
	struct html_table t = table_begin(out, "Causes",
		"A share is of the change in CPU time, or of that in waiting. \u00b1 gives the 95% interval.");

	print_waterfall(out, causes, false);
	print_waterfall(out, causes, true);
	for (size_t i = 0; i < causes->nr; i++) {
		const struct cause *c = &causes->items[i];

		table_figure(&t, "Rank", (double)i + 1, text_count);
		table_name(&t, "Function", c->function);
		table_words(&t, "Kind", "%s%s%s", cause_kind_name(c->kind),
			    c->victim ? " for others" : "", cause_status_words(c));
		table_figure(&t, "Share", c->share_pct, text_percent);
		table_figure(&t, "In a run", c->change_ns.value, signed_duration);
		table_figure(&t, "\u00b1", (c->change_ns.high - c->change_ns.low) / 2, text_duration);
		table_figure(&t, "A call, BASE", c->ns_per_call[BASE], text_duration);
		table_figure(&t, "A call, NEW", c->ns_per_call[NEW], text_duration);
		table_figure(&t, "Calls, BASE", c->calls[BASE], text_count);
		table_figure(&t, "Calls, NEW", c->calls[NEW], text_count);
		table_name(&t, "Called from",
			   c->path.nr > 1 ? c->path.items[c->path.nr - 2] : NULL);
		table_end_row(&t);
	}
	table_end(&t);
}
