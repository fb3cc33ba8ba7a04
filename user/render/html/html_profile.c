// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/html/html_maps.h"
#include "render/html/html_pages.h"
#include "render/profile.h"
#include "util/alloc.h"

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

static void print_lead(FILE *out, const struct profile *profile, const struct overview *overview,
		       const struct profile_row *first)
{
	const char *command = profile->rec->path ? "report" : "stat";
	struct html_quote quote;
	double sum = 0;

	for (size_t i = 0; i < profile->all.nr; i++)
		sum += weight(profile, &profile->all.rows[i]);
	if (first)
		html_begin(out, command, TONE_PLAIN, "The most %s to %s: %s",
			   profile->sampled ? "CPU time goes" : "calls go", first->function->name,
			   text_percent(100 * weight(profile, first) / sum).s);
	else
		html_begin(out, command, TONE_PLAIN, "No function was measured");
	html_quote_begin(&quote);
	if (profile->rec->path)
		profile_print_overview(quote.file, profile->rec, overview);
	html_quote_end(&quote, out, NULL);
	html_lead_end(out);
}

static void print_heaviest(FILE *out, const struct profile *profile,
			   const struct profile_row *const *top, size_t nr)
{
	struct strlist rows = {};
	struct plot plot = {
		.title = profile->sampled ? "Self time in a run" : "Calls in a run",
		.x.unit = profile->sampled ? AXIS_NS : AXIS_NUMBER, .y.names = &rows, .wide = true,
	};

	for (size_t i = 0; i < nr; i++) {
		double value = weight(profile, top[i]);

		plot_bar(&plot, INK_PLAIN, strlist_add(&rows, top[i]->function->name), 0, value,
			 (profile->sampled ? text_duration : text_count)(value).s);
	}
	plot_print(out, &plot);
	strlist_clear(&rows);
}

static void add_error(struct html_table *t, struct profile_mean mean)
{
	table_figure(t, "\u00b1", mean.error == 0 ? 0 : 100 * mean.error / fabs(mean.value),
		     text_percent);
}

static void add_function(struct html_table *t, const struct function *f)
{
	char *name = f->module ? xasprintf("%s [%s]", f->name, f->module) : xstrdup(f->name);

	table_name(t, "Function", name);
	free(name);
}

static void add_times(struct html_table *t, const struct profile_row *row)
{
	const struct profile_cost *cost = &row->costs[Q_CPU_NS];

	table_figure(t, "Self", row->self_total_ns, text_duration);
	table_figure(t, "Self/call", cost->self.value, text_duration);
	add_error(t, cost->self);
	table_figure(t, "Total", row->total_ns, text_duration);
	table_figure(t, "Total/call", cost->inclusive.value, text_duration);
	table_figure(t, "p50", row->latency_ns[PROFILE_P50], text_duration);
	table_figure(t, "p99", row->latency_ns[PROFILE_P99], text_duration);
	table_figure(t, "Asleep", row->costs[Q_SLEEP_NS].inclusive.value, text_duration);
	table_figure(t, "Waiting", row->costs[Q_WAIT_NS].inclusive.value, text_duration);
}

static void print_functions(FILE *out, const struct profile *profile,
			    const struct profile_table *rows)
{
	char *title = rows->cpu < 0 ? xstrdup("Functions") :
				      xasprintf("Functions on CPU %d", rows->cpu);
	struct html_table t = table_begin(out, title,
		profile->sampled ?
		"CPU time in a mean run; the total has the callees too. Then the latency of a call, and its mean time off the CPU." :
		"Calls in a mean run.");

	for (size_t i = 0; i < rows->nr; i++) {
		add_function(&t, rows->rows[i].function);
		table_figure(&t, "Calls", rows->rows[i].calls.value, text_count);
		if (profile->sampled)
			add_times(&t, &rows->rows[i]);
		else
			add_error(&t, rows->rows[i].calls);
		table_end_row(&t);
	}
	table_end(&t);
	free(title);
}

static void print_events(FILE *out, const struct profile *profile, const struct profile_table *rows)
{
	const struct strlist *events = &profile->rec->event_names;
	char *title = rows->cpu < 0 ? xstrdup("Events") : xasprintf("Events on CPU %d", rows->cpu);
	struct html_table t = table_begin(out, title, "For one call, with its callees.");

	for (size_t i = 0; profile->sampled && events->nr && i < rows->nr; i++) {
		const struct profile_row *row = &rows->rows[i];

		add_function(&t, row->function);
		table_figure(&t, "Samples", (double)row->samples, text_count);
		for (size_t k = 0; k < events->nr; k++)
			table_figure(&t, events->items[k], row->costs[Q_EVENT + k].inclusive.value,
				     text_short);
		table_figure(&t, "IPC", row->ipc, text_short);
		table_end_row(&t);
	}
	table_end(&t);
	free(title);
}

void profile_print_html(FILE *out, const struct profile *profile, const struct overview *overview,
			const struct flame *flame, const char *sort, size_t limit)
{
	const struct profile_row *top[MAX_BARS];
	size_t nr = find_heaviest(profile, top);
	struct html_quote quote;

	print_lead(out, profile, overview, nr ? top[0] : NULL);
	print_heaviest(out, profile, top, nr);
	flame_print_html(out, flame, false);
	for (size_t i = 0; i <= profile->nr_cpus; i++) {
		print_functions(out, profile, i ? &profile->cpus[i - 1] : &profile->all);
		print_events(out, profile, i ? &profile->cpus[i - 1] : &profile->all);
	}
	fputs("<section><h2>Notes</h2>\n", out);
	profile_print_notes(html_quote_begin(&quote), profile, overview);
	html_quote_end(&quote, out, NULL);
	fputs("</section>\n", out);
	profile_print_tables(html_quote_begin(&quote), profile, sort, limit);
	html_quote_end(&quote, out, "The tables as plain text, for mail");
	html_end(out);
}
