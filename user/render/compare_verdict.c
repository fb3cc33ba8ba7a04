// SPDX-License-Identifier: GPL-2.0
/* The parts of compare's reports that give the verdict and its evidence. */
#include <math.h>
#include <stdlib.h>

#include "render/compare_parts.h"
#include "render/doc/api.h"
#include "util/api.h"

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
	how = c->to_add.runs[side] ? xasprintf("%s -r %zu", line, c->to_add.runs[side]) :
		xstrdup(line);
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
	strlist_addf(&parts, "It needs about %zu more %s%s of %s", more[first],
		     boots ? "boot" : "run",
		     text_plural(more[first]), side_label(first));
	if (more[BASE] && more[NEW])
		strlist_addf(&parts, " and %zu of NEW", more[NEW]);
	strlist_add(&parts, ".");
	for (enum side side = first; side < NR_SIDES && more[side]; side++) {
		char *how = how_to_add(c, side);

		if (how)
			strlist_addf(&parts, " %s %s: '%s'.", boots ? "In each new boot of" : "For",
				     side_label(side), how);
		table = table || !how;
		free(how);
	}
	if (table && boots)
		strlist_add(&parts, " Join a side's files with 'fncost merge --boot-per-file', or give a CSV a boot column. If both sides ran in one boot, say so with --same-boot.");
	advice = strlist_join(&parts, "");
	strlist_clear(&parts);
	return advice;
}

static void add_response(struct doc *doc, const struct comparison *c)
{
	const struct response *y = &c->response;

	if (y->name)
		doc_paragraph(doc, "  ",
			      "Times are from the benchmark's score, %s (%s%s%s is better)%s.",
			      y->name, y->traits.unit, *y->traits.unit ? ", " : "",
			      y->traits.better == BETTER_HIGHER ? "higher" : "lower",
			      c->split.fixed_time ? ", and are for equal work" : "");
	else if (c->split.fixed_time)
		doc_paragraph(doc, "  ",
			      "The runs last a set time, so each was scaled to equal work.");
}

static void add_basis(struct doc *doc, const struct comparison *c)
{
	const struct decision *r = &c->decision;
	bool by_bare = r->judged == JUDGED_TOTAL && !r->by_stalls && c->split.bare_counts;
	const char *bare = c->split.bare_differs ? " of the bare runs" : " with the bare runs";
	char *what = r->metric ? xstrdup(r->metric) :
				 xasprintf("the %s%s", judged_name(r->judged), by_bare ? bare : "");

	if (c->checked.bad)
		doc_paragraph(doc, "  ",
			      "Nearer %s. Judged on %s, in which BAD (%s) is %s from BASE.",
			      r->change.value > c->checked.gap.value / 2 ? "BAD" : "BASE", what,
			      c->checked.bad->path,
			      text_change(estimate_percent(c->checked.gap).value).s);
	else
		doc_paragraph(doc, "  ", "Judged on %s, against a threshold of %g%%: %s.", what,
			      c->threshold_pct, r->basis);
	free(what);
}

static void add_no_score(struct doc *doc, const struct comparison *c)
{
	char *metric = shell_word(c->no_score.metric);

	if (c->decision.caveat != c->no_score.why)
		doc_paragraph(doc, "  ", "%s", c->no_score.why);
	doc_literal(doc, "  %s: --metric %s", c->no_score.matches ? "This matches" : "For example",
		    metric);
	free(metric);
}

void compare_add_caveats(struct doc *doc, const struct comparison *c)
{
	if (c->decision.caveat)
		doc_paragraph(doc, "  ", "%s", c->decision.caveat);
	if (c->no_score.why)
		add_no_score(doc, c);
	if (c->misbehaviour && c->decision.caveat != c->misbehaviour)
		doc_paragraph(doc, "  ", "%s", c->misbehaviour);
}

static void add_grounds(struct doc *doc, const struct comparison *c)
{
	const struct decision *r = &c->decision;
	char *advice = compare_advice(c);

	if (r->basis) {
		add_basis(doc, c);
		add_response(doc, c);
	}
	compare_add_caveats(doc, c);
	if (!c->same_boot && !isnan(r->change.se) &&
	    c->sides[BASE].boots + c->sides[NEW].boots == 2)
		doc_paragraph(doc, "  ", "One boot a side cannot show how much boots differ, so the interval allows for what they do on real machines.");
	if (advice)
		doc_paragraph(doc, "  ", "%s", advice);
	if (c->checked.runs < c->checked.most_runs)
		doc_paragraph(doc, "  ", "Stopped after %zu of %zu runs.", c->checked.runs,
			      c->checked.most_runs);
	free(advice);
}

void compare_add_verdict(struct doc *doc, const struct comparison *c, bool brief)
{
	const struct decision *r = &c->decision;
	const char *verdict = verdict_name(r->verdict), *metric = brief ? r->metric : NULL;
	struct estimate e = estimate_percent(r->change);
	enum tone tone = verdict_tone(r->verdict);
	double least = c->threshold_pct / 10;

	if (isnan(e.value))
		doc_finding(doc, tone, "%s", verdict);
	else if (isnan(e.low))
		doc_finding(doc, tone, "%s, %s", verdict, text_change(e.value).s);
	else
		doc_finding(doc, tone, "%s, %s (%s to %s)", verdict, text_change(e.value).s,
			    text_change(e.low).s, text_change(e.high).s);
	doc_field(doc, "Verdict: ", "%s%s%s", doc->finding, metric ? " in " : "",
		  metric ?: "")->show = SHOW_IN_TEXT;
	/* Up to a tenth of the threshold, a change is as likely the probes' or the clock's. */
	if (r->verdict == VERDICT_UNCHANGED && !c->checked.bad &&
	    (e.low > least || e.high < -least))
		doc_paragraph(doc, "  ", "NEW is certainly %s, but by less than the threshold.",
			      e.value > 0 ? "slower" : "faster");
	if (brief)
		compare_add_caveats(doc, c);
	else
		add_grounds(doc, c);
}

void compare_add_cells(struct table *t, const struct comparison *c)
{
	struct estimate change = c ? estimate_percent(c->decision.change) : estimate_point(NAN);
	const struct cause *cause = c && c->blame.causes.nr ? c->blame.causes.items : NULL;

	table_words(t, "verdict", "%s", c ? verdict_name(c->decision.verdict) : "not measured");
	table_figure(t, "change", change.value, text_change);
	table_range(t, "95% interval", change.low, change.high, text_change);
	table_name(t, "first cause", cause ? cause->function : NULL);
}

/* One of the changes that are estimated. */
struct part {
	const char *name;
	const char *meaning;
	struct estimate pct;
};

#define MAX_PARTS 5

static size_t list_parts(const struct split *s, struct part parts[MAX_PARTS])
{
	const struct {
		const char *name, *meaning[2];	/* the second is for runs of a set time */
		struct estimate log_ratio;
		bool applies;
	} all[MAX_PARTS] = {
		{ "cost", { "time for the same calls", "time for the same calls" }, s->cost,
		  s->modelled },
		{ "volume", { "calls made", "calls for the same work" }, s->volume, s->modelled },
		{ "total", { "time of a run", "time for the same work" }, s->total, true },
		{ "work", { NULL, "done in a run" }, s->work, s->fixed_time },
		{ "bare", { "time of a run with no probes", "the total with no probes" }, s->bare,
		  !isnan(s->bare.value) },
	};
	size_t nr = 0;

	for (size_t i = 0; i < MAX_PARTS; i++)
		if (all[i].applies)
			parts[nr++] = (struct part){ all[i].name, all[i].meaning[s->fixed_time],
						     estimate_percent(all[i].log_ratio) };
	return nr;
}

static void draw_parts(FILE *out, const void *comparison)
{
	const struct comparison *c = comparison;
	struct part parts[MAX_PARTS];
	struct strlist rows = {};
	struct plot plot = {
		.title = "Cost, volume and total",
		.caption = "The change from BASE to NEW, with its 95% interval.",
		.x.unit = AXIS_CHANGE, .y.names = &rows, .wide = true,
	};

	plot_box(&plot, INK_GUIDE, -c->threshold_pct, -INFINITY, c->threshold_pct, INFINITY,
		 "within %g%%", c->threshold_pct);
	plot_line(&plot, INK_GUIDE, 0, -INFINITY, 0, INFINITY);
	for (size_t i = 0, nr = list_parts(&c->split, parts); i < nr; i++) {
		struct estimate e = parts[i].pct;
		double y = (double)strlist_addf(&rows, "%s: %s", parts[i].name, parts[i].meaning);

		plot_line(&plot, INK_STRONG, e.low, y, e.high, y);
		plot_point(&plot, INK_STRONG, e.value, y, "%s: %s", parts[i].name,
			   text_change(e.value).s);
		plot_label(&plot, INFINITY, y, "%s (%s to %s)", text_change(e.value).s,
			   text_change(e.low).s, text_change(e.high).s);
	}
	plot_key(&plot, INK_GUIDE, SHAPE_BOX, "within the threshold");
	plot_print(out, &plot);
	strlist_clear(&rows);
}

/* The chart stands for the lines of text. */
static void add_parts(struct doc *doc, const struct comparison *c)
{
	struct part parts[MAX_PARTS];

	doc_chart(doc, draw_parts, c);
	doc_gap(doc);
	doc_literal(doc, "  %-7s %8s %16s", "", "change", "95% interval")->show = SHOW_IN_TEXT;
	for (size_t i = 0, nr = list_parts(&c->split, parts); i < nr; i++)
		doc_literal(doc, "  %-7s %8s %8s to %-8s %s", parts[i].name,
			    text_change(parts[i].pct.value).s, text_change(parts[i].pct.low).s,
			    text_change(parts[i].pct.high).s,
			    parts[i].meaning)->show = SHOW_IN_TEXT;
}

static void add_model(struct doc *doc, const struct split *s)
{
	const char *kind = s->kind == KIND_FOREST ? " in a forest" : "";

	doc_gap(doc);
	if (s->quality == QUALITY_STEADY)
		doc_paragraph(doc, "  ", "Model: %zu function%s%s; times hardly vary; residuals %s",
			      s->nr_functions, text_plural(s->nr_functions), kind,
			      text_percent(s->residual_pct).s);
	else
		doc_paragraph(doc, "  ", "Model: %zu function%s%s, held-out R2 %.3f, residuals %s",
			      s->nr_functions, text_plural(s->nr_functions), kind, s->r2,
			      text_percent(s->residual_pct).s);
}

static void add_metrics(struct doc *doc, const struct comparison *c)
{
	bool bare = true;
	struct table *t;

	for (size_t i = 0; i < c->metrics.nr; i++)
		bare = bare && c->metrics.items[i].bare;
	t = doc_table(doc, (struct table){
		bare ? "Metrics, bare" : "Metrics", TITLE_IN_HEAD,
		"Medians of what the benchmark reported.",
		.line = "  {metric:-18} {BASE:6} {NEW:6} {change:6} {95% interval:16} {verdict}",
	});
	for (size_t i = 0; i < c->metrics.nr && table_row(t); i++) {
		const struct metric_change *m = &c->metrics.items[i];
		const struct decision *r = m->modelled ? &c->primary : &m->decision;
		struct estimate e = estimate_percent(m->change);

		table_words(t, "metric", "%s%s%s", m->name, *m->traits.unit ? ", " : "",
			    m->traits.unit);
		table_figure(t, "BASE", m->median[BASE], text_short);
		table_figure(t, "NEW", m->median[NEW], text_short);
		table_figure(t, "change", e.value, text_change);
		table_range(t, "95% interval", e.low, e.high, text_change);
		table_words(t, "verdict", "%s",
			    r->judged == JUDGED_NOTHING ? TEXT_MISSING : verdict_name(r->verdict));
	}
}

void compare_add_figures(struct doc *doc, const struct comparison *c)
{
	const struct split *s = &c->split;
	const struct stalls *stalls = split_stalls(s);
	bool tested = s->modelled && !isnan(s->residual_pct);

	if (!c->metrics.alone) {
		add_parts(doc, c);
		doc_chart(doc, compare_draw_runs, c);
	}
	if (tested)
		add_model(doc, s);
	if (stalls->nr[BASE] || stalls->nr[NEW]) {
		if (!tested)
			doc_gap(doc);
		doc_paragraph(doc, "  ", "Stalled runs: %zu in BASE, %zu in NEW (p = %.2g)",
			      stalls->nr[BASE], stalls->nr[NEW], stalls->p);
	}
	add_metrics(doc, c);
}
