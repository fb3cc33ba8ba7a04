// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "render/compare_parts.h"
#include "render/diagnosis.h"
#include "render/sched.h"

#define MAX_COUNTS 10
#define MAX_CAUSES 10
#define MAX_MAILED_CAUSES 3
#define MAX_SCHED_CHANGES 8
#define MAX_MOVES 10
#define MAX_CALLERS 6
#define INDENT "      "
#define IN_JSON ", which --json lists"

static void add_counts(struct doc *doc, const struct counts *counts)
{
	struct table *t = doc_table(doc, (struct table){
		"Counts that changed", TITLE_IN_HEAD, "Calls in a mean run.",
		.line = "  {function:-34} {BASE:12} {NEW:12} {change:8}", .limit = MAX_COUNTS,
	});

	for (size_t i = 0; i < counts->nr_changes && table_row(t); i++) {
		const struct count_change *c = &counts->changes[i];
		struct estimate e = estimate_percent(c->change);

		table_name(t, "function", c->name);
		table_figure(t, "BASE", c->calls[BASE], text_count);
		table_figure(t, "NEW", c->calls[NEW], text_count);
		table_figure(t, "change", e.value, text_change);
		table_range(t, "95% interval", e.low, e.high, text_change);
	}
	doc_more(doc, counts->nr_changes, MAX_COUNTS, IN_JSON);
}

static const char *status_words(const struct cause *c)
{
	static const char *const confirmations[] = { "", ", confirmed", ", not confirmed" };

	/* A second look shows that it is slower, but only an event shows why. */
	if (c->kind == CAUSE_LAYOUT && c->confirmation != NOT_CONFIRMED)
		return c->displacement.event ? ", confirmed" : ", suspected";
	return confirmations[c->confirmation];
}

static void add_displacement(struct table *t, const struct displacement *d)
{
	table_remark(t, INDENT,
		     "moved by %+" PRId64 " bytes, with the same calls and instructions: see 'fncost layout'",
		     d->bytes);
	if (d->event)
		table_remark(t, INDENT, "%s: %s -> %s a call", d->event,
			     text_short(d->event_per_call[BASE]).s,
			     text_short(d->event_per_call[NEW]).s);
	else
		table_remark(t, INDENT,
			     "%s: record both with -e cycles,instructions -e " FRONT_END_EVENTS,
			     d->events_recorded ?
				     "none of the front-end events that were recorded rose" :
				     "no front-end event was recorded");
}

static void add_callers(struct table *t, const struct strlist *path)
{
	struct strlist callers = {};
	char *joined;

	for (size_t k = 1; k < path->nr && k <= MAX_CALLERS; k++)
		strlist_add(&callers, path->items[path->nr - 1 - k]);
	joined = strlist_join(&callers, " < ");
	table_name(t, "from", callers.nr ? callers.items[0] : NULL);
	if (callers.nr)
		table_remark(t, INDENT "from ", "%s", joined);
	free(joined);
	strlist_clear(&callers);
}

static void add_cause(struct table *t, size_t rank, const struct cause *c)
{
	table_number(t, "rank", (double)rank, "%zu", rank);
	table_name(t, "function", c->function);
	table_words(t, "kind", "%s%s", cause_kind_name(c->kind), c->victim ? " for others" : "");
	table_number(t, "share", c->share_pct, "%.0f%%", c->share_pct);
	table_words(t, "of the change in", "%s%s",
		    c->kind == CAUSE_WAITING ? "waiting" : "CPU time",
		    status_words(c));
	table_figure(t, "a run", c->change_ns.value, text_duration_change);
	table_figure(t, "+-", (c->change_ns.high - c->change_ns.low) / 2, text_duration);
	table_figure(t, "a call, BASE", c->ns_per_call[BASE], text_duration);
	table_figure(t, "a call, NEW", c->ns_per_call[NEW], text_duration);
	table_figure(t, "calls, BASE", c->calls[BASE], text_count);
	table_figure(t, "calls, NEW", c->calls[NEW], text_count);
	table_say(t, "  {rank:2}. ",
		  "{function}: {kind}, {share} of the change in {of the change in}");
	table_remark(t, INDENT, "%s a run (%s to %s), %s of it",
		     text_duration_change(c->change_ns.value).s, text_duration(c->change_ns.low).s,
		     text_duration(c->change_ns.high).s, text_percent(fabs(c->run_pct)).s);
	table_say(t, INDENT,
		  "{a call, BASE} -> {a call, NEW} a call, {calls, BASE} -> {calls, NEW} calls");
	if (c->kind == CAUSE_LAYOUT)
		add_displacement(t, &c->displacement);
	add_callers(t, &c->path);
}

static void add_moves(struct doc *doc, const struct blame *blame)
{
	struct table *t = doc_table(doc, (struct table){
		"Code that only moved", .limit = MAX_MOVES,
	});

	for (size_t i = 0; i < blame->nr_moves && table_row(t); i++) {
		const char *const *name = blame->moves[i].name;

		table_name(t, "function", name[BASE] ?: name[NEW]);
		if (name[BASE] && name[NEW])
			table_words(t, "fate", "was renamed %s", name[NEW]);
		else
			table_words(t, "fate", "is inlined in %s", name[BASE] ? "NEW" : "BASE");
		table_say(t, "  ", "{function} {fate}");
	}
	doc_more(doc, blame->nr_moves, MAX_MOVES, IN_JSON);
}

static void add_blame(struct doc *doc, const struct comparison *c)
{
	const struct causes *causes = &c->blame.causes;
	struct table *t;

	doc_gap(doc);
	if (c->blame.reason)
		doc_field(doc, "Causes: ", "none. %s", c->blame.reason);
	t = doc_table(doc, (struct table){
		"Causes", .caption = "+- gives the 95% interval.", .limit = MAX_CAUSES,
	});
	for (size_t i = 0; i < causes->nr && table_row(t); i++)
		add_cause(t, i + 1, &causes->items[i]);
	doc_more(doc, causes->nr, MAX_CAUSES, IN_JSON);
	doc_chart(doc, compare_draw_causes, c);
	add_moves(doc, &c->blame);
}

static void add_leads(struct doc *doc, const struct comparison *c)
{
	add_counts(doc, &c->split.counts);
	if (c->diagnosed)
		diagnosis_add_brief(doc, &c->diagnosis);
	sched_add_changes(doc, &c->sched, MAX_SCHED_CHANGES);
}

void compare_add_explanation(struct doc *doc, const struct comparison *c)
{
	add_blame(doc, c);
	compare_add_differences(doc, &c->differences, false);
	add_leads(doc, c);
}

static struct doc *report(const struct comparison *c, enum doc_format format, bool verbose)
{
	struct doc *doc = doc_create(c->checked.runs ? "check" : "compare", format);

	compare_add_verdict(doc, c, false);
	add_blame(doc, c);
	compare_add_differences(doc, &c->differences, verbose);
	doc_end_section(doc);
	compare_add_setup(doc, c, false);
	compare_add_figures(doc, c);
	add_leads(doc, c);
	doc_notes(doc, &c->notes);
	return doc;
}

void compare_print(FILE *out, const struct comparison *c, enum doc_format format, bool verbose)
{
	doc_print(out, report(c, format, verbose));
}

void compare_print_ktap(FILE *out, const struct comparison *c)
{
	const struct decision *r = &c->decision;
	struct doc *doc = report(c, DOC_TEXT, false);
	struct strlist lines = doc_text_lines(doc);

	fputs("KTAP version 1\n1..1\n", out);
	for (size_t i = 0; i < lines.nr; i++)
		fprintf(out, "#%s%s\n", *lines.items[i] ? " " : "", lines.items[i]);
	fprintf(out, "%s 1 no_regression", r->verdict == VERDICT_REGRESSION ? "not ok" : "ok");
	if (r->verdict == VERDICT_INCONCLUSIVE) {
		char *why = text_escape(r->caveat);

		fprintf(out, " # SKIP %s", why);
		free(why);
	}
	fputc('\n', out);
	strlist_clear(&lines);
	doc_destroy(doc);
}

static void add_mailed_cause(struct doc *doc, const struct cause *c)
{
	bool per_call = c->kind != CAUSE_CALLS && c->kind != CAUSE_NEW && c->kind != CAUSE_GONE;
	number_format format = per_call ? text_duration : text_count;
	const double *figures = per_call ? c->ns_per_call : c->calls;

	doc_paragraph(doc, "  ", "%s: %s -> %s %s%s, %.0f%% of the change", c->function,
		      format(figures[BASE]).s, format(figures[NEW]).s,
		      c->kind == CAUSE_WAITING ? "of waiting " : "", per_call ? "a call" : "calls",
		      c->share_pct);
}

void compare_print_mail(FILE *out, const struct comparison *c)
{
	const struct causes *causes = &c->blame.causes;
	struct doc *doc = doc_create("compare", DOC_TEXT);

	compare_add_verdict(doc, c, true);
	doc_gap(doc);
	compare_add_setup(doc, c, true);
	if (causes->nr)
		doc_heading(doc, "Causes");
	for (size_t i = 0; i < causes->nr && i < MAX_MAILED_CAUSES; i++)
		add_mailed_cause(doc, &causes->items[i]);
	doc_gap(doc);
	doc_paragraph(doc, "",
		      "Measured with fncost; positive is slower, and intervals are 95%%.%s",
		      boots_count_instructions(c->sides[NEW].rec) ?
		      " Time is a count of instructions, blind to caches and contention." : "");
	doc_print(out, doc);
}
