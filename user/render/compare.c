// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "render/commits.h"
#include "render/compare_parts.h"
#include "render/diagnosis.h"
#include "render/sched.h"

#define MAX_COUNTS 10
#define MAX_MAILED_CAUSES 3
#define MAX_SCHED_CHANGES 8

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

static void add_leads(struct doc *doc, const struct comparison *c)
{
	add_counts(doc, &c->split.counts);
	if (c->diagnosed)
		diagnosis_add_brief(doc, &c->diagnosis);
	sched_add_changes(doc, &c->sched, MAX_SCHED_CHANGES);
}

void compare_add_explanation(struct doc *doc, const struct comparison *c)
{
	compare_add_blame(doc, c);
	compare_add_differences(doc, &c->differences, false);
	add_leads(doc, c);
}

void compare_add_report(struct doc *doc, const struct comparison *c, bool verbose)
{
	commits_add_bisected(doc, c);
	compare_add_verdict(doc, c, false);
	compare_add_blame(doc, c);
	compare_add_differences(doc, &c->differences, verbose);
	doc_end_section(doc);
	compare_add_setup(doc, c, false);
	compare_add_figures(doc, c);
	add_leads(doc, c);
	doc_notes(doc, &c->notes);
}

static struct doc *report(const struct comparison *c, enum doc_format format, bool verbose)
{
	struct doc *doc = doc_create(c->lab ? c->lab->bisected ? "bisect" : "ab" :
				     c->checked.runs ? "check" : "compare", format);

	compare_add_report(doc, c, verbose);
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

void compare_add_mail_ending(struct doc *doc, const struct comparison *c)
{
	doc_gap(doc);
	doc_paragraph(doc, "",
		      "Measured with fncost; positive is slower, and intervals are 95%%.%s",
		      boots_count_instructions(c->sides[NEW].rec) ?
		      " Time is a count of instructions, blind to caches and contention." : "");
	commits_add_trailers(doc, c);
}

void compare_print_mail(FILE *out, const struct comparison *c)
{
	const struct causes *causes = &c->blame.causes;
	struct doc *doc = doc_create("compare", DOC_TEXT);

	commits_add_bisected(doc, c);
	compare_add_verdict(doc, c, true);
	doc_gap(doc);
	compare_add_setup(doc, c, true);
	if (causes->nr)
		doc_heading(doc, "Causes");
	for (size_t i = 0; i < causes->nr && i < MAX_MAILED_CAUSES; i++)
		compare_add_mailed_cause(doc, &causes->items[i]);
	compare_add_mail_ending(doc, c);
	doc_print(out, doc);
}
