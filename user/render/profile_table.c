// SPDX-License-Identifier: GPL-2.0
#include <libsmartcols.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/doc/text.h"
#include "render/profile.h"
#include "util/alloc.h"

#define EVENTS_PER_TABLE 3

/* One of the tables that the same rows are shown in. */
struct page {
	const struct profile *profile;
	size_t first_event;
	struct strlist headings;	/* these two are for the row being filled */
	struct strlist cells;
};

static void put(struct page *page, const char *heading, struct text_number cell)
{
	strlist_add(&page->headings, heading);
	strlist_add(&page->cells, cell.s);
}

static void put_error(struct page *page, struct profile_mean mean)
{
	double pct = mean.error == 0 ? 0 : 100 * mean.error / fabs(mean.value);
	struct text_number cell = { TEXT_MISSING };

	if (pct > 999)
		cell = (struct text_number){ ">999%" };
	else if (!isnan(pct))
		snprintf(cell.s, sizeof(cell.s), "%.*f%%", pct < 9.95, pct);
	put(page, "+-", cell);
}

static void fill_calls(struct page *page, const struct profile_row *row)
{
	put(page, "CALLS", text_count(row->calls.value));
	if (page->profile->nr_runs > 1)
		put_error(page, row->calls);
}

static void fill_costs(struct page *page, const struct profile_row *row)
{
	const struct profile_cost *cost = &row->costs[Q_CPU_NS];

	put(page, "CALLS", text_count(row->calls.value));
	put(page, "TOTAL", text_duration(row->total_ns));
	put(page, "/CALL", text_duration(cost->inclusive.value));
	put_error(page, cost->inclusive);
	put(page, "SELF", text_duration(row->self_total_ns));
	put(page, "/CALL", text_duration(cost->self.value));
	put_error(page, cost->self);
}

static void fill_latencies(struct page *page, const struct profile_row *row)
{
	put(page, "SAMPLES", text_count((double)row->samples));
	put(page, "P50", text_duration(row->latency_ns[PROFILE_P50]));
	put(page, "P90", text_duration(row->latency_ns[PROFILE_P90]));
	put(page, "P99", text_duration(row->latency_ns[PROFILE_P99]));
	put(page, "SLEEP", text_duration(row->costs[Q_SLEEP_NS].inclusive.value));
	put(page, "WAIT", text_duration(row->costs[Q_WAIT_NS].inclusive.value));
}

static bool has_ipc(const struct profile_table *table)
{
	for (size_t i = 0; i < table->nr; i++)
		if (!isnan(table->rows[i].ipc))
			return true;
	return false;
}

static void fill_events(struct page *page, const struct profile_row *row)
{
	const struct strlist *names = &page->profile->rec->event_names;
	size_t end = page->first_event + EVENTS_PER_TABLE;

	for (size_t i = page->first_event; i < end && i < names->nr; i++) {
		put(page, names->items[i], text_short(row->costs[Q_EVENT + i].inclusive.value));
		put_error(page, row->costs[Q_EVENT + i].inclusive);
	}
	if (!page->first_event && has_ipc(&page->profile->all)) {
		struct text_number cell = { TEXT_MISSING };

		if (isfinite(row->ipc))
			snprintf(cell.s, sizeof(cell.s), "%.2f", row->ipc);
		put(page, "IPC", cell);
	}
}

static void add_columns(struct libscols_table *table, const struct strlist *headings)
{
	for (size_t i = 0; i < headings->nr; i++) {
		char *heading = text_escape(headings->items[i]);

		scols_table_new_column(table, heading, 0, SCOLS_FL_RIGHT);
		free(heading);
	}
	scols_table_new_column(table, "FUNCTION", 0, 0);
}

static void add_line(struct libscols_table *table, const struct strlist *cells,
		     const struct function *function)
{
	struct libscols_line *line = scols_table_new_line(table, NULL);
	char *name = function->module ? xasprintf("%s [%s]", function->name, function->module) :
					xstrdup(function->name);

	for (size_t i = 0; i < cells->nr; i++)
		scols_line_set_data(line, i, cells->items[i]);
	scols_line_refer_data(line, cells->nr, text_escape(name));
	free(name);
}

static void print_page(FILE *out, struct page *page, const struct profile_table *rows,
		       void (*fill)(struct page *page, const struct profile_row *row))
{
	struct libscols_table *table = scols_new_table();

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	scols_table_enable_noencoding(table, 1);
	scols_table_set_column_separator(table, "  ");
	for (size_t i = 0; i < rows->nr; i++) {
		fill(page, &rows->rows[i]);
		if (!i)
			add_columns(table, &page->headings);
		add_line(table, &page->cells, rows->rows[i].function);
		strlist_clear(&page->headings);
		strlist_clear(&page->cells);
	}
	scols_print_table(table);
	scols_unref_table(table);
}

static void print_title(FILE *out, const struct profile *profile, int cpu, const char *sort)
{
	char where[32] = "", runs[64] = "";

	if (cpu >= 0)
		snprintf(where, sizeof(where), " on CPU %d", cpu);
	if (profile->nr_runs > 1)
		snprintf(runs, sizeof(runs), ", mean of %zu %s runs", profile->nr_runs,
			 phase_name(profile->phase));
	text_wrap(out, "", "Calls%s%s%s, sorted by %s:", profile->sampled ? " and CPU time" : "",
		  where, runs, sort);
}

static void print_table(FILE *out, const struct profile *profile, struct profile_table shown,
			const char *sort, size_t limit)
{
	struct page page = { .profile = profile };
	size_t hidden = shown.nr > limit ? shown.nr - limit : 0;

	shown.nr -= hidden;
	print_title(out, profile, shown.cpu, sort);
	print_page(out, &page, &shown, profile->sampled ? fill_costs : fill_calls);
	if (hidden)
		fprintf(out, "... and %zu more; --limit %zu shows all.\n", hidden, shown.nr + hidden);
	fputc('\n', out);
	if (!profile->sampled)
		return;
	fputs("Latency of a call, and its mean time asleep and waiting for a CPU:\n", out);
	print_page(out, &page, &shown, fill_latencies);
	fputc('\n', out);
	while (page.first_event < profile->rec->event_names.nr) {
		fputs("Events per call, with callees:\n", out);
		print_page(out, &page, &shown, fill_events);
		fputc('\n', out);
		page.first_event += EVENTS_PER_TABLE;
	}
}

void profile_print_tables(FILE *out, const struct profile *profile, const char *sort, size_t limit)
{
	if (!profile->nr_probed)
		fputs("No function was probed.\n\n", out);
	else if (!profile->all.nr)
		fprintf(out, "None of the %zu probed functions ran.\n\n", profile->nr_probed);
	else
		print_table(out, profile, profile->all, sort, limit);
	for (size_t i = 0; i < profile->nr_cpus; i++)
		if (profile->cpus[i].nr)
			print_table(out, profile, profile->cpus[i], sort, limit);
}
