// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/doc/maps.h"

#define FRAME_HEIGHT 18
#define LEGEND_HEIGHT 28
/* Of the whole width. html.js has the second too. */
#define MIN_FRAME_PCT 0.05
#define MIN_NAMED_PCT 2.5

static bool is_shown(const struct flame *flame, const struct flame_frame *frame)
{
	return 100 * frame->total_ns > MIN_FRAME_PCT * flame->total_ns;
}

/* An <svg> of its own clips the name, at any zoom. */
static void print_frame(FILE *out, const struct flame *flame, const struct flame_frame *frame,
			bool differential)
{
	const char *name = frame->function ? frame->function->name : "[other]";
	double pct = 100 * frame->total_ns / flame->total_ns;
	const char *class = chart_change_class(frame->change_pct);

	if (!differential)
		class = frame->depth % 2 ? "less1" : "less2";
	fprintf(out, "<svg class=\"frame%s\" x=\"%.3f%%\" y=\"%u\" width=\"%.3f%%\" height=\"%d\">",
		pct < MIN_NAMED_PCT ? " narrow" : "", 100 * frame->start_ns / flame->total_ns,
		frame->depth * FRAME_HEIGHT + (differential ? LEGEND_HEIGHT : 0), pct,
		FRAME_HEIGHT);
	html_element(out, "title", "%s: %s here (%s); self time on all paths %s%s%s", name,
		     text_duration(frame->total_ns).s, text_percent(pct).s,
		     differential ? text_duration(frame->base_self_ns).s : "",
		     differential ? " -> " : "", text_duration(frame->self_ns).s);
	fprintf(out, "<rect width=\"100%%\" height=\"100%%\" class=\"%s\"/>", class);
	chart_text(out, 4, FRAME_HEIGHT / 2.0, "start", SIZE_MAX, name);
	fputs("</svg>", out);
}

void flame_print(FILE *out, const struct flame *flame, bool differential)
{
	unsigned int rows = 0;

	for (size_t i = 0; i < flame->nr; i++)
		if (is_shown(flame, &flame->frames[i]) && flame->frames[i].depth >= rows)
			rows = flame->frames[i].depth + 1;
	if (!rows)
		return;
	chart_begin(out, differential ? "Differential flame graph" : "Flame graph",
		    differential ?
		    "Width is CPU time in NEW, with callees below their callers. Shading is the change in a function's self time, as a share of its time with callees. A change that chance or a reboot may explain is not shaded. Click a frame to zoom in, and again to zoom out." :
		    "Width is CPU time, with callees below their callers. Paths are inferred from sampled caller edges. Click a frame to zoom in, and again to zoom out.",
		    CHART_WIDTH, (int)rows * FRAME_HEIGHT + (differential ? LEGEND_HEIGHT : 0));
	if (differential)
		chart_change_legend(out, 9, "less", "more");
	fputs("<g class=\"flame\">", out);
	for (size_t i = 0; i < flame->nr; i++)
		if (is_shown(flame, &flame->frames[i]))
			print_frame(out, flame, &flame->frames[i], differential);
	fputs("</g>\n", out);
	chart_end(out);
}
