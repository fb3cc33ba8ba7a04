// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/api.h"
#include "render/doc/api.h"
#include "render/layout.h"
#include "util/api.h"

/* For each row that the limit allows. */
#define NAMES_PER_ROW 2
#define ROWS_PER_SHORT_LIST(limit) (((limit) + 1) / 2)
/* With more sets than this, a bar shows the fullest of several. */
#define MAX_BARS 128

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

static void draw_pressure(FILE *out, const void *layout)
{
	const struct layout *l = layout;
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

static void add_more(struct doc *doc, size_t nr, size_t shown)
{
	if (nr > shown)
		doc_paragraph(doc, "  ", "and %s more",
			      text_count((double)(nr - shown)).s)->show = SHOW_IN_TEXT;
}

static void add_finding(struct doc *doc, const struct layout *l)
{
	double a = l->pressure[BASE].misses, b = l->pressure[NEW].misses;

	if (l->nr_hot)
		doc_finding(doc,
			    b > (1 + DEFAULT_THRESHOLD_PCT / 100.0) * a ? TONE_BAD : TONE_PLAIN,
			    "%zu of %zu hot function%s only moved; predicted misses go from %s to %s",
			    l->fates[FATE_MOVED], l->nr_hot, text_plural(l->nr_hot),
			    text_short(round(a)).s, text_short(round(b)).s);
	else
		doc_finding(doc, TONE_PLAIN, "%zu change%s moved other code", l->nr_shifts,
			    text_plural(l->nr_shifts));
}

static void add_inputs(struct doc *doc, const struct layout *l)
{
	const struct icache *c = &l->options.icache;
	bool kib = !(c->size % 1024);

	for (enum side side = BASE; side < NR_SIDES; side++) {
		const struct image *image = l->images[side];

		doc_field(doc, side == BASE ? "A:   " : "B:   ", "%s (%s, %s function%s)",
			  image->rec->path, image_kind_name(image->kind),
			  text_count((double)image->nr).s, text_plural(image->nr));
	}
	if (l->nr_hot)
		doc_field(doc, "L1I: ", "%u%s, %u way%s, %u-byte lines, %u set%s (%s)",
			  kib ? c->size / 1024 : c->size, kib ? "K" : " bytes", c->ways,
			  text_plural(c->ways), c->line, icache_sets(c),
			  text_plural(icache_sets(c)),
			  strcmp(c->source, "--cpu") ? c->source : c->cpu);
}

/* For free(). */
static char *shift_text(const struct shift *s)
{
	char *name = xasprintf("%s%s%s%s%s%s%s", s->name, s->module ? " [" : "", s->module ?: "",
			       s->module ? "]" : "", s->source ? " (" : "", s->source ?: "",
			       s->source ? ")" : ""), *text;

	if (s->kind == SHIFT_GREW || s->kind == SHIFT_SHRANK)
		text = xasprintf("%s %s from %" PRId64 " to %" PRId64 " bytes", name,
				 shift_kind_name(s->kind), s->size[BASE], s->size[NEW]);
	else if (s->kind == SHIFT_GAP)
		text = xasprintf("padding or unlisted code before %s changed", name);
	else
		text = xasprintf("%s was %s", name, shift_kind_name(s->kind));
	free(name);
	return text;
}

static void add_first_shift(struct doc *doc, const struct layout *l)
{
	const struct shift *first = &l->first_shift;
	char *what;

	doc_gap(doc);
	if (first->kind == SHIFT_NONE) {
		doc_field(doc, "First shift: ", "none. No %scode moved.", l->nr_hot ? "hot " : "");
		return;
	}
	what = shift_text(first);
	doc_field(doc, "First shift: ",
		  "%s, which moved the code after it by %+" PRId64 " bytes. The %s function there, %s, moved by %+" PRId64 ".",
		  what, first->bytes, l->nr_hot ? "first hot" : "first", first->next_hot,
		  first->next_hot_bytes);
	free(what);
}

static void add_shifts(struct doc *doc, const struct layout *l, size_t limit)
{
	bool in_text = l->first_shift.kind != SHIFT_NONE && l->nr_shifts > 1;
	char *title = xasprintf("The largest of %s shifts, in bytes",
				text_count((double)l->nr_shifts).s);
	struct table *t = doc_table(doc, (struct table){
		in_text ? title : "Shifts, in bytes", in_text ? TITLE_ABOVE : TITLE_ON_PAGE,
		.limit = ROWS_PER_SHORT_LIST(limit),
	});

	for (size_t i = 0; i < l->nr_shifts && table_row(t); i++) {
		const struct shift *s = &l->shifts[i];
		char *what = shift_text(s);

		table_number(t, "shift", (double)s->bytes, "%+" PRId64, s->bytes);
		table_words(t, "cause", "%s", what);
		table_name(t, l->nr_hot ? "next hot function" : "next function", s->next_hot);
		if (in_text)
			table_say(t, "  {shift:8}  ", "{cause}");
		free(what);
	}
	free(title);
}

/* "48>16", or one number if they are equal. A negative one is missing. */
static void add_pair(struct table *t, const char *column, long a, long b)
{
	if (a < 0 || b < 0 || a == b)
		table_figure(t, column, a < 0 && b < 0 ? NAN : (double)(a < 0 ? b : a), text_count);
	else
		table_number(t, column, (double)b, "%ld>%ld", a, b);
}

static void add_modulo(struct table *t, const struct hot_function *h, unsigned int n)
{
	add_pair(t, text_figure(n, "%%%u", n).s,
		 h->fate == FATE_NEW ? -1 : (long)(h->at[BASE].address % n),
		 h->fate == FATE_GONE ? -1 : (long)(h->at[NEW].address % n));
}

static void add_function(struct table *t, const struct layout *l, const struct hot_function *h)
{
	const struct placement *a = &h->at[BASE], *b = &h->at[NEW];
	int64_t moved = b->offset - a->offset;

	table_name(t, "function (A>B)", h->name);
	table_figure(t, "calls", h->calls, text_short);
	if (h->fate == FATE_MOVED)
		table_number(t, "moved", (double)moved, "%+" PRId64, moved);
	else
		table_number(t, "moved", NAN, "%s", fate_name(h->fate));
	add_pair(t, "size", a->function < 0 ? -1 : a->size, b->function < 0 ? -1 : b->size);
	add_modulo(t, h, 16);
	add_modulo(t, h, 32);
	add_modulo(t, h, l->options.icache.line);
	add_pair(t, "lines", (long)a->lines ?: -1, (long)b->lines ?: -1);
	add_pair(t, "pages", (long)a->pages ?: -1, (long)b->pages ?: -1);
}

static void add_functions(struct doc *doc, const struct layout *l, size_t limit)
{
	char *line = xasprintf("  {function (A>B):-22} {calls:6} {moved:8} {%%16:5} {%%32:5} {%%%u:6} {lines:5} {pages:5}",
			       l->options.icache.line), *joined;
	struct strlist changed = {};
	struct table *t;

	doc_end_section(doc);
	doc_field(doc, "Hot functions: ", "%zu. %zu only moved, %zu changed, %zu new, %zu gone.",
		  l->nr_hot, l->fates[FATE_MOVED], l->fates[FATE_CHANGED], l->fates[FATE_NEW],
		  l->fates[FATE_GONE]);
	t = doc_table(doc, (struct table){
		"Hot functions", TITLE_ON_PAGE, "In bytes. %16 is the address, modulo 16.",
		.line = line, .limit = limit,
	});
	for (size_t i = 0; i < l->nr_hot && table_row(t); i++)
		add_function(t, l, &l->hot[i]);
	for (size_t i = limit; i < l->nr_hot && changed.nr < limit; i++)
		if (l->hot[i].fate == FATE_CHANGED)
			strlist_add(&changed, l->hot[i].name);
	joined = strlist_join(&changed, ", ");
	if (changed.nr)
		doc_paragraph(doc, "  ", "and %zu more; the hottest that changed: %s",
			      l->nr_hot - limit, joined)->show = SHOW_IN_TEXT;
	else
		add_more(doc, l->nr_hot, limit);
	strlist_clear(&changed);
	free(joined);
	free(line);
}

static void add_figure(struct table *t, const struct layout *l, const char *name, double a,
		       double b, double reordered)
{
	table_row(t);
	table_words(t, "figure", "%s", name);
	table_figure(t, "A", round(a), text_count);
	table_figure(t, "B", round(b), text_count);
	if (l->options.suggest)
		table_figure(t, "B, reordered", round(reordered), text_count);
}

static void add_cache(struct doc *doc, const struct layout *l)
{
	const struct pressure *a = &l->pressure[BASE], *b = &l->pressure[NEW];
	const struct suggestion *s = &l->suggestion;
	struct table *t = doc_table(doc, (struct table){
		"Instruction cache", TITLE_IN_HEAD,
		.line = l->options.suggest ? "  {figure:-24} {A:13} {B:13} {B, reordered:13}" :
					     "  {figure:-24} {A:13} {B:13}",
	});

	add_figure(t, l, "hot lines", a->lines, b->lines, s->pressure.lines);
	add_figure(t, l, "hot pages", l->hot_pages[BASE], l->hot_pages[NEW], s->pages);
	add_figure(t, l, "sets in conflict", l->conflict_sets[BASE], l->conflict_sets[NEW],
		   s->conflicts);
	add_figure(t, l, "predicted misses a run", a->misses, b->misses, s->pressure.misses);
}

static bool same_conflict(const struct conflict *x, const struct conflict *y)
{
	return x->is_new == y->is_new && x->nr == y->nr &&
	       !memcmp(x->functions, y->functions, x->nr * sizeof(size_t));
}

/* Add conflict @first with all the others of the same functions, and mark them @done. */
static size_t add_conflict(struct table *t, const struct layout *l, size_t first, bool *done,
			   size_t max_names)
{
	const struct conflict *c = &l->conflicts[first];
	const struct set_load *a = &l->pressure[BASE].sets[c->set];
	const struct set_load *b = &l->pressure[NEW].sets[c->set];
	struct strlist names = {};
	struct cpulist sets = {};
	char *list, *functions;
	size_t nr = 0;

	for (size_t i = first; i < l->nr_conflicts; i++) {
		if (same_conflict(c, &l->conflicts[i])) {
			cpulist_add(&sets, l->conflicts[i].set);
			done[i] = true;
			nr++;
		}
	}
	for (size_t k = 0; k < c->nr && k < max_names; k++)
		strlist_add(&names, l->hot[c->functions[k]].name);
	if (names.nr < c->nr)
		strlist_addf(&names, "and %zu more", c->nr - names.nr);
	list = cpulist_format(&sets);
	functions = strlist_join(&names, ", ");
	table_words(t, "where", "set%s %s%s", text_plural(nr), list, c->is_new ? " (new)" : "");
	table_number(t, "hot lines", (double)b->lines, "%zu -> %zu", a->lines, b->lines);
	table_number(t, "misses", b->misses - a->misses, "%s -> %s", text_short(a->misses).s,
		     text_short(b->misses).s);
	table_name(t, "functions", functions);
	table_say(t, "  ", nr > 1 ? "{where}: {hot lines} hot lines, {misses} misses in the worst" :
				    "{where}: {hot lines} hot lines, {misses} misses");
	table_say(t, "    ", "{functions}");
	free(functions);
	free(list);
	strlist_clear(&names);
	cpulist_clear(&sets);
	return nr;
}

static void add_conflicts(struct doc *doc, const struct layout *l, size_t limit)
{
	struct table *t = doc_table(doc, (struct table){
		"Conflicts in B, by the rise in misses", .limit = ROWS_PER_SHORT_LIST(limit),
		.caption = "The figures are those of the worst set. The hottest function is first.",
	});
	bool *done = xcalloc(l->nr_conflicts + 1, sizeof(*done));
	size_t shown = 0;

	for (size_t i = 0; i < l->nr_conflicts; i++) {
		if (!done[i] && table_row(t)) {
			size_t nr = add_conflict(t, l, i, done, limit * NAMES_PER_ROW);

			shown += table_row_is_in_text(t, t->nr_rows - 1) ? nr : 0;
		}
	}
	add_more(doc, l->nr_conflicts, shown);
	if (!l->nr_conflicts) {
		doc_end_section(doc);
		doc_field(doc, "Conflicts in B: ", "none.");
	}
	free(done);
}

static void add_hazard(struct table *t, const struct layout *l, const struct hazard *h)
{
	static const char *const units[] = { "lines", "blocks", "bytes", "hit in all" };
	const char *name = l->hot[h->function].name;

	if (h->kind == HAZARD_PREFETCH)
		table_words(t, "where", "%s, which followed %s", name, l->hot[h->other].name);
	else if (h->kind == HAZARD_BRANCH_ALIAS)
		table_words(t, "where", "%s+0x%" PRIx64 " with %s: %.0f pair%s", name, h->offset,
			    l->hot[h->other].name, h->amount[NEW],
			    text_plural((size_t)h->amount[NEW]));
	else
		table_words(t, "where", "%s+0x%" PRIx64 ": %s -> %s %s", name, h->offset,
			    text_count(h->amount[BASE]).s, text_count(h->amount[NEW]).s,
			    units[h->kind]);
	table_figure(t, "visits", round(h->weight), text_count);
	table_say(t, "  ", "{where}");
}

static void add_hazards(struct doc *doc, const struct layout *l, size_t limit)
{
	static const char *const titles[NR_HAZARD_KINDS] = {
		"Loops that now cross a line",
		"Loops that now cross a fetch block",
		"Loops with more padding inside",
		"Functions with jumps newly hit by the JCC erratum (Skylake family)",
		"Hot branches that now alias in their low 12 bits (heuristic)",
		"Entries that next-line prefetch no longer covers (heuristic)",
	};
	bool any = false;

	for (enum hazard_kind kind = 0; kind < NR_HAZARD_KINDS; kind++) {
		struct table *t = doc_table(doc, (struct table){
			titles[kind], .limit = ROWS_PER_SHORT_LIST(limit),
		});
		size_t nr = 0;

		for (size_t i = 0; i < l->nr_hazards; i++) {
			if (l->hazards[i].kind != kind || !l->hazards[i].is_new)
				continue;
			nr++;
			if (table_row(t))
				add_hazard(t, l, &l->hazards[i]);
		}
		add_more(doc, nr, t->limit);
		any |= nr;
	}
	if (!any && l->has_code) {
		doc_end_section(doc);
		doc_field(doc, "Loops and jumps: ", "none is placed worse in B.");
	}
}

static void add_order(struct doc *doc, const struct layout *l)
{
	struct strlist symbols = layout_order_symbols(l);

	doc_heading(doc, "Function order");
	for (size_t i = 0; i < symbols.nr; i++)
		doc_literal(doc, "%s", symbols.items[i]);
	strlist_clear(&symbols);
}

static void add_suggestion(struct doc *doc, const struct layout *l, const struct layout_view *view)
{
	const struct suggestion *s = &l->suggestion;
	double change = 100 * (s->pressure.misses / l->pressure[NEW].misses - 1);

	doc_heading(doc, "To try");
	for (size_t i = 0; i < s->steps.nr; i++)
		doc_item(doc, "%s", s->steps.items[i]);
	doc_item(doc, "Link the hot functions in order (%s): %s%s.",
		 !l->arc_source ? "by heat, as no caller is known" :
		 !strcmp(l->arc_source, "static") ? "by the calls in their code" :
						    "by their recorded callers",
		 isfinite(change) ? "it changes the predicted misses by " :
				    "B has no predicted misses to remove",
		 isfinite(change) ? text_change(change).s : "");
	if (!view->order_path) {
		doc_paragraph(doc, "    ", "--order FILE writes this list for the linker.");
		add_order(doc_fold(doc, true, "The list"), l);
		return;
	}
	doc_paragraph(doc, "    ", "Compile with -ffunction-sections, and link with %s%s",
		      order_format_option(view->order_format), view->order_path);
	if (l->images[NEW]->kernel)
		doc_paragraph(doc, "    ", "A kernel's own linker script has to take in those sections, as it does with Clang's LTO.");
}

void layout_print(FILE *out, const struct layout *l, const struct layout_view *view,
		  enum doc_format format)
{
	struct doc *doc = doc_create("layout", format);

	add_finding(doc, l);
	add_inputs(doc, l);
	add_first_shift(doc, l);
	if (l->nr_hot)
		doc_chart(doc, draw_pressure, l);
	add_shifts(doc, l, view->limit);
	if (l->nr_hot) {
		add_functions(doc, l, view->limit);
		add_cache(doc, l);
		add_conflicts(doc, l, view->limit);
		add_hazards(doc, l, view->limit);
	}
	if (l->notes.nr)
		doc_end_section(doc);
	for (size_t i = 0; i < l->notes.nr; i++)
		doc_field(doc, "Note: ", "%s", l->notes.items[i]);
	if (l->options.suggest)
		add_suggestion(doc, l, view);
	doc_print(out, doc);
}
