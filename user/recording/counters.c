// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording/counters.h"
#include "util/api.h"

/* Before an event's name, it names that event's figure without callees. */
#define SELF "self_"

struct counters_row *counters_add_row(struct counters *counters, const char *run,
				      const char *function)
{
	struct counters_row *row = array_push(counters->rows, counters->nr_rows);

	*row = (struct counters_row){
		.run = names_add(&counters->runs, run),
		.function = names_add(&counters->functions, function),
		.calls = NAN,
		.time_ns = NAN,
		.self_ns = NAN,
		.variance_ns2 = NAN,
		.events = xcalloc(counters->events.nr, sizeof(double)),
	};
	for (size_t i = 0; i < counters->events.nr; i++)
		row->events[i] = NAN;
	return row;
}

void counters_clear(struct counters *counters)
{
	for (size_t i = 0; i < counters->nr_rows; i++)
		free(counters->rows[i].events);
	free(counters->rows);
	names_clear(&counters->runs);
	names_clear(&counters->functions);
	strlist_clear(&counters->events);
	strlist_clear(&counters->notes);
	*counters = (struct counters){};
}

/* Where a recording's event is among a table's. */
struct source {
	size_t whole;
	int self;	/* or -1 */
};

/* The rows of one run, by function. */
struct span {
	const struct counters_row **rows;
	size_t nr;
};

static int by_run_and_function(const void *a, const void *b)
{
	const struct counters_row *x = *(const struct counters_row *const *)a;
	const struct counters_row *y = *(const struct counters_row *const *)b;

	if (x->run != y->run)
		return x->run < y->run ? -1 : 1;
	if (x->function != y->function)
		return x->function < y->function ? -1 : 1;
	return (x > y) - (x < y);
}

static void add_moments(struct moments *moments, double total, double calls, double variance)
{
	moments->sum += total;
	/* A row that stands for many calls does not show how they differ. */
	moments->sum_sq += total * total / calls + (calls > 1 ? (calls - 1) * variance : 0);
}

static double self_ns(const struct counters_row *row)
{
	return isnan(row->self_ns) ? row->time_ns : row->self_ns;
}

static struct sample *sample_of(struct run *run, size_t function)
{
	static const struct moments unknown = { NAN, NAN };
	struct totals *totals = &run->totals;
	struct sample *sample;

	if (totals->nr_samples && totals->samples[totals->nr_samples - 1].function == function)
		return &totals->samples[totals->nr_samples - 1];
	sample = array_push(totals->samples, totals->nr_samples);
	sample->function = (uint32_t)function;
	for (size_t q = 0; q < NR_QUANTITIES; q++) {
		if (q != Q_CPU_NS && (q < Q_EVENT || q >= Q_EVENT + run->nr_events)) {
			sample->inclusive[q] = unknown;
			sample->self[q] = unknown;
		}
	}
	return sample;
}

static void add_sample(struct run *run, const struct counters_row *row,
		       const struct source *sources)
{
	struct sample *sample = sample_of(run, row->function);
	bool first = run->probe_set >= 0;

	sample->samples += first ? (uint64_t)fmin(ceil(row->calls), 1e12) : 0;
	sample->weight += row->calls;
	sample->weight_sq += row->calls;
	add_moments(&sample->inclusive[Q_CPU_NS], first ? row->time_ns : NAN, row->calls,
		    row->variance_ns2);
	add_moments(&sample->self[Q_CPU_NS], first ? self_ns(row) : NAN, row->calls,
		    isnan(row->self_ns) ? row->variance_ns2 : NAN);
	for (size_t k = 0; k < run->nr_events; k++) {
		const struct source *from = &sources[run->events[k]];

		add_moments(&sample->inclusive[Q_EVENT + k], row->events[from->whole], row->calls, NAN);
		add_moments(&sample->self[Q_EVENT + k], from->self < 0 ? NAN : row->events[from->self],
			    row->calls, NAN);
	}
}

static void add_counts(struct recording *rec, struct run *run, struct span span)
{
	uint32_t *probed = xcalloc(span.nr, sizeof(*probed));
	size_t nr_probed = 0;
	double time_ns = 0;

	for (size_t i = 0; i < span.nr; i++) {
		const struct counters_row *row = span.rows[i];
		uint32_t function = (uint32_t)row->function;

		if (!isnan(row->calls))
			probed[nr_probed++] = function;
		if (!(row->calls > 0))
			continue;
		totals_append_calls(&run->totals, function, row->calls);
		if (!isnan(self_ns(row)))
			time_ns += self_ns(row);
		run->sampled |= !isnan(self_ns(row));
	}
	run->probe_set = recording_add_probe_set(rec, probed, nr_probed);
	run->time_s = time_ns > 0 ? time_ns / 1e9 : NAN;
	free(probed);
}

static void add_runs(const struct counters *counters, struct recording *rec, struct span span,
		     const struct source *sources)
{
	size_t event = 0;

	do {
		struct run run = run_init(PHASE_MODEL);

		if (!event)
			add_counts(rec, &run, span);
		while (run.nr_events < MAX_RUN_EVENTS && event < rec->event_names.nr)
			run.events[run.nr_events++] = event++;
		run.sampled |= run.nr_events > 0;
		for (size_t i = 0; run.sampled && i < span.nr; i++)
			if (span.rows[i]->calls > 0)
				add_sample(&run, span.rows[i], sources);
		recording_add_run(rec, &run);
		strlist_add(&rec->run_labels, counters->runs.list.items[span.rows[0]->run]);
	} while (event < rec->event_names.nr);
}

static bool is_self_of_another(const struct strlist *events, const char *name)
{
	return !strncmp(name, SELF, strlen(SELF)) && strlist_find(events, name + strlen(SELF)) >= 0;
}

/* Returns a source for each, for free(). */
static struct source *add_events(const struct strlist *events, struct recording *rec)
{
	struct source *sources = xcalloc(events->nr + 1, sizeof(*sources));

	for (size_t i = 0; i < events->nr; i++) {
		char *self = xasprintf(SELF "%s", events->items[i]);

		if (!is_self_of_another(events, events->items[i]))
			sources[strlist_add(&rec->event_names, events->items[i])] =
				(struct source){ i, strlist_find(events, self) };
		free(self);
	}
	return sources;
}

void counters_to_recording(const struct counters *counters, struct recording *rec)
{
	const struct counters_row **rows = xcalloc(counters->nr_rows, sizeof(void *));
	struct source *sources = add_events(&counters->events, rec);
	bool no_self = false;

	recording_add_boot(rec, UNKNOWN_BOOT);
	strlist_extend(&rec->notes, &counters->notes);
	for (size_t i = 0; i < counters->functions.list.nr; i++)
		recording_add_function(rec, counters->functions.list.items[i]);
	for (size_t i = 0; i < counters->nr_rows; i++) {
		rows[i] = &counters->rows[i];
		no_self |= isnan(rows[i]->self_ns) && !isnan(rows[i]->time_ns);
	}
	qsort(rows, counters->nr_rows, sizeof(void *), by_run_and_function);
	for (size_t first = 0, end = 0; first < counters->nr_rows; first = end) {
		while (end < counters->nr_rows && rows[end]->run == rows[first]->run)
			end++;
		add_runs(counters, rec, (struct span){ rows + first, end - first }, sources);
	}
	if (no_self && rec->nr_functions > 1)
		strlist_add(&rec->notes,
			    "The file has no self times. Each function's whole time stands in, and a run's time is their sum, so a callee may be counted again in its callers.");
	free(sources);
	free(rows);
}

/* The events without callees start at @self, if that is not 0. */
static void take_sample(struct counters_row *row, const struct run *run, uint32_t function,
			size_t self)
{
	const struct sample *sample = totals_sample(&run->totals, function);
	double scale;

	if (!sample || !(sample->weight > 0))
		return;
	scale = row->calls / sample->weight;
	if (!run_is_continuation(run)) {
		row->time_ns = scale * sample->inclusive[Q_CPU_NS].sum;
		row->self_ns = scale * sample->self[Q_CPU_NS].sum;
	}
	for (size_t k = 0; k < run->nr_events; k++) {
		row->events[run->events[k]] = scale * sample->inclusive[Q_EVENT + k].sum;
		if (self)
			row->events[self + run->events[k]] = scale * sample->self[Q_EVENT + k].sum;
	}
}

/* The run's own label if no other run has taken it, or else its number. */
static char *label_of(const struct counters *counters, const struct recording *rec, size_t run)
{
	const char *own = run < rec->run_labels.nr ? rec->run_labels.items[run] : "";
	char *label = *own ? xstrdup(own) : xasprintf("%zu", counters->runs.list.nr + 1);

	while (names_find(&counters->runs, label) >= 0) {
		char *longer = xasprintf("%s#%zu", label, counters->runs.list.nr + 1);

		free(label);
		label = longer;
	}
	return label;
}

static void take_run(struct counters *counters, const struct recording *rec, size_t index)
{
	const struct run *run = &rec->runs[index], *end = run + 1;
	size_t self = counters->events.nr - rec->event_names.nr;
	char *label = label_of(counters, rec, index);

	while (end < rec->runs + rec->nr_runs && run_is_continuation(end))
		end++;
	for (size_t i = 0; i < run->totals.nr_counts; i++) {
		const struct count *count = &run->totals.counts[i];
		struct counters_row *row =
			counters_add_row(counters, label, rec->functions[count->function].name);

		row->calls = count->calls;
		for (const struct run *part = run; part < end; part++)
			take_sample(row, part, count->function, self);
	}
	free(label);
}

static bool has_self_events(const struct recording *rec)
{
	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		for (size_t i = 0; i < run->totals.nr_samples; i++)
			for (size_t k = 0; k < run->nr_events; k++)
				if (!isnan(run->totals.samples[i].self[Q_EVENT + k].sum))
					return true;
	return false;
}

void counters_from_recording(struct counters *counters, const struct recording *rec,
			     enum phase phase)
{
	*counters = (struct counters){};
	strlist_extend(&counters->events, &rec->event_names);
	if (has_self_events(rec))
		for (size_t i = 0; i < rec->event_names.nr; i++)
			strlist_addf(&counters->events, SELF "%s", rec->event_names.items[i]);
	strlist_extend(&counters->notes, &rec->notes);
	for (size_t i = 0; i < rec->nr_runs; i++)
		if (rec->runs[i].phase == phase && !run_is_continuation(&rec->runs[i]))
			take_run(counters, rec, i);
}

enum phase counters_best_phase(const struct recording *rec)
{
	static const enum phase best_first[] = { PHASE_TIMING, PHASE_SURVEY, PHASE_MODEL,
						 PHASE_SUSPECTS };

	for (size_t i = 0; i < ARRAY_SIZE(best_first); i++)
		if (recording_count_runs(rec, best_first[i]))
			return best_first[i];
	return PHASE_MODEL;
}
