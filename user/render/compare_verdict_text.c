// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare_verdict.h"
#include "render/text.h"
#include "util/alloc.h"

#define NAME_WIDTH 18

char *compare_advice(const struct comparison *c)
{
	const struct need *need = &c->need;
	bool boots = need->boots[BASE] || need->boots[NEW];
	const size_t *more = boots ? need->boots : need->runs;
	const char *what = boots ? "boot" : "run", *how = boots ? "--append" : "--append -r N";
	enum side side = more[BASE] ? BASE : NEW;

	if (need->hopeless)
		return xstrdup("No affordable number of runs or boots would settle it; choose another --threshold, or quieten the machine.");
	if (more[BASE] && more[NEW])
		return xasprintf("It needs about %zu more %s%s of BASE and %zu of NEW ('fncost record %s').",
				 more[BASE], what, text_plural(more[BASE]), more[NEW], how);
	if (!more[side])
		return NULL;
	return xasprintf("It needs about %zu more %s%s of %s ('fncost record %s').", more[side], what,
			 text_plural(more[side]), side == BASE ? "BASE" : "NEW", how);
}

static const char *better_words(enum metric_better better)
{
	return better == BETTER_HIGHER ? "higher is better" : "lower is better";
}

static void add_yardstick(struct strlist *grounds, const struct comparison *c)
{
	const struct yardstick *y = &c->yardstick;

	if (y->name)
		strlist_addf(grounds, "Times are from the benchmark's score, %s (%s%s%s)%s.",
			     y->name, y->traits.unit, *y->traits.unit ? ", " : "",
			     better_words(y->traits.better),
			     c->split.fixed_time ? ", and are for equal work" : "");
	else if (c->split.fixed_time)
		strlist_addf(grounds, "The runs last a set time, so each was scaled to equal work.");
}

static void add_basis(struct strlist *grounds, const struct comparison *c)
{
	const struct ruling *r = &c->ruling;
	bool pooled = r->judged == JUDGED_TOTAL && !r->by_stalls && !isnan(c->split.bare.se);
	char *what = r->metric ? xstrdup(r->metric) :
				 xasprintf("the %s%s", judged_name(r->judged),
					   pooled ? " with the bare runs" : "");

	if (c->checked.bad)
		strlist_addf(grounds, "Nearer %s. Judged on %s, in which BAD (%s) is %s from BASE.",
			     r->change.value > c->checked.gap.value / 2 ? "BAD" : "BASE", what,
			     c->checked.bad->path,
			     text_change(estimate_percent(c->checked.gap).value).s);
	else
		strlist_addf(grounds, "Judged on %s, against a threshold of %g%%: %s.", what,
			     c->threshold_pct, r->basis);
	free(what);
}

struct strlist compare_grounds(const struct comparison *c)
{
	const struct ruling *r = &c->ruling;
	char *advice = compare_advice(c);
	struct strlist grounds = {};

	if (r->basis) {
		add_basis(&grounds, c);
		add_yardstick(&grounds, c);
	}
	if (r->caveat)
		strlist_add(&grounds, r->caveat);
	if (advice)
		strlist_add(&grounds, advice);
	if (c->checked.runs < c->checked.most_runs)
		strlist_addf(&grounds, "Stopped after %zu of %zu runs.", c->checked.runs,
			     c->checked.most_runs);
	free(advice);
	return grounds;
}

char *compare_verdict_words(const struct comparison *c)
{
	const char *verdict = verdict_name(c->ruling.verdict);
	struct estimate e = estimate_percent(c->ruling.change);

	if (isnan(e.value))
		return xstrdup(verdict);
	if (isnan(e.low))
		return xasprintf("%s, %s", verdict, text_change(e.value).s);
	return xasprintf("%s, %s (%s to %s)", verdict, text_change(e.value).s, text_change(e.low).s,
			 text_change(e.high).s);
}

static void print_ruling(FILE *out, const struct comparison *c)
{
	struct strlist grounds = compare_grounds(c);
	char *verdict = compare_verdict_words(c);

	fprintf(out, "\nVerdict: %s\n", verdict);
	for (size_t i = 0; i < grounds.nr; i++)
		text_wrap(out, "  ", "%s", grounds.items[i]);
	strlist_clear(&grounds);
	free(verdict);
}

static void print_estimate(FILE *out, const char *label, struct estimate log_ratio,
			   const char *meaning)
{
	struct estimate e = estimate_percent(log_ratio);

	fprintf(out, "  %-7s %8s %8s to %-8s %s\n", label, text_change(e.value).s,
		text_change(e.low).s, text_change(e.high).s, meaning);
}

static void print_model(FILE *out, const struct split *s)
{
	const char *kind = s->kind == KIND_FOREST ? " in a forest" : "";

	if (s->quality == QUALITY_STEADY)
		text_wrap(out, "  ", "Model: %zu function%s%s; times hardly vary; residuals %s",
			  s->nr_functions, text_plural(s->nr_functions), kind,
			  text_percent(s->residual_pct).s);
	else
		text_wrap(out, "  ", "Model: %zu function%s%s, held-out R2 %.3f, residuals %s",
			  s->nr_functions, text_plural(s->nr_functions), kind, s->r2,
			  text_percent(s->residual_pct).s);
	text_wrap(out, "  ", "Residuals: Mann-Whitney p = %.2g, Cliff's delta %+.2f", s->ranks.p,
		  s->ranks.delta);
}

static void print_split(FILE *out, const struct split *s)
{
	const struct stalls *stalls = split_stalls(s);

	fprintf(out, "\n  %-7s %8s %16s\n", "", "change", "95% interval");
	print_estimate(out, "cost", s->cost, "time for the same calls");
	print_estimate(out, "volume", s->volume,
		       s->fixed_time ? "calls for the same work" : "calls made");
	print_estimate(out, "total", s->total,
		       s->fixed_time ? "time for the same work" : "time of a run");
	if (s->fixed_time)
		print_estimate(out, "work", s->work, "done in a run");
	if (!isnan(s->bare.value))
		print_estimate(out, "bare", s->bare,
			       s->fixed_time ? "the total with no probes" : "time of a run with no probes");
	if (!isnan(s->residual_pct) || stalls->nr[BASE] || stalls->nr[NEW])
		fputc('\n', out);
	if (!isnan(s->residual_pct))
		print_model(out, s);
	if (stalls->nr[BASE] || stalls->nr[NEW])
		text_wrap(out, "  ", "Stalled runs: %zu in BASE, %zu in NEW (p = %.2g)",
			  stalls->nr[BASE], stalls->nr[NEW], stalls->p);
}

static void print_score(FILE *out, const struct comparison *c, const struct scored *score)
{
	const struct ruling *r = score->modelled ? &c->by_yardstick : &score->ruling;
	struct estimate e = estimate_percent(score->change);
	char *name = *score->traits.unit ? xasprintf("%s, %s", score->name, score->traits.unit) :
					   xstrdup(score->name);
	char interval[80];

	snprintf(interval, sizeof(interval), "%s to %s", text_change(e.low).s, text_change(e.high).s);
	text_print_name(out, "  ", name, NAME_WIDTH);
	fprintf(out, " %6s %6s %6s %16s %s\n", text_short(score->median[BASE]).s,
		text_short(score->median[NEW]).s, text_change(e.value).s, interval,
		r->judged == JUDGED_NOTHING ? TEXT_MISSING : verdict_name(r->verdict));
	free(name);
}

static void print_scores(FILE *out, const struct comparison *c)
{
	const struct scorecard *card = &c->scorecard;
	bool bare = true;

	if (!card->nr)
		return;
	for (size_t i = 0; i < card->nr; i++)
		bare = bare && card->items[i].bare;
	fprintf(out, "\n%-*s %6s %6s %6s %16s\n", NAME_WIDTH + 2, bare ? "Metrics, bare:" : "Metrics:",
		"BASE", "NEW", "change", "95% interval");
	for (size_t i = 0; i < card->nr; i++)
		print_score(out, c, &card->items[i]);
}

void compare_print_verdict(FILE *out, const struct comparison *c)
{
	print_ruling(out, c);
	print_split(out, &c->split);
	print_scores(out, c);
}
