// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare_setup.h"
#include "render/compare_verdict.h"
#include "render/diagnosis.h"
#include "render/doc/text.h"
#include "render/layout.h"
#include "render/sched.h"

#define MAX_COUNTS 10
#define MAX_CAUSES 10
#define MAX_SCHED_CHANGES 8
#define MAX_MOVES 10
#define MAX_CALLERS 6
#define NAME_WIDTH 34

static void print_more(FILE *out, size_t nr, size_t shown)
{
	if (nr > shown)
		fprintf(out, "  and %zu more, which --json lists\n", nr - shown);
}

static void print_counts(FILE *out, const struct split *s)
{
	if (!s->counts.nr_changes)
		return;
	fprintf(out, "\n%-*s %12s %12s %8s\n", NAME_WIDTH + 2, "Counts that changed:", "BASE", "NEW",
		"change");
	for (size_t i = 0; i < s->counts.nr_changes && i < MAX_COUNTS; i++) {
		const struct count_change *c = &s->counts.changes[i];

		text_print_name(out, "  ", c->name, NAME_WIDTH);
		fprintf(out, " %12s %12s %8s\n", text_count(c->calls[BASE]).s,
			text_count(c->calls[NEW]).s,
			text_change(estimate_percent(c->change).value).s);
	}
	print_more(out, s->counts.nr_changes, MAX_COUNTS);
}

static void print_path(FILE *out, const struct strlist *path)
{
	struct strlist callers = {};
	char *joined;

	for (size_t k = 1; k < path->nr && k <= MAX_CALLERS; k++)
		strlist_add(&callers, path->items[path->nr - 1 - k]);
	joined = strlist_join(&callers, " < ");
	if (callers.nr)
		text_wrap(out, "      from ", "%s", joined);
	free(joined);
	strlist_clear(&callers);
}

const char *cause_status_words(const struct cause *c)
{
	static const char *const confirmations[] = { "", ", confirmed", ", not confirmed" };
	static const char *const of_layout[] = { ", suspected", ", confirmed" };

	/* A second look shows that it is slower, but only an event shows why. */
	if (c->kind == CAUSE_LAYOUT && c->confirmation != NOT_CONFIRMED)
		return of_layout[!!c->displacement.event];
	return confirmations[c->confirmation];
}

static void print_cause(FILE *out, size_t rank, const struct cause *c)
{
	char prefix[32];

	snprintf(prefix, sizeof(prefix), "  %2zu. ", rank);
	text_wrap(out, prefix, "%s: %s%s, %.0f%% of the change in %s%s", c->function,
		  cause_kind_name(c->kind), c->victim ? " for others" : "", c->share_pct,
		  c->kind == CAUSE_WAITING ? "waiting" : "CPU time", cause_status_words(c));
	text_wrap(out, "      ", "%s%s a run (%s to %s), %s of it",
		  c->change_ns.value > 0 ? "+" : "", text_duration(c->change_ns.value).s,
		  text_duration(c->change_ns.low).s, text_duration(c->change_ns.high).s,
		  text_percent(fabs(c->run_pct)).s);
	text_wrap(out, "      ", "%s -> %s a call, %s -> %s calls",
		  text_duration(c->ns_per_call[BASE]).s, text_duration(c->ns_per_call[NEW]).s,
		  text_count(c->calls[BASE]).s, text_count(c->calls[NEW]).s);
	if (c->kind == CAUSE_LAYOUT)
		displacement_print_text(out, "      ", &c->displacement);
	print_path(out, &c->path);
}

static void print_blame(FILE *out, const struct blame *blame)
{
	fputc('\n', out);
	if (blame->reason)
		text_wrap(out, "Causes: ", "none. %s", blame->reason);
	else
		fputs("Causes:\n", out);
	for (size_t i = 0; i < blame->causes.nr && i < MAX_CAUSES; i++)
		print_cause(out, i + 1, &blame->causes.items[i]);
	print_more(out, blame->causes.nr, MAX_CAUSES);

	if (blame->nr_moves)
		fputs("\nCode that only moved:\n", out);
	for (size_t i = 0; i < blame->nr_moves && i < MAX_MOVES; i++) {
		const char *const *name = blame->moves[i].name;

		if (name[BASE] && name[NEW])
			text_wrap(out, "  ", "%s was renamed %s", name[BASE], name[NEW]);
		else
			text_wrap(out, "  ", "%s is inlined in %s", name[BASE] ?: name[NEW],
				  name[BASE] ? "NEW" : "BASE");
	}
	print_more(out, blame->nr_moves, MAX_MOVES);
}

static void print_leads(FILE *out, const struct comparison *c)
{
	print_counts(out, &c->split);
	if (c->diagnosed)
		diagnosis_print_brief(out, &c->diagnosis);
	sched_changes_print_text(out, &c->sched, MAX_SCHED_CHANGES);
}

void compare_print_explanation(FILE *out, const struct comparison *c)
{
	print_blame(out, &c->blame);
	compare_print_differences(out, &c->differences, false);
	print_leads(out, c);
}

void compare_print_text(FILE *out, const struct comparison *c, bool verbose)
{
	compare_print_verdict(out, c);
	print_blame(out, &c->blame);
	compare_print_differences(out, &c->differences, verbose);
	fputc('\n', out);
	compare_print_sides(out, c);
	compare_print_figures(out, c);
	print_leads(out, c);
	if (c->notes.nr)
		fputs("\nNotes:\n", out);
	for (size_t i = 0; i < c->notes.nr; i++)
		text_wrap(out, "  - ", "%s", c->notes.items[i]);
}
