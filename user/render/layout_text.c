// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/doc/text.h"
#include "render/layout.h"
#include "util/alloc.h"
#include "util/cpulist.h"

#define NAME_WIDTH 22
/* For each row that the limit allows. */
#define NAMES_PER_ROW 2
#define ROWS_PER_SHORT_LIST(limit) (((limit) + 1) / 2)

static void print_more(FILE *out, size_t nr, size_t shown)
{
	if (nr > shown)
		fprintf(out, "  and %s more\n", text_count((double)(nr - shown)).s);
}

void layout_print_inputs(FILE *out, const struct layout *l)
{
	const struct icache *c = &l->options.icache;
	bool kib = !(c->size % 1024);

	for (enum side side = BASE; side < NR_SIDES; side++) {
		const struct image *image = l->images[side];

		text_wrap(out, side == BASE ? "A:   " : "B:   ", "%s (%s, %s function%s)",
			  image->rec->path, image_kind_name(image->kind),
			  text_count((double)image->nr).s, text_plural(image->nr));
	}
	if (l->nr_hot)
		text_wrap(out, "L1I: ", "%u%s, %u way%s, %u-byte lines, %u set%s (%s)",
			  kib ? c->size / 1024 : c->size, kib ? "K" : " bytes", c->ways,
			  text_plural(c->ways), c->line, icache_sets(c), text_plural(icache_sets(c)),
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

char *layout_first_shift_words(const struct layout *l)
{
	const struct shift *first = &l->first_shift;
	char *what = shift_text(first);
	char *text = xasprintf("%s, which moved the code after it by %+" PRId64 " bytes. The %s function there, %s, moved by %+" PRId64 ".",
			       what, first->bytes, l->nr_hot ? "first hot" : "first", first->next_hot,
			       first->next_hot_bytes);

	free(what);
	return text;
}

static void print_shifts(FILE *out, const struct layout *l, size_t limit)
{
	char *text, prefix[32];

	fputc('\n', out);
	if (l->first_shift.kind == SHIFT_NONE) {
		fprintf(out, "First shift: none. No %scode moved.\n", l->nr_hot ? "hot " : "");
		return;
	}
	text = layout_first_shift_words(l);
	text_wrap(out, "First shift: ", "%s", text);
	free(text);
	if (l->nr_shifts == 1)
		return;
	fprintf(out, "\nThe largest of %s shifts, in bytes:\n", text_count((double)l->nr_shifts).s);
	for (size_t i = 0; i < l->nr_shifts && i < ROWS_PER_SHORT_LIST(limit); i++) {
		text = shift_text(&l->shifts[i]);
		snprintf(prefix, sizeof(prefix), "  %+8" PRId64 "  ", l->shifts[i].bytes);
		text_wrap(out, prefix, "%s", text);
		free(text);
	}
}

/* "48>16", or one number if they are equal. A negative one is missing. */
static struct text_number pair(long a, long b)
{
	struct text_number text;

	if (a < 0 || b < 0 || a == b)
		return text_count(a < 0 && b < 0 ? NAN : (double)(a < 0 ? b : a));
	snprintf(text.s, sizeof(text.s), "%d>%d", (int)a, (int)b);
	return text;
}

static struct text_number modulo(const struct hot_function *h, unsigned int n)
{
	return pair(h->fate == FATE_NEW ? -1 : (long)(h->at[BASE].address % n),
		    h->fate == FATE_GONE ? -1 : (long)(h->at[NEW].address % n));
}

static void print_function(FILE *out, const struct layout *l, const struct hot_function *h)
{
	const struct placement *a = &h->at[BASE], *b = &h->at[NEW];
	char fate[32];

	if (h->fate == FATE_MOVED)
		snprintf(fate, sizeof(fate), "%+" PRId64, b->offset - a->offset);
	else
		snprintf(fate, sizeof(fate), "%s", fate_name(h->fate));
	text_print_name(out, "  ", h->name, NAME_WIDTH);
	fprintf(out, " %6s %8s %5s %5s %6s %5s %5s\n", text_short(h->calls).s, fate,
		modulo(h, 16).s, modulo(h, 32).s, modulo(h, l->options.icache.line).s,
		pair((long)a->lines ?: -1, (long)b->lines ?: -1).s,
		pair((long)a->pages ?: -1, (long)b->pages ?: -1).s);
}

static void print_functions(FILE *out, const struct layout *l, size_t limit)
{
	struct strlist changed = {};
	char *joined, line[16];

	fputc('\n', out);
	text_wrap(out, "Hot functions: ", "%zu. %zu only moved, %zu changed, %zu new, %zu gone.",
		  l->nr_hot, l->fates[FATE_MOVED], l->fates[FATE_CHANGED], l->fates[FATE_NEW],
		  l->fates[FATE_GONE]);
	snprintf(line, sizeof(line), "%%%u", l->options.icache.line);
	fprintf(out, "  %-*s %6s %8s %5s %5s %6s %5s %5s\n", NAME_WIDTH, "function (A>B)", "calls",
		"moved", "%16", "%32", line, "lines", "pages");
	for (size_t i = 0; i < l->nr_hot; i++) {
		if (i < limit)
			print_function(out, l, &l->hot[i]);
		else if (l->hot[i].fate == FATE_CHANGED && changed.nr < limit)
			strlist_add(&changed, l->hot[i].name);
	}
	joined = strlist_join(&changed, ", ");
	if (changed.nr)
		text_wrap(out, "  ", "and %zu more; the hottest that changed: %s", l->nr_hot - limit,
			  joined);
	else
		print_more(out, l->nr_hot, limit);
	free(joined);
	strlist_clear(&changed);
}

static void print_row(FILE *out, const struct layout *l, const char *name, double a, double b,
		      double reordered)
{
	fprintf(out, "  %-24s %13s %13s", name, text_count(round(a)).s, text_count(round(b)).s);
	if (l->options.suggest)
		fprintf(out, " %13s", text_count(round(reordered)).s);
	fputc('\n', out);
}

static void print_cache(FILE *out, const struct layout *l)
{
	const struct pressure *a = &l->pressure[BASE], *b = &l->pressure[NEW];
	const struct suggestion *s = &l->suggestion;

	fprintf(out, "\n%-26s %13s %13s%s\n", "Instruction cache:", "A", "B",
		l->options.suggest ? "  B, reordered" : "");
	print_row(out, l, "hot lines", (double)a->lines, (double)b->lines,
		  (double)s->pressure.lines);
	print_row(out, l, "hot pages", (double)l->hot_pages[BASE], (double)l->hot_pages[NEW],
		  (double)s->pages);
	print_row(out, l, "sets in conflict", (double)l->conflict_sets[BASE],
		  (double)l->conflict_sets[NEW], (double)s->conflicts);
	print_row(out, l, "predicted misses a run", a->misses, b->misses, s->pressure.misses);
}

static bool same_functions(const struct conflict *x, const struct conflict *y)
{
	return x->nr == y->nr && !memcmp(x->functions, y->functions, x->nr * sizeof(size_t));
}

char *layout_conflict_names(const struct layout *l, const struct conflict *c, size_t limit)
{
	struct strlist names = {};
	char *text;

	for (size_t k = 0; k < c->nr && k < limit; k++)
		strlist_add(&names, l->hot[c->functions[k]].name);
	if (names.nr < c->nr)
		strlist_addf(&names, "and %zu more", c->nr - names.nr);
	text = strlist_join(&names, ", ");
	strlist_clear(&names);
	return text;
}

/* Print conflict @first with all the others of the same functions, and mark them @done. */
static void print_conflict(FILE *out, const struct layout *l, size_t first, bool *done,
			   size_t limit)
{
	const struct conflict *c = &l->conflicts[first];
	const struct set_load *a = &l->pressure[BASE].sets[c->set];
	const struct set_load *b = &l->pressure[NEW].sets[c->set];
	struct cpulist sets = {};
	char *text;

	for (size_t i = first; i < l->nr_conflicts; i++) {
		if (same_functions(c, &l->conflicts[i]) && c->is_new == l->conflicts[i].is_new) {
			cpulist_add(&sets, l->conflicts[i].set);
			done[i] = true;
		}
	}
	text = cpulist_format(&sets);
	text_wrap(out, "  ", "set%s %s%s: %zu -> %zu hot lines, %s -> %s misses%s",
		  text_plural(sets.nr), text, c->is_new ? " (new)" : "", a->lines, b->lines,
		  text_short(a->misses).s, text_short(b->misses).s,
		  sets.nr > 1 ? " in the worst" : "");
	free(text);
	text = layout_conflict_names(l, c, limit * NAMES_PER_ROW);
	text_wrap(out, "    ", "%s", text);
	free(text);
	cpulist_clear(&sets);
}

static void print_conflicts(FILE *out, const struct layout *l, size_t limit)
{
	bool *done = xcalloc(l->nr_conflicts + 1, sizeof(*done));
	size_t shown = 0, left = 0;

	fputs(l->nr_conflicts ? "\nConflicts in B, by the rise in misses:\n" :
				"\nConflicts in B: none.\n", out);
	for (size_t i = 0; i < l->nr_conflicts; i++) {
		if (!done[i] && shown++ < ROWS_PER_SHORT_LIST(limit))
			print_conflict(out, l, i, done, limit);
		left += !done[i];
	}
	print_more(out, left, 0);
	free(done);
}

char *layout_hazard_words(const struct layout *l, const struct hazard *h)
{
	static const char *const units[] = { "lines", "blocks", "bytes", "hit in all" };
	const char *name = l->hot[h->function].name;

	if (h->kind == HAZARD_PREFETCH)
		return xasprintf("%s, which followed %s", name, l->hot[h->other].name);
	if (h->kind == HAZARD_BRANCH_ALIAS)
		return xasprintf("%s+0x%" PRIx64 " with %s: %.0f pair%s", name, h->offset,
				 l->hot[h->other].name, h->amount[NEW],
				 text_plural((size_t)h->amount[NEW]));
	return xasprintf("%s+0x%" PRIx64 ": %s -> %s %s", name, h->offset,
			 text_count(h->amount[BASE]).s, text_count(h->amount[NEW]).s, units[h->kind]);
}

const char *layout_hazard_title(enum hazard_kind kind)
{
	static const char *const titles[] = {
		"Loops that now cross a line",
		"Loops that now cross a fetch block",
		"Loops with more padding inside",
		"Functions with jumps newly hit by the JCC erratum (Skylake family)",
		"Hot branches that now alias in their low 12 bits (heuristic)",
		"Entries that next-line prefetch no longer covers (heuristic)",
	};

	return titles[kind];
}

static void print_hazard(FILE *out, const struct layout *l, const struct hazard *h)
{
	char *words = layout_hazard_words(l, h);

	text_wrap(out, "  ", "%s", words);
	free(words);
}

static void print_hazards(FILE *out, const struct layout *l, size_t limit)
{
	bool any = false;

	for (enum hazard_kind kind = 0; kind < NR_HAZARD_KINDS; kind++) {
		size_t nr = 0;

		for (size_t i = 0; i < l->nr_hazards; i++) {
			if (l->hazards[i].kind != kind || !l->hazards[i].is_new)
				continue;
			if (!nr)
				fprintf(out, "\n%s:\n", layout_hazard_title(kind));
			if (nr++ < ROWS_PER_SHORT_LIST(limit))
				print_hazard(out, l, &l->hazards[i]);
		}
		print_more(out, nr, ROWS_PER_SHORT_LIST(limit));
		any |= nr;
	}
	if (!any && l->has_code)
		fputs("\nLoops and jumps: none is placed worse in B.\n", out);
}

void layout_print_suggestion(FILE *out, const struct layout *l, const struct layout_view *view)
{
	const struct suggestion *s = &l->suggestion;
	double change = 100 * (s->pressure.misses / l->pressure[NEW].misses - 1);
	char *gain = isfinite(change) ?
		     xasprintf("it changes the predicted misses by %s", text_change(change).s) :
		     xstrdup("B has no predicted misses to remove");

	fputs("\nTo try:\n", out);
	for (size_t i = 0; i < s->steps.nr; i++)
		text_wrap(out, "  - ", "%s", s->steps.items[i]);
	text_wrap(out, "  - ", "Link the hot functions in order (%s): %s.",
		  !l->arc_source ? "by heat, as no caller is known" :
		  !strcmp(l->arc_source, "static") ? "by the calls in their code" :
						     "by their recorded callers", gain);
	free(gain);
	if (view->order_path) {
		text_wrap(out, "    ", "Compile with -ffunction-sections, and link with %s%s",
			  order_format_option(view->order_format), view->order_path);
		if (l->images[NEW]->kernel)
			text_wrap(out, "    ", "A kernel's own linker script has to take in those sections, as it does with Clang's LTO.");
		return;
	}
	text_wrap(out, "    ", "--order FILE writes this list for the linker.");
	fputs("\nFunction order:\n", out);
	layout_print_order(out, l, ORDER_SYMBOLS);
}

void layout_print_text(FILE *out, const struct layout *l, const struct layout_view *view)
{
	layout_print_inputs(out, l);
	print_shifts(out, l, view->limit);
	if (l->nr_hot) {
		print_functions(out, l, view->limit);
		print_cache(out, l);
		print_conflicts(out, l, view->limit);
		print_hazards(out, l, view->limit);
	}
	if (l->notes.nr)
		fputc('\n', out);
	for (size_t i = 0; i < l->notes.nr; i++)
		text_wrap(out, "Note: ", "%s", l->notes.items[i]);
	if (l->options.suggest)
		layout_print_suggestion(out, l, view);
}
