// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "import/api.h"
#include "render/csv.h"
#include "util/api.h"

struct writer {
	FILE *out;
	bool terminal;
	bool in_row;
};

static struct writer writer_for(FILE *out)
{
	return (struct writer){ .out = out, .terminal = isatty(fileno(out)) };
}

static void put_plain(struct writer *w, const char *cell)
{
	if (w->in_row)
		fputc(',', w->out);
	w->in_row = true;
	fputs(cell, w->out);
}

static void put_quoted(FILE *out, const char *cell)
{
	fputc('"', out);
	for (; *cell; cell++)
		fprintf(out, *cell == '"' ? "\"%c" : "%c", *cell);
	fputc('"', out);
}

static void put_prefixed(struct writer *w, const char *prefix, const char *text)
{
	char *valid = utf8_escape(text, w->terminal);
	char *cell = xasprintf("%s%s", !*prefix && sheet_needs_guard(valid) ? "'" : prefix, valid);

	put_plain(w, "");
	if (strpbrk(cell, ",;|\t\"\r\n"))
		put_quoted(w->out, cell);
	else
		fputs(cell, w->out);
	free(cell);
	free(valid);
}

static void put_text(struct writer *w, const char *text)
{
	put_prefixed(w, "", text);
}

/* With the fewest digits that read back as the same number. */
static void put_number(struct writer *w, double value)
{
	char cell[32] = "";

	for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
		snprintf(cell, sizeof(cell), "%.*g", digits, value);
		if (strtod(cell, NULL) == value)
			break;
	}
	put_plain(w, cell);
}

static void end_row(struct writer *w)
{
	fputc('\n', w->out);
	w->in_row = false;
}

static bool is_wanted(const struct run *run, unsigned int phases)
{
	return (phases & 1U << run->phase) && run->time_s > 0;
}

size_t csv_count_runs(const struct recording *rec, unsigned int phases)
{
	size_t nr = 0;

	for (size_t i = 0; i < rec->nr_runs; i++)
		nr += is_wanted(&rec->runs[i], phases);
	return nr;
}

/* Which of the optional columns a Runs CSV has. */
struct layout {
	bool boot;
	bool same_inputs;
	bool details;
	bool steal;
	bool *functions;
};

/* A survey probes tens of thousands of functions, most of which never run. */
static bool *choose_functions(const struct recording *rec, unsigned int phases)
{
	bool *chosen = xcalloc(rec->nr_functions, sizeof(*chosen));

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		if (!is_wanted(run, phases) || run->probe_set < 0)
			continue;
		for (size_t i = 0; i < run->totals.nr_counts; i++)
			chosen[run->totals.counts[i].function] = true;
		for (size_t i = 0; run->phase == PHASE_MODEL && i < rec->probe_sets[run->probe_set].nr; i++)
			chosen[rec->probe_sets[run->probe_set].functions[i]] = true;
	}
	return chosen;
}

static void put_runs_header(struct writer *w, const struct recording *rec,
			    const struct layout *layout)
{
	put_plain(w, "time");
	if (layout->boot)
		put_plain(w, "boot");
	if (layout->details)
		put_plain(w, "run:phase,run:cpu_s,run:probe_s,run:probe_ns");
	if (layout->steal)
		put_plain(w, "run:steal_s");
	if (layout->same_inputs)
		put_plain(w, "param:" RUNS_CSV_SAME_INPUTS);
	if (rec->target != TARGET_WALL)
		put_plain(w, "param:" RUNS_CSV_TIMED_BY);
	for (size_t i = 0; i < rec->param_names.nr; i++)
		put_prefixed(w, "param:", rec->param_names.items[i]);
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		char *spelling = metric_spell(rec, i);

		put_prefixed(w, "metric:", spelling);
		free(spelling);
	}
	for (size_t f = 0; f < rec->nr_functions; f++) {
		const char *name = rec->functions[f].name;

		if (layout->functions[f])
			put_prefixed(w, runs_csv_is_reserved(name) ? "calls:" : "", name);
	}
	end_row(w);
}

static void put_run(struct writer *w, const struct recording *rec, const struct layout *layout,
		    const struct run *run)
{
	put_number(w, run->time_s);
	if (layout->boot)
		put_text(w, rec->boots[run->boot].id);
	if (layout->details) {
		put_plain(w, phase_name(run->phase));
		put_number(w, run->cpu_s);
		put_number(w, run->probe_s);
		put_number(w, run->probe_ns);
	}
	if (layout->steal)
		put_number(w, run->steal_s);
	if (layout->same_inputs)
		put_plain(w, rec->same_inputs ? "yes" : "no");
	if (rec->target != TARGET_WALL)
		put_plain(w, target_name(rec->target));
	for (size_t i = 0; i < rec->param_names.nr; i++)
		put_text(w, run->params && run->params[i] ? run->params[i] : "");
	for (size_t i = 0; i < rec->metric_names.nr; i++)
		put_number(w, run->metrics ? run->metrics[i] : NAN);
	for (uint32_t f = 0; f < rec->nr_functions; f++)
		if (layout->functions[f])
			put_number(w, run_calls(rec, run, f));
	end_row(w);
}

void csv_print_runs(FILE *out, const struct recording *rec, unsigned int phases)
{
	struct writer w = writer_for(out);
	struct layout layout = {
		.boot = rec->nr_boots > 1 || strcmp(rec->boots[0].id, UNKNOWN_BOOT) != 0,
		/* Without the column, a reader goes by whether there are parameters. */
		.same_inputs = rec->same_inputs != (rec->param_names.nr > 0),
		.details = phases & (phases - 1),
		.functions = choose_functions(rec, phases),
	};

	for (size_t i = 0; i < rec->nr_runs; i++)
		layout.steal |= rec->runs[i].steal_s > 0;
	put_runs_header(&w, rec, &layout);
	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (is_wanted(run, phases))
			put_run(&w, rec, &layout, run);
	free(layout.functions);
}

void csv_print_counters(FILE *out, const struct counters *counters)
{
	const struct counters_row *row, *end = counters->rows + counters->nr_rows;
	struct writer w = writer_for(out);
	bool time = false, self = false;

	for (row = counters->rows; row < end; row++) {
		time |= !isnan(row->time_ns);
		self |= !isnan(row->self_ns) && row->self_ns != row->time_ns;
	}
	put_plain(&w, "run,function,calls");
	if (time)
		put_plain(&w, "time_ns");
	if (self)
		put_plain(&w, "self_time_ns");
	for (size_t i = 0; i < counters->events.nr; i++)
		put_text(&w, counters->events.items[i]);
	end_row(&w);
	for (row = counters->rows; row < end; row++) {
		put_text(&w, counters->runs.list.items[row->run]);
		put_text(&w, counters->functions.list.items[row->function]);
		put_number(&w, row->calls);
		/* Taking the probes' cost off can leave a tiny function below zero. */
		if (time)
			put_number(&w, row->time_ns < 0 ? 0 : row->time_ns);
		if (self)
			put_number(&w, row->self_ns < 0 ? 0 : row->self_ns);
		for (size_t i = 0; i < counters->events.nr; i++)
			put_number(&w, row->events[i]);
		end_row(&w);
	}
}

void csv_print_profile(FILE *out, const struct counters *counters)
{
	const struct strlist *functions = &counters->functions.list;
	double *calls = xcalloc(functions->nr, sizeof(*calls));
	struct writer w = writer_for(out);

	for (size_t f = 0; f < functions->nr; f++)
		calls[f] = NAN;
	for (size_t i = 0; i < counters->nr_rows; i++) {
		const struct counters_row *row = &counters->rows[i];

		if (!isnan(row->calls))
			calls[row->function] = fmax(calls[row->function], 0) + row->calls;
	}
	put_plain(&w, "function,calls");
	end_row(&w);
	for (size_t f = 0; f < functions->nr; f++) {
		put_text(&w, functions->items[f]);
		put_number(&w, calls[f] / (double)counters->runs.list.nr);
		end_row(&w);
	}
	free(calls);
}

void csv_print_series(FILE *out, const struct series *series)
{
	struct writer w = writer_for(out);

	put_plain(&w, "label");
	for (size_t m = 0; m < series->nr_metrics; m++) {
		char *spelling = metric_spelling(series->metrics[m].name, &series->metrics[m].traits);

		put_prefixed(&w, "metric:", spelling);
		free(spelling);
	}
	end_row(&w);
	for (size_t i = 0; i < series->labels.nr; i++) {
		put_text(&w, series->labels.items[i]);
		for (size_t m = 0; m < series->nr_metrics; m++)
			put_number(&w, series->metrics[m].values[i]);
		end_row(&w);
	}
}
