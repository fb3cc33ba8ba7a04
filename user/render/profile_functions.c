// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/api.h"
#include "render/profile.h"

#define EVENTS_PER_TABLE 3
#define MAX_BARS 12

/* Self time, or calls where nothing was timed. */
static double weight(const struct profile *profile, const struct profile_row *row)
{
	return fmax(profile->sampled ? row->self_total_ns : row->calls.value, 0);
}

/* Fill in the heaviest rows, and return their number. */
static size_t find_heaviest(const struct profile *profile, const struct profile_row *top[MAX_BARS])
{
	size_t nr = 0;

	for (size_t i = 0; i < profile->all.nr; i++) {
		const struct profile_row *row = &profile->all.rows[i];
		size_t at = nr;

		for (; at && weight(profile, top[at - 1]) < weight(profile, row); at--)
			if (at < MAX_BARS)
				top[at] = top[at - 1];
		if (at < MAX_BARS && weight(profile, row) > 0) {
			top[at] = row;
			nr += nr < MAX_BARS;
		}
	}
	return nr;
}

static void draw_functions(FILE *out, const void *data)
{
	const struct profile *profile = data;
	struct flame flame = flame_build(profile, NULL);
	const struct profile_row *top[MAX_BARS];
	struct strlist rows = {};
	struct plot plot = {
		.title = profile->sampled ? "Self time in a run" : "Calls in a run",
		.x.unit = profile->sampled ? AXIS_NS : AXIS_NUMBER, .y.names = &rows, .wide = true,
	};

	for (size_t i = 0, nr = find_heaviest(profile, top); i < nr; i++) {
		double value = weight(profile, top[i]);

		plot_bar(&plot, INK_PLAIN, strlist_add(&rows, top[i]->function->name), 0, value,
			 (profile->sampled ? text_duration : text_count)(value).s);
	}
	plot_print(out, &plot);
	flame_print(out, &flame, false);
	strlist_clear(&rows);
	free(flame.frames);
}

static void add_finding(struct doc *doc, const struct profile *profile)
{
	const struct profile_row *top[MAX_BARS];
	double sum = 0;

	for (size_t i = 0; i < profile->all.nr; i++)
		sum += weight(profile, &profile->all.rows[i]);
	if (find_heaviest(profile, top))
		doc_finding(doc, TONE_PLAIN, "The most %s to %s: %s",
			    profile->sampled ? "CPU time goes" : "calls go", top[0]->function->name,
			    text_percent(100 * weight(profile, top[0]) / sum).s);
	else
		doc_finding(doc, TONE_PLAIN, "No function was measured");
}

static void add_error(struct table *t, struct profile_mean mean)
{
	double pct = mean.error == 0 ? 0 : 100 * mean.error / fabs(mean.value);

	table_number(t, "+-", pct, "%s",
		     pct > 999 ? ">999%" : text_figure(pct, "%.*f%%", pct < 9.95, pct).s);
}

static bool add_function(struct table *t, const struct function *f)
{
	char *name;

	if (!table_row(t))
		return false;
	name = f->module ? xasprintf("%s [%s]", f->name, f->module) : xstrdup(f->name);
	table_name(t, "FUNCTION", name);
	free(name);
	return true;
}

static void add_costs(struct table *t, const struct profile *profile, const struct profile_row *row)
{
	const struct profile_cost *cost;

	table_figure(t, "CALLS", row->calls.value, text_count);
	if (!profile->sampled) {
		if (profile->nr_runs > 1)
			add_error(t, row->calls);
		return;
	}
	cost = &row->costs[Q_CPU_NS];
	table_figure(t, "TOTAL", row->total_ns, text_duration);
	table_figure(t, "/CALL", cost->inclusive.value, text_duration);
	add_error(t, cost->inclusive);
	table_figure(t, "SELF", row->self_total_ns, text_duration);
	table_figure(t, "/CALL", cost->self.value, text_duration);
	add_error(t, cost->self);
}

static void add_latencies(struct table *t, const struct profile_row *row)
{
	table_figure(t, "SAMPLES", (double)row->samples, text_count);
	table_figure(t, "P50", row->latency_ns[PROFILE_P50], text_duration);
	table_figure(t, "P90", row->latency_ns[PROFILE_P90], text_duration);
	table_figure(t, "P99", row->latency_ns[PROFILE_P99], text_duration);
	table_figure(t, "SLEEP", row->costs[Q_SLEEP_NS].inclusive.value, text_duration);
	table_figure(t, "WAIT", row->costs[Q_WAIT_NS].inclusive.value, text_duration);
}

static bool has_ipc(const struct profile_table *table)
{
	for (size_t i = 0; i < table->nr; i++)
		if (!isnan(table->rows[i].ipc))
			return true;
	return false;
}

static void add_events(struct table *t, const struct profile *profile,
		       const struct profile_table *rows, size_t first)
{
	const struct strlist *names = &profile->rec->event_names;
	bool ipc = !first && has_ipc(&profile->all);

	for (size_t i = 0; i < rows->nr && add_function(t, rows->rows[i].function); i++) {
		const struct profile_row *row = &rows->rows[i];

		for (size_t k = first; k < first + EVENTS_PER_TABLE && k < names->nr; k++) {
			table_figure(t, names->items[k], row->costs[Q_EVENT + k].inclusive.value,
				     text_short);
			add_error(t, row->costs[Q_EVENT + k].inclusive);
		}
		if (ipc)
			table_number(t, "IPC", row->ipc, "%s",
				     text_figure(row->ipc, "%.2f", row->ipc).s);
	}
}

static void add_tables(struct doc *doc, const struct profile *profile,
		       const struct profile_table *rows, const char *sort, size_t limit)
{
	struct table form = { .fit = true, .limit = limit }, *t;
	char where[32] = "", runs[64] = "", *title;

	if (rows->cpu >= 0)
		snprintf(where, sizeof(where), " on CPU %d", rows->cpu);
	if (profile->nr_runs > 1)
		snprintf(runs, sizeof(runs), ", mean of %zu %s runs", profile->nr_runs,
			 phase_name(profile->phase));
	title = xasprintf("Calls%s%s%s, sorted by %s", profile->sampled ? " and CPU time" : "",
			  where, runs, sort);
	form.title = title;
	t = doc_table(doc, form);
	free(title);
	for (size_t i = 0; i < rows->nr && add_function(t, rows->rows[i].function); i++)
		add_costs(t, profile, &rows->rows[i]);
	if (rows->nr > limit)
		doc_literal(doc, "... and %zu more; --limit %zu shows all.", rows->nr - limit,
			    rows->nr)->show = SHOW_IN_TEXT;
	if (!profile->sampled)
		return;

	form.title = "Latency of a call, and its mean time asleep and waiting for a CPU";
	t = doc_table(doc, form);
	for (size_t i = 0; i < rows->nr && add_function(t, rows->rows[i].function); i++)
		add_latencies(t, &rows->rows[i]);
	form.title = "Events per call, with callees";
	for (size_t first = 0; first < profile->rec->event_names.nr; first += EVENTS_PER_TABLE)
		add_events(doc_table(doc, form), profile, rows, first);
}

void profile_add_functions(struct doc *doc, const struct profile *profile, const char *sort,
			   size_t limit)
{
	add_finding(doc, profile);
	doc_chart(doc, draw_functions, profile);
	if (!profile->nr_probed)
		doc_paragraph(doc, "", "No function was probed.");
	else if (!profile->all.nr)
		doc_paragraph(doc, "", "None of the %zu probed functions ran.", profile->nr_probed);
	else
		add_tables(doc, profile, &profile->all, sort, limit);
	for (size_t i = 0; i < profile->nr_cpus; i++)
		add_tables(doc, profile, &profile->cpus[i], sort, limit);
	doc_gap(doc);
}
