// SPDX-License-Identifier: GPL-2.0
/* What all charts share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "render/doc/plot.h"
#include "util/api.h"

#define SWATCH_PITCH 118

static const double steps_pct[] = { 2, 10, 30 };

void chart_begin(FILE *out, const char *title, const char *caption, int width, int height)
{
	fprintf(out, "<figure class=\"%s\">\n<figcaption>", width < CHART_WIDTH ? "half" : "wide");
	html_element(out, "h2", "%s", title);
	if (caption)
		html_element(out, "p class=\"caption\"", "%s", caption);
	fprintf(out, "</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", width,
		height);
	html_escape(out, title);
	fputs("\">\n", out);
}

void chart_end(FILE *out)
{
	fputs("</svg>\n</figure>\n", out);
}

void chart_text(FILE *out, double x, double y, const char *class, size_t columns, const char *text)
{
	char *shown = text_escape(text), *end = shown, *last = shown;

	for (; *end && columns; columns--) {
		last = end;
		end += u8_strmblen((const uint8_t *)end);
	}
	fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, class);
	if (*end) {
		*last = '\0';
		html_escape(out, shown);
		fputs("&#8230;", out);
		html_element(out, "title", "%s", text);
	} else {
		html_escape(out, shown);
	}
	fputs("</text>\n", out);
	free(shown);
}

const char *chart_change_class(double pct)
{
	static const char *const classes[][ARRAY_SIZE(steps_pct) + 1] = {
		{ "same", "less1", "less2", "less3" },
		{ "same", "more1", "more2", "more3" },
	};
	size_t step = 0;

	while (step < ARRAY_SIZE(steps_pct) && fabs(pct) >= steps_pct[step])
		step++;
	return classes[pct > 0][step];
}

void chart_change_legend(FILE *out, double y, const char *less, const char *more)
{
	const int nr = ARRAY_SIZE(steps_pct);

	for (int i = -nr; i <= nr; i++) {
		double pct = i ? copysign(steps_pct[abs(i) - 1], i) : 0;
		int x = (i + nr) * SWATCH_PITCH;
		char *text = i ? xasprintf("%g%%+ %s", fabs(pct), i < 0 ? less : more) :
				 xstrdup("no change");

		fprintf(out, "<rect x=\"%d\" y=\"%.0f\" width=\"20\" height=\"14\" class=\"%s\"/>",
			x, y - 7, chart_change_class(pct));
		chart_text(out, x + 25, y, "start", SIZE_MAX, text);
		free(text);
	}
}
