// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "render/html/html_pages.h"
#include "render/html/html_plot.h"
#include "util/alloc.h"

#define MAX_NAMES 8
/* With more sets than this, a bar shows the fullest of several. */
#define MAX_BARS 128

static struct text_number whole(double value)
{
	return text_count(round(value));
}

static struct text_number bytes_moved(double bytes)
{
	struct text_number text;

	snprintf(text.s, sizeof(text.s), "%s%.30s", bytes > 0 ? "+" : "", text_count(bytes).s);
	return text;
}

static void print_lead(FILE *out, const struct layout *l)
{
	double misses[] = { l->pressure[BASE].misses, l->pressure[NEW].misses };
	bool worse = misses[NEW] > (1 + DEFAULT_THRESHOLD_PCT / 100.0) * misses[BASE];
	struct html_quote quote;

	if (l->nr_hot)
		html_begin(out, "layout", worse ? TONE_BAD : TONE_PLAIN,
			   "%zu of %zu hot function%s only moved; predicted misses go from %s to %s",
			   l->fates[FATE_MOVED], l->nr_hot, text_plural(l->nr_hot),
			   text_short(round(misses[BASE])).s, text_short(round(misses[NEW])).s);
	else
		html_begin(out, "layout", TONE_PLAIN, "%zu change%s moved other code", l->nr_shifts,
			   text_plural(l->nr_shifts));
	if (l->first_shift.kind != SHIFT_NONE) {
		char *text = layout_first_shift_words(l);

		html_element(out, "p", "First shift: %s", text);
		free(text);
	}
	layout_print_inputs(html_quote_begin(&quote), l);
	html_quote_end(&quote, out, NULL);
	html_lead_end(out);
}

/* The fullest of the sets from @first up to @end, with the misses of them all. */
static struct set_load gather(const struct pressure *p, size_t first, size_t end)
{
	struct set_load load = {};

	for (size_t set = first; set < end; set++) {
		load.lines = p->sets[set].lines > load.lines ? p->sets[set].lines : load.lines;
		load.misses += p->sets[set].misses;
	}
	return load;
}

static void print_pressure(FILE *out, const struct layout *l)
{
	const struct icache *icache = &l->options.icache;
	size_t sets = icache_sets(icache), stride = (sets + MAX_BARS - 1) / MAX_BARS;
	struct plot lines = {
		.title = "Cache-set pressure",
		.caption = stride > 1 ?
			"The hot lines in the sets of the instruction cache; a bar is the fullest of several. A set with more lines than ways evicts its own code." :
			"The hot lines in each set of the instruction cache. A set with more lines than ways evicts its own code.",
		.x = { "set", .unit = AXIS_WHOLE }, .y = { "hot lines", .unit = AXIS_WHOLE },
		.wide = true,
	}, misses = {
		.title = "Change in predicted misses, by set",
		.x = lines.x, .y.label = "misses in a run, B less A", .wide = true,
	};
	double last = NAN;

	for (size_t first = 0; first < sets; first += stride) {
		size_t end = first + stride < sets ? first + stride : sets;
		struct set_load a = gather(&l->pressure[BASE], first, end);
		struct set_load b = gather(&l->pressure[NEW], first, end);
		double left = (double)first - 0.5, right = (double)end - 0.5;
		double gap = 0.18 * (double)stride;
		bool worse = b.misses > a.misses;

		plot_box(&lines, INK_PALE, left + gap, 0, right - gap, (double)b.lines,
			 "set %zu: %zu -> %zu lines", first, a.lines, b.lines);
		plot_line(&lines, INK_STRONG, left, last, left, (double)a.lines);
		last = (double)a.lines;
		plot_line(&lines, INK_STRONG, left, last, right, last);
		if (b.misses != a.misses)
			plot_box(&misses, worse ? INK_WORSE : INK_BETTER, left + gap, 0,
				 right - gap,
				 b.misses - a.misses, "set %zu: %s -> %s misses", first,
				 text_short(a.misses).s, text_short(b.misses).s);
	}
	plot_line(&lines, INK_WORSE, -INFINITY, icache->ways, INFINITY, icache->ways);
	plot_line(&misses, INK_GUIDE, -0.5, 0, (double)sets - 0.5, 0);
	plot_key(&lines, INK_STRONG, SHAPE_LINE, "A");
	plot_key(&lines, INK_PALE, SHAPE_BOX, "B");
	plot_key(&lines, INK_WORSE, SHAPE_LINE, "ways");
	plot_print(out, &lines);
	plot_print(out, &misses);
}

static void add_build(struct html_table *t, const char *name, const struct pressure *p,
		      size_t pages, size_t conflicts)
{
	table_words(t, "Build", "%s", name);
	table_figure(t, "Hot lines", (double)p->lines, text_count);
	table_figure(t, "Hot pages", (double)pages, text_count);
	table_figure(t, "Sets in conflict", (double)conflicts, text_count);
	table_figure(t, "Predicted misses in a run", p->misses, whole);
	table_end_row(t);
}

static void print_cache(FILE *out, const struct layout *l)
{
	struct html_table t = table_begin(out, "Instruction cache", NULL);
	const struct suggestion *s = &l->suggestion;

	add_build(&t, "A", &l->pressure[BASE], l->hot_pages[BASE], l->conflict_sets[BASE]);
	add_build(&t, "B", &l->pressure[NEW], l->hot_pages[NEW], l->conflict_sets[NEW]);
	if (l->options.suggest)
		add_build(&t, "B, reordered", &s->pressure, s->pages, s->conflicts);
	table_end(&t);
}

static void print_conflicts(FILE *out, const struct layout *l)
{
	struct html_table t = table_begin(out, "Conflicts in B",
					  "By the rise in predicted misses.");

	for (size_t i = 0; i < l->nr_conflicts; i++) {
		const struct conflict *c = &l->conflicts[i];
		const struct set_load *a = &l->pressure[BASE].sets[c->set];
		const struct set_load *b = &l->pressure[NEW].sets[c->set];
		char *names = layout_conflict_names(l, c, MAX_NAMES);

		table_figure(&t, "Set", c->set, text_count);
		table_words(&t, "New", "%s", c->is_new ? "yes" : "no");
		table_figure(&t, "Lines, A", (double)a->lines, text_count);
		table_figure(&t, "Lines, B", (double)b->lines, text_count);
		table_figure(&t, "Misses, A", a->misses, whole);
		table_figure(&t, "Misses, B", b->misses, whole);
		table_name(&t, "Functions, the hottest first", names);
		table_end_row(&t);
		free(names);
	}
	table_end(&t);
}

static void add_placement(struct html_table *t, const struct layout *l, const struct placement *at,
			  enum side side)
{
	static const char *const columns[][3] = {
		{ "Size, A", "Offset, A", "Lines, A" },
		{ "Size, B", "Offset, B", "Lines, B" },
	};
	bool there = at->function >= 0;

	table_figure(t, columns[side][0], there && at->size >= 0 ? (double)at->size : NAN,
		     text_count);
	table_figure(t, columns[side][1],
		     there ? (double)(at->address % l->options.icache.line) : NAN, text_count);
	table_figure(t, columns[side][2], there && at->lines ? (double)at->lines : NAN, text_count);
}

static void print_functions(FILE *out, const struct layout *l)
{
	struct html_table t = table_begin(out, "Hot functions",
		"Sizes and moves are in bytes. An offset is from the start of a cache line.");

	for (size_t i = 0; i < l->nr_hot; i++) {
		const struct hot_function *h = &l->hot[i];
		bool both = h->at[BASE].function >= 0 && h->at[NEW].function >= 0;

		table_name(&t, "Function", h->name);
		table_figure(&t, "Calls", h->calls, text_count);
		table_words(&t, "Fate", "%s", fate_name(h->fate));
		table_figure(&t, "Moved by",
			     both ? (double)(h->at[NEW].offset - h->at[BASE].offset) : NAN,
			     bytes_moved);
		add_placement(&t, l, &h->at[BASE], BASE);
		add_placement(&t, l, &h->at[NEW], NEW);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_shifts(FILE *out, const struct layout *l)
{
	struct html_table t = table_begin(out, "Shifts",
					  "Each change that moved the code after it, in bytes.");

	for (size_t i = 0; i < l->nr_shifts; i++) {
		const struct shift *s = &l->shifts[i];

		table_name(&t, "Function", s->name);
		table_words(&t, "What", "%s",
			    s->kind == SHIFT_GAP ? "padding before it" : shift_kind_name(s->kind));
		table_figure(&t, "Size, A", s->size[BASE] < 0 ? NAN : (double)s->size[BASE],
			     text_count);
		table_figure(&t, "Size, B", s->size[NEW] < 0 ? NAN : (double)s->size[NEW],
			     text_count);
		table_figure(&t, "Shift", (double)s->bytes, bytes_moved);
		table_name(&t, l->nr_hot ? "Next hot function" : "Next function", s->next_hot);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_hazards(FILE *out, const struct layout *l)
{
	struct html_table t = table_begin(out, "Loops and jumps that B places worse", NULL);

	for (size_t i = 0; i < l->nr_hazards; i++) {
		const struct hazard *h = &l->hazards[i];
		char *words;

		if (!h->is_new)
			continue;
		words = layout_hazard_words(l, h);
		table_words(&t, "Kind", "%s", layout_hazard_title(h->kind));
		table_name(&t, "Where", words);
		table_figure(&t, "Visits", h->weight, whole);
		table_end_row(&t);
		free(words);
	}
	table_end(&t);
}

void layout_print_html(FILE *out, const struct layout *l, const struct layout_view *view)
{
	struct html_quote quote;

	print_lead(out, l);
	if (l->nr_hot) {
		print_pressure(out, l);
		print_cache(out, l);
	}
	print_conflicts(out, l);
	print_functions(out, l);
	print_hazards(out, l);
	print_shifts(out, l);
	html_notes(out, &l->notes);
	if (l->options.suggest) {
		layout_print_suggestion(html_quote_begin(&quote), l, view);
		html_quote_end(&quote, out, "What to try, and a function order");
	}
	layout_print_text(html_quote_begin(&quote), l, view);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}
