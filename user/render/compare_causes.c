// SPDX-License-Identifier: GPL-2.0
/* The parts of compare's reports that say where the time went. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/commits.h"
#include "render/compare_parts.h"

#define MAX_CAUSES 10
#define MAX_CONTRARY 5
#define MAX_ENTRIES 10
#define MAX_MOVES 10
#define MAX_CALLERS 6
#define MAX_CALLEES 3
#define MAX_COMMITS 3
#define INDENT "      "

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

/* "a, b and 2 more", for free(). */
static char *list_callees(const struct strlist *names)
{
	struct strlist shown = { names->items, names->nr < MAX_CALLEES ? names->nr : MAX_CALLEES };
	char *list = strlist_join(&shown, ", "), *text;

	if (shown.nr == names->nr)
		return list;
	text = xasprintf("%s and %zu more", list, names->nr - shown.nr);
	free(list);
	return text;
}

/* What it calls more or less than it did, for free(); NULL if nothing. */
static char *describe_calls(const struct cause *c)
{
	char *more = list_callees(&c->callees[NEW]), *fewer = list_callees(&c->callees[BASE]);
	char *text = NULL;

	if (*more || *fewer)
		text = xasprintf("%s%s%s%s%s", *more ? "now calls " : "", more,
				 *more && *fewer ? "; " : "", *fewer ? "saves calls of " : "", fewer);
	free(fewer);
	free(more);
	return text;
}

static void add_lines(struct table *t, const struct cause *c)
{
	char *first = c->nr_lines ? xasprintf("%s:%d", c->lines->source.file, c->lines->source.line) :
				    NULL;

	table_name(t, "line", first);
	free(first);
	for (const struct cause_line *l = c->lines; l < c->lines + c->nr_lines; l++) {
		const struct source_line *s = &l->source;

		if (s->call_file)
			table_remark(t, INDENT, "%.0f%% at %s:%d, in %s() at %s:%d", l->share_pct,
				     s->call_file, s->call_line, s->function, s->file, s->line);
		else
			table_remark(t, INDENT, "%.0f%% at %s:%d", l->share_pct, s->file, s->line);
	}
}

static void add_commits(struct table *t, const struct strlist *commits)
{
	char *first = commits->nr ? commit_cite(commits->items[0]) : NULL;

	table_name(t, "changed by", first);
	free(first);
	for (size_t i = 0; i < commits->nr && i < MAX_COMMITS; i++) {
		char *cited = commit_cite(commits->items[i]);

		table_remark(t, INDENT, "changed by %s", cited);
		free(cited);
	}
	if (commits->nr > MAX_COMMITS)
		table_remark(t, INDENT, "and by %zu more" IN_JSON, commits->nr - MAX_COMMITS);
}

static void add_cause(struct table *t, size_t rank, const struct cause *c)
{
	char *calls = describe_calls(c);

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
	table_name(t, "its calls", calls);
	if (calls)
		table_remark(t, INDENT, "%s", calls);
	free(calls);
	table_remark(t, INDENT, "%s a run (%s to %s), %s of it",
		     text_duration_change(c->change_ns.value).s, text_duration(c->change_ns.low).s,
		     text_duration(c->change_ns.high).s, text_percent(fabs(c->run_pct)).s);
	if (!isnan(c->calls[BASE]))
		table_say(t, INDENT,
			  "{a call, BASE} -> {a call, NEW} a call, {calls, BASE} -> {calls, NEW} calls");
	if (c->guessed)
		table_remark(t, INDENT, "taken for BASE's %s, which is a guess", c->base_function);
	add_lines(t, c);
	add_commits(t, &c->commits);
	if (c->kind == CAUSE_LAYOUT)
		add_displacement(t, &c->displacement);
	add_callers(t, &c->path);
}

static void add_causes(struct doc *doc, const struct causes *causes, size_t first, size_t end,
		       const char *title, size_t limit)
{
	struct table *t = doc_table(doc, (struct table){
		title, .caption = "+- gives the 95% interval.", .limit = limit,
	});

	for (size_t i = first; i < end && table_row(t); i++)
		add_cause(t, i + 1, &causes->items[i]);
	doc_more(doc, end - first, limit, IN_JSON);
}

static void add_entries(struct doc *doc, const struct kernel_entries *entries)
{
	struct table *t = doc_table(doc, (struct table){
		"By way into the kernel", TITLE_IN_HEAD, "CPU time in a mean run, with all callees.",
		.line = "  {entry:-34} {BASE:12} {NEW:12} {change:12}", .limit = MAX_ENTRIES,
	});

	for (size_t i = 0; i < entries->nr && table_row(t); i++) {
		const struct kernel_entry *e = &entries->items[i];

		table_name(t, "entry", e->name);
		table_figure(t, "BASE", e->ns[BASE], text_duration);
		table_figure(t, "NEW", e->ns[NEW], text_duration);
		table_figure(t, "change", e->change_ns.value, text_duration_change);
	}
	doc_more(doc, entries->nr, MAX_ENTRIES, IN_JSON);
}

static void add_part(struct table *t, const char *name, struct estimate ns)
{
	table_row(t);
	table_words(t, "part", "%s", name);
	table_figure(t, "change", ns.value, text_duration_change);
	table_figure(t, "+-", (ns.high - ns.low) / 2, text_duration);
}

static void add_parts(struct doc *doc, const struct cpu_parts *parts)
{
	struct table *t = doc_table(doc, (struct table){
		"CPU time of a run", TITLE_IN_HEAD, "The parts add up to the whole.",
		.line = "  {part:-34} {change:12} {+-:12}",
	});

	add_part(t, "the functions above", estimate_point(parts->functions));
	add_part(t, "entry code", parts->entry);
	add_part(t, "user space", parts->user);
	add_part(t, "unexplained", estimate_point(parts->unexplained));
	add_part(t, "in all", parts->whole);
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
			table_words(t, "fate", "%s renamed %s",
				    blame->moves[i].guessed ? "may have been" : "was", name[NEW]);
		else
			table_words(t, "fate", "%s inlined in %s", blame->moves[i].guessed ? "may be" : "is",
				    name[BASE] ? "NEW" : "BASE");
		table_say(t, "  ", "{function} {fate}");
	}
	doc_more(doc, blame->nr_moves, MAX_MOVES, IN_JSON);
}

void compare_add_blame(struct doc *doc, const struct comparison *c)
{
	const struct blame *blame = &c->blame;
	const struct causes *causes = &blame->causes;
	bool slower = causes->nr && causes->items->change_ns.value > 0;
	size_t along = 0;

	while (along < causes->nr && (causes->items[along].change_ns.value > 0) == slower)
		along++;
	doc_gap(doc);
	if (blame->reason)
		doc_field(doc, "Causes: ", "none. %s", blame->reason);
	if (blame->from_stacks)
		doc_paragraph(doc, "", "No call was timed, so causes were sought in counts and stacks, which show no waiting.");
	add_causes(doc, causes, 0, along, "Causes", MAX_CAUSES);
	add_causes(doc, causes, along, causes->nr, slower ? "Got faster" : "Got slower", MAX_CONTRARY);
	doc_chart(doc, compare_draw_causes, c);
	if (causes->nr && !isnan(blame->parts.whole.value))
		add_parts(doc, &blame->parts);
	add_entries(doc, &blame->entries);
	add_moves(doc, blame);
}

void compare_add_mailed_cause(struct doc *doc, const struct cause *c)
{
	bool per_call = c->kind != CAUSE_CALLS && c->kind != CAUSE_NEW && c->kind != CAUSE_GONE;
	number_format format = per_call ? text_duration : text_count;
	const double *figures = per_call ? c->ns_per_call : c->calls;
	char *calls = describe_calls(c);

	if (c->kind == CAUSE_ENTRY || c->kind == CAUSE_USER)
		doc_paragraph(doc, "  ", "%s: %s a run, %.0f%% of the change",
			      c->kind == CAUSE_ENTRY ? "entry code" : "user space",
			      text_duration_change(c->change_ns.value).s, c->share_pct);
	else if (calls && !per_call)
		doc_paragraph(doc, "  ", "%s %s: %.0f%% of the change", c->function, calls, c->share_pct);
	else
		doc_paragraph(doc, "  ", "%s: %s -> %s %s%s, %.0f%% of the change", c->function,
			      format(figures[BASE]).s, format(figures[NEW]).s,
			      c->kind == CAUSE_WAITING ? "of waiting " : "",
			      per_call ? "a call" : "calls", c->share_pct);
	free(calls);
}
