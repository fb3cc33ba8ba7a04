// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/boots.h"
#include "recording/cmdline.h"
#include "render/compare_setup.h"
#include "render/compare_verdict.h"
#include "render/doc/text.h"
#include "util/alloc.h"

#define MAX_CAUSES 3

/* The words of the kernel's command line that only that side has, for free(). */
static char *own_words(const struct comparison *c, enum side side)
{
	for (size_t i = 0; i < c->differences.nr; i++) {
		const struct difference *d = &c->differences.items[i];

		if (same_text(d->key, "cmdline") && d->base && d->new)
			return side == BASE ? cmdline_own_words(d->base, d->new) :
					      cmdline_own_words(d->new, d->base);
	}
	return xstrdup("");
}

static void print_side(FILE *out, const char *label, const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];
	char *kernel = compare_kernel(c, which), *words = own_words(c, which);

	text_wrap(out, label, "%s%s%s", kernel ?: side->rec->path ?: "the running kernel",
		  *words ? " with " : "", words);
	text_wrap(out, "          ", "%s a run, over %zu run%s in %zu boot%s",
		  text_duration(1e9 * side->time_s).s, side->runs, text_plural(side->runs),
		  side->boots, text_plural(side->boots));
	free(words);
	free(kernel);
}

static void print_cause(FILE *out, const struct cause *c)
{
	bool per_call = c->kind != CAUSE_CALLS && c->kind != CAUSE_NEW && c->kind != CAUSE_GONE;
	struct text_number figures[NR_SIDES];

	for (enum side side = BASE; side < NR_SIDES; side++)
		figures[side] = per_call ? text_duration(c->ns_per_call[side]) :
					   text_count(c->calls[side]);
	text_wrap(out, "  ", "%s: %s -> %s %s%s, %.0f%% of the change", c->function, figures[BASE].s,
		  figures[NEW].s, c->kind == CAUSE_WAITING ? "of waiting " : "",
		  per_call ? "a call" : "calls", c->share_pct);
}

void compare_print_mail(FILE *out, const struct comparison *c)
{
	const struct causes *causes = &c->blame.causes;
	const struct decision *r = &c->decision;
	char *verdict = compare_verdict_words(c);

	text_wrap(out, "Verdict: ", "%s%s%s", verdict, r->metric ? " in " : "", r->metric ?: "");
	free(verdict);
	if (r->caveat)
		text_wrap(out, "  ", "%s", r->caveat);
	if (c->misbehaviour && c->misbehaviour != r->caveat)
		text_wrap(out, "  ", "%s", c->misbehaviour);
	fputc('\n', out);
	compare_print_named(out, "Workload  ", compare_workload(c));
	print_side(out, "Before    ", c, BASE);
	print_side(out, "After     ", c, NEW);
	compare_print_named(out, "CPU       ", compare_cpu(c));
	if (causes->nr)
		fputs("\nCauses:\n", out);
	for (size_t i = 0; i < causes->nr && i < MAX_CAUSES; i++)
		print_cause(out, &causes->items[i]);
	fputc('\n', out);
	text_wrap(out, "", "Measured with fncost; positive is slower, and intervals are 95%%.%s",
		  boots_count_instructions(c->sides[NEW].rec) ?
		  " Time is a count of instructions, blind to caches and contention." : "");
}
