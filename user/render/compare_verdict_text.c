// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare_verdict.h"
#include "render/doc/text.h"
#include "util/alloc.h"
#include "util/shell.h"

#define NAME_WIDTH 18

static const char *const side_names[NR_SIDES] = { "BASE", "NEW" };

/* How to add to a side: the command, for free(); or NULL if record did not make it. */
static char *how_to_add(const struct comparison *c, enum side side)
{
	const struct recording *rec = c->sides[side].rec;
	struct strlist words = {};
	char *line, *how;

	if (side == NEW && c->checked.runs)
		return xstrdup("check with --save FILE --append");
	if (!rec->path || !rec->nr_boots || !facts_get(&rec->boots[0].facts, "kernel.release"))
		return NULL;
	strlist_split(&words, "fncost record --append -o", ' ');
	strlist_add(&words, rec->path);
	line = shell_line(&words);
	how = c->to_add.runs[side] ? xasprintf("%s -r %zu", line, c->to_add.runs[side]) : xstrdup(line);
	strlist_clear(&words);
	free(line);
	return how;
}

char *compare_advice(const struct comparison *c)
{
	const struct sample_size *need = &c->to_add;
	bool boots = need->boots[BASE] || need->boots[NEW], table = false;
	const size_t *more = boots ? need->boots : need->runs;
	enum side first = more[BASE] ? BASE : NEW;
	struct strlist parts = {};
	char *advice;

	if (need->infeasible)
		return xstrdup("No affordable number of runs or boots would settle it; choose another --threshold, or quieten the machine.");
	if (!more[first])
		return NULL;
	strlist_addf(&parts, "It needs about %zu more %s%s of %s", more[first], boots ? "boot" : "run",
		     text_plural(more[first]), side_names[first]);
	if (more[BASE] && more[NEW])
		strlist_addf(&parts, " and %zu of NEW", more[NEW]);
	strlist_add(&parts, ".");
	for (enum side side = first; side < NR_SIDES && more[side]; side++) {
		char *how = how_to_add(c, side);

		if (how)
			strlist_addf(&parts, " %s %s: '%s'.", boots ? "In each new boot of" : "For",
				     side_names[side], how);
		table = table || !how;
		free(how);
	}
	if (table && boots)
		strlist_add(&parts, " Join a side's files with 'fncost merge --boot-per-file', or give a CSV a boot column. If both sides ran in one boot, say so with --same-boot.");
	advice = strlist_join(&parts, "");
	strlist_clear(&parts);
	return advice;
}

static const char *better_words(enum metric_better better)
{
	return better == BETTER_HIGHER ? "higher is better" : "lower is better";
}

static void add_yardstick(struct strlist *grounds, const struct comparison *c)
{
	const struct response *y = &c->response;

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
	const struct decision *r = &c->decision;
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
	const struct decision *r = &c->decision;
	struct estimate e = estimate_percent(r->change);
	double least = c->threshold_pct / 10;
	char *advice = compare_advice(c);
	struct strlist grounds = {};

	/* Up to a tenth of the threshold, a change is as likely the probes' or the clock's. */
	if (r->verdict == VERDICT_UNCHANGED && !c->checked.bad && (e.low > least || e.high < -least))
		strlist_addf(&grounds, "NEW is certainly %s, but by less than the threshold.",
			     e.value > 0 ? "slower" : "faster");
	if (r->basis) {
		add_basis(&grounds, c);
		add_yardstick(&grounds, c);
	}
	if (r->caveat)
		strlist_add(&grounds, r->caveat);
	if (c->misbehaviour && r->caveat != c->misbehaviour)
		strlist_add(&grounds, c->misbehaviour);
	if (!c->same_boot && !isnan(r->change.se) && c->sides[BASE].boots + c->sides[NEW].boots == 2)
		strlist_add(&grounds, "One boot a side cannot show how much boots differ, so the interval allows for what they do on real machines.");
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
	const char *verdict = verdict_name(c->decision.verdict);
	struct estimate e = estimate_percent(c->decision.change);

	if (isnan(e.value))
		return xstrdup(verdict);
	if (isnan(e.low))
		return xasprintf("%s, %s", verdict, text_change(e.value).s);
	return xasprintf("%s, %s (%s to %s)", verdict, text_change(e.value).s, text_change(e.low).s,
			 text_change(e.high).s);
}

void compare_print_verdict(FILE *out, const struct comparison *c)
{
	struct strlist grounds = compare_grounds(c);
	char *verdict = compare_verdict_words(c);

	fprintf(out, "Verdict: %s\n", verdict);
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
}

static void print_split(FILE *out, const struct split *s)
{
	const struct stalls *stalls = split_stalls(s);
	bool tested = s->modelled && !isnan(s->residual_pct);

	fprintf(out, "\n  %-7s %8s %16s\n", "", "change", "95% interval");
	if (s->modelled) {
		print_estimate(out, "cost", s->cost, "time for the same calls");
		print_estimate(out, "volume", s->volume,
			       s->fixed_time ? "calls for the same work" : "calls made");
	}
	print_estimate(out, "total", s->total,
		       s->fixed_time ? "time for the same work" : "time of a run");
	if (s->fixed_time)
		print_estimate(out, "work", s->work, "done in a run");
	if (!isnan(s->bare.value))
		print_estimate(out, "bare", s->bare,
			       s->fixed_time ? "the total with no probes" : "time of a run with no probes");
	if (tested || stalls->nr[BASE] || stalls->nr[NEW])
		fputc('\n', out);
	if (tested)
		print_model(out, s);
	if (stalls->nr[BASE] || stalls->nr[NEW])
		text_wrap(out, "  ", "Stalled runs: %zu in BASE, %zu in NEW (p = %.2g)",
			  stalls->nr[BASE], stalls->nr[NEW], stalls->p);
}

static void print_score(FILE *out, const struct comparison *c, const struct metric_change *score)
{
	const struct decision *r = score->modelled ? &c->primary : &score->decision;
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
	const struct metric_changes *card = &c->metrics;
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

void compare_print_figures(FILE *out, const struct comparison *c)
{
	print_split(out, &c->split);
	print_scores(out, c);
}
