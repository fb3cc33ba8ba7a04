// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "render/commits.h"
#include "render/compare_parts.h"
#include "render/suite.h"

#define MAX_CAUSES 3

/* The first workload with the worst verdict. */
static const struct comparison *find_worst(const struct suite_result *suite)
{
	const struct comparison *worst = suite->comparisons;

	for (const struct comparison *c = worst; c < suite->comparisons + suite->names.nr; c++)
		if (verdict_severity(c->decision.verdict) > verdict_severity(worst->decision.verdict))
			worst = c;
	return worst;
}

enum verdict suite_verdict(const struct suite_result *suite)
{
	return find_worst(suite)->decision.verdict;
}

static void add_verdict(struct doc *doc, const struct suite_result *suite)
{
	const struct comparison *worst = find_worst(suite);
	enum verdict verdict = worst->decision.verdict;
	size_t nr = suite->names.nr, alike = 0;

	for (size_t i = 0; i < nr; i++)
		alike += suite->comparisons[i].decision.verdict == verdict;
	doc_finding(doc, verdict_tone(verdict), "%s in %zu of %zu workload%s", verdict_name(verdict),
		    alike, nr, text_plural(nr));
	doc_field(doc, "Verdict: ", "%s", doc->finding)->show = SHOW_IN_TEXT;
	doc_paragraph(doc, "  ",
		      "Against a threshold of %g%%, and corrected for %zu comparison%s. Each interval is of one workload alone.",
		      worst->threshold_pct, nr, text_plural(nr));
}

static void add_table(struct doc *doc, const struct suite_result *suite, bool brief)
{
	int width = (int)strlen("workload");
	struct table *t;
	char *line;

	for (size_t i = 0; i < suite->names.nr; i++)
		if ((int)strlen(suite->names.items[i]) > width)
			width = (int)strlen(suite->names.items[i]);
	line = xasprintf("  {workload:-%d} {verdict:-12} {change:7} {95%% interval:18}%s", width,
			 brief ? "" : "  {first cause:-60}");
	doc_gap(doc);
	t = doc_table(doc, (struct table){ "Workloads", TITLE_ON_PAGE, .line = line });
	for (size_t i = 0; i < suite->names.nr && table_row(t); i++) {
		table_name(t, "workload", suite->names.items[i]);
		compare_add_cells(t, &suite->comparisons[i]);
	}
	free(line);
}

/* What the table has no room for: why it is slower, or why there is no answer. */
static void add_detail(struct doc *doc, const char *name, const struct comparison *c, bool brief)
{
	const struct causes *causes = &c->blame.causes;
	char *command = shell_line(&c->sides[BASE].rec->recipe.command);
	char *advice = brief ? NULL : compare_advice(c);

	doc_heading(doc, "%s, %s%s%s", name, verdict_name(c->decision.verdict),
		    c->decision.metric ? " in " : "", c->decision.metric ?: "");
	if (*command)
		doc_field(doc, "  $ ", "%s", command);
	compare_add_caveats(doc, c);
	if (advice && c->to_add.infeasible)
		doc_paragraph(doc, "  ", "%s", advice);
	if (verdict_is_change(c->decision.verdict) && !causes->nr && c->blame.reason)
		doc_paragraph(doc, "  ", "No cause was found. %s", c->blame.reason);
	for (size_t i = 0; i < causes->nr && i < (brief ? 1 : MAX_CAUSES); i++) {
		const struct cause *cause = &causes->items[i];
		char *commit = cause->commits.nr ? commit_cite(*cause->commits.items) : NULL;

		compare_add_mailed_cause(doc, cause);
		if (cause->nr_lines)
			doc_paragraph(doc, "    ", "at %s:%d", cause->lines->source.file,
				      cause->lines->source.line);
		if (commit)
			doc_paragraph(doc, "    ", "touched by %s", commit);
		free(commit);
	}
	free(advice);
	free(command);
}

static void add_summary(struct doc *doc, const struct suite_result *suite, bool brief)
{
	add_verdict(doc, suite);
	add_table(doc, suite, brief);
	for (size_t i = 0; i < suite->names.nr; i++)
		if (suite->comparisons[i].decision.verdict != VERDICT_UNCHANGED)
			add_detail(doc, suite->names.items[i], &suite->comparisons[i], brief);
	doc_end_section(doc);
	compare_add_machine(doc, suite->comparisons);
}

static bool all_have_note(const struct suite_result *suite, const char *note)
{
	for (size_t i = 0; i < suite->names.nr; i++)
		if (strlist_find(&suite->comparisons[i].notes, note) < 0)
			return false;
	return true;
}

static void add_notes(struct doc *doc, const struct suite_result *suite)
{
	struct strlist notes = {};

	for (size_t i = 0; i < suite->names.nr; i++) {
		const struct strlist *own = &suite->comparisons[i].notes;

		for (size_t k = 0; k < own->nr; k++)
			if (!all_have_note(suite, own->items[k]))
				strlist_addf(&notes, "%s: %s", suite->names.items[i], own->items[k]);
			else if (!i)
				strlist_add(&notes, own->items[k]);
	}
	doc_notes(doc, &notes);
	strlist_clear(&notes);
}

void suite_print(FILE *out, const struct suite_result *suite, enum doc_format format, bool verbose)
{
	struct doc *doc = doc_create("ab", format);

	add_summary(doc, suite, false);
	commits_add_totals(doc, suite->lab);
	compare_add_differences(doc, &suite->comparisons->differences, verbose);
	add_notes(doc, suite);
	for (size_t i = 0; i < suite->names.nr; i++) {
		struct doc *whole = doc_fold(doc, verbose, "The report of %s", suite->names.items[i]);

		doc_heading(whole, "The report of %s", suite->names.items[i]);
		compare_add_report(whole, &suite->comparisons[i], verbose);
	}
	doc_print(out, doc);
}

void suite_print_mail(FILE *out, const struct suite_result *suite)
{
	struct doc *doc = doc_create("ab", DOC_TEXT);

	add_summary(doc, suite, true);
	compare_add_mail_ending(doc, find_worst(suite));
	doc_print(out, doc);
}
