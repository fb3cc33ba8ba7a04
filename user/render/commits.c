// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/api.h"
#include "render/commits.h"
#include "render/compare_parts.h"

const char *commit_subject(const char *commit)
{
	return commit + strcspn(commit, " ") + !!strchr(commit, ' ');
}

char *commit_cite(const char *commit)
{
	return xasprintf("%.12s (\"%s\")", commit, commit_subject(commit));
}

static void add_citation(struct doc *doc, const char *before, const char *commit)
{
	char *cited = commit_cite(commit);

	doc_literal(doc, "%s%s", before, cited);
	free(cited);
}

void commits_add_bisected(struct doc *doc, const struct comparison *c)
{
	static const char *const reverts[] = {
		[REVERT_MENDS] = "Reverting it on the bad end mends the slowdown.",
		[REVERT_DOES_NOT_MEND] = "Reverting it on the bad end does not mend the slowdown.",
		[REVERT_UNTESTED] = "The bad end could not be measured with it reverted.",
	};
	const struct bisected *b = c->lab ? c->lab->bisected : NULL;

	if (!b)
		return;
	if (b->commit)
		add_citation(doc, "First slower commit: ", b->commit);
	else
		doc_paragraph(doc, "", "No commit is named. %s", b->why_not);
	for (size_t i = 0; i < b->candidates.nr; i++)
		add_citation(doc, "  ", b->candidates.items[i]);
	doc_more(doc, b->nr_candidates, b->candidates.nr, "");
	if (b->revert)
		doc_paragraph(doc, "", "%s", reverts[b->revert]);
	doc_gap(doc);
}

static const char *commit_of(const struct comparison *c, enum side side)
{
	return facts_get(&c->sides[side].rec->boots->facts, FACT_COMMIT);
}

void commits_add_trailers(struct doc *doc, const struct comparison *c)
{
	const struct lab_result *lab = c->lab;
	bool slower = c->decision.verdict == VERDICT_REGRESSION ||
		      (lab && lab->bisected && lab->culprit);

	if (!lab)
		return;
	doc_paragraph(doc, "", "To repeat it:");
	doc_literal(doc, "  %s", lab->command_line);
	doc_gap(doc);
	if (slower && lab->culprit) {
		add_citation(doc, "Fixes: ", lab->culprit);
		doc_gap(doc);
		doc_literal(doc, "#regzbot introduced: %.12s", lab->culprit);
	} else if (slower && lab->is_range) {
		doc_literal(doc, "#regzbot introduced: %.12s..%.12s", commit_of(c, BASE),
			    commit_of(c, NEW));
	}
}

void commits_add_totals(struct doc *doc, const struct lab_result *totals)
{
	doc_gap(doc);
	doc_paragraph(doc, "", "That took %zu build%s and %zu boot%s.", totals->builds,
		      text_plural(totals->builds), totals->boots, text_plural(totals->boots));
}

static void add_patch(struct table *t, const struct patch_result *r)
{
	char *hash = xasprintf("%.12s", r->commit);

	table_name(t, "commit", hash);
	if (r->workload)
		table_name(t, "workload", r->workload);
	compare_add_cells(t, r->comparison);
	table_name(t, "subject", commit_subject(r->commit));
	free(hash);
}

void patches_print(FILE *out, const struct patch_result *results, size_t nr,
		   const struct lab_result *totals, enum doc_format format)
{
	struct doc *doc = doc_create("ab", format);
	struct strlist notes = {};
	size_t regressions = 0, commits = 0;
	bool instructions = false;
	struct table *t = doc_table(doc, (struct table){
		"Each commit against its parent",
		.line = nr && results->workload ?
			"{commit:-12} {workload:-16} {verdict:-12} {change:7} {95% interval:18}  {first cause:-60}" :
			"{commit:-12} {verdict:-12} {change:7} {95% interval:18}  {subject}[: {first cause}]",
	});

	for (const struct patch_result *r = results; r < results + nr && table_row(t); r++) {
		bool first = r == results || strcmp(r->commit, r[-1].commit) != 0;

		add_patch(t, r);
		commits += first;
		if (r->failure && first)
			strlist_addf(&notes, "%.12s: %s", r->commit, r->failure);
		regressions += r->comparison &&
			r->comparison->decision.verdict == VERDICT_REGRESSION;
		instructions |= r->comparison &&
			boots_count_instructions(r->comparison->sides[NEW].rec);
	}
	doc_finding(doc, regressions ? TONE_BAD : TONE_PLAIN, "%zu regression%s in %zu commit%s",
		    regressions, text_plural(regressions), commits, text_plural(commits));
	commits_add_totals(doc, totals);
	if (instructions)
		strlist_add(&notes,
			    "Time is a count of instructions, blind to caches and contention.");
	doc_notes(doc, &notes);
	doc_print(out, doc);
	strlist_clear(&notes);
}
