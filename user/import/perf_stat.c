// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/lines.h"
#include "import/perf_line.h"
#include "import/perf_stat.h"
#include "import/perf_text.h"
#include "recording/api.h"
#include "util/api.h"

/* What may follow an event and a colon, as in "cycles:u". */
#define MODIFIERS "ukhIGHpPSDWebRX"

struct reader {
	struct recording *rec;
	struct names metrics;	/* as rec->metric_names, to search */
	bool marked;		/* a comment says where each invocation starts */
	bool plain;		/* the file has reports for people */
	bool in_report;		/* between the title of one and its times */
	char separator[PERF_SEPARATOR_SIZE];
	struct strlist cgroups;
	bool intervals;
	bool averaged;
	double least_pct;
	double last_end_s;
	/* Of the run being read, which starts with its first key. */
	struct names keys;
	double end_s;
	double enabled_s;
	double enabled_pct;	/* the share that it was worked out from */
	struct count *counts;
	size_t nr_counts;
};

static bool is_count(const struct lines *lines)
{
	char separator[PERF_SEPARATOR_SIZE] = "";
	struct perf_line line;

	return perf_line_parse(lines->line, separator, &line) == PERF_LINE_COUNT;
}

static bool is_start(const struct lines *lines)
{
	return strcasestr(lines->line, "# started on");
}

bool perf_stat_is_plain(const char *text)
{
	return lines_any(text, perf_text_is_title) || lines_any(text, perf_text_is_heading);
}

bool perf_stat_recognise(const char *text)
{
	return lines_any(text, is_count) || lines_any(text, is_start) ||
	       strstr(text, "\"counter-value\"");
}

static bool is_named(const char *event, const char *name)
{
	return !strncmp(event, name, strlen(name)) && strchr(":", event[strlen(name)]);
}

static bool is_clock(const char *event)
{
	return is_named(event, "task-clock") || is_named(event, "cpu-clock");
}

/*
 * Bring a clock to milliseconds. Old versions of perf print those with no unit, and some new ones
 * nanoseconds. A clock counts about as long as it runs, and nanoseconds have no fraction.
 */
static void scale_clock(struct perf_line *line)
{
	bool ns = !strcmp(line->unit, "ns");

	if (!*line->unit && line->running_ns > 0 && !*line->cgroup)
		ns = line->value > line->running_ns / 1e3;
	else if (!*line->unit)
		ns = line->value == floor(line->value);
	line->value /= ns ? 1e6 : 1;
	memcpy(line->unit, "msec", sizeof("msec"));
}

/* The function that a tracepoint or a probe stands for, or NULL. */
static const char *function_of(const char *event)
{
	const char *colon = strchr(event, ':');

	if (!colon || strchr(event, '/') || !colon[1 + strspn(colon + 1, MODIFIERS)])
		return NULL;
	return is_named(event, "probe") ? colon + 1 : event;
}

static void finish_run(struct reader *reader)
{
	struct recording *rec = reader->rec;
	struct totals all = { .counts = reader->counts, .nr_counts = reader->nr_counts };
	uint32_t *probed;
	struct run *run;
	double seconds;

	if (!reader->keys.list.nr)
		return;
	run = &rec->runs[rec->nr_runs - 1];
	/* Timestamps start again where the outputs of two invocations were joined. */
	run->wall_s = reader->end_s - (reader->end_s > reader->last_end_s ? reader->last_end_s : 0);
	run->wall_s = round(1e9 * run->wall_s) / 1e9;
	/* Intervals differ in length, so each stands for one second of its kind. */
	seconds = run->wall_s > 0 ? run->wall_s : 1;
	run->time_s = reader->intervals ? 1 : reader->enabled_s;
	for (size_t i = 0; i < rec->metric_names.nr; i++)
		run->metrics[i] /= seconds;
	probed = xcalloc(all.nr_counts, sizeof(*probed));
	totals_sort(&all);
	for (size_t i = 0; i < all.nr_counts; i++) {
		probed[i] = all.counts[i].function;
		totals_append_calls(&run->totals, probed[i], all.counts[i].calls / seconds);
	}
	run->probe_set = recording_add_probe_set(rec, probed, all.nr_counts);
	reader->last_end_s = reader->end_s;
	reader->nr_counts = 0;
	names_clear(&reader->keys);
	free(probed);
}

static void start_run(struct reader *reader, const struct perf_line *line)
{
	struct recording *rec = reader->rec;
	struct run run = run_init(PHASE_MODEL);

	finish_run(reader);
	run.metrics = xcalloc(rec->metric_names.nr, sizeof(*run.metrics));
	for (size_t i = 0; i < rec->metric_names.nr; i++)
		run.metrics[i] = NAN;
	recording_add_run(rec, &run);
	reader->end_s = line->interval_s;
	reader->enabled_s = NAN;
	reader->enabled_pct = 0;
}

static void add_metric(struct reader *reader, const char *name, const struct perf_line *line)
{
	struct metric metric = { .role = METRIC_INFO };
	struct recording *rec = reader->rec;
	size_t index = names_add(&reader->metrics, name);
	double *value;

	if (index == rec->metric_names.nr) {
		if (!strpbrk(line->unit, " ,[]"))
			snprintf(metric.unit, sizeof(metric.unit), "%.21s%s", line->unit,
				 reader->intervals ? "/s" : "");
		/* Of the time, only the CPU's share can change. */
		if (reader->intervals && is_named(name, "task-clock")) {
			metric.better = BETTER_LOWER;
			metric.role = METRIC_PLAIN;
		}
		metric_add(rec, name, &metric);
	}
	value = &rec->runs[rec->nr_runs - 1].metrics[index];
	/* Each CPU repeats the one duration. */
	if (isnan(*value) || is_named(name, "duration_time"))
		*value = fmax(*value, line->value);
	else if (!isnan(line->value))
		*value += line->value;
}

static bool starts_run(const struct reader *reader, const struct perf_line *line, const char *key)
{
	if (!reader->keys.list.nr)
		return true;
	if (reader->intervals)
		return line->interval_s != reader->end_s;
	return !reader->marked && !strcmp(key, reader->keys.list.items[0]);
}

/* perf cuts a share to whole percent, so the largest is the most exact. */
static void take_enabled(struct reader *reader, const struct perf_line *line)
{
	double seconds = line->running_ns / line->running_pct / 1e7;

	/* A cgroup's events give a clock of the cgroup's own. */
	if (!(seconds > 0) || *line->cgroup || line->running_pct < reader->enabled_pct)
		return;
	if (line->running_pct > reader->enabled_pct || seconds > reader->enabled_s)
		reader->enabled_s = seconds;
	reader->enabled_pct = line->running_pct;
}

static void add_count(struct reader *reader, const struct perf_line *line)
{
	char *key = xasprintf("%s\n%s\n%s", line->place, line->cgroup, line->event);
	const char *function = function_of(line->event);

	if (starts_run(reader, line, key))
		start_run(reader, line);
	/* An event that is in several groups is counted, and printed, in each. */
	if (names_find(&reader->keys, key) < 0) {
		names_add(&reader->keys, key);
		if (!function)
			add_metric(reader, line->event, line);
		else if (!isnan(line->value))
			*array_push(reader->counts, reader->nr_counts) =
				(struct count){ recording_add_function(reader->rec, function), line->value };
	}
	reader->averaged |= line->averaged;
	if (!isnan(line->value) && line->running_pct > 0) {
		reader->least_pct = fmin(reader->least_pct, line->running_pct);
		take_enabled(reader, line);
	}
	free(key);
}

static bool is_within(const char *inner, const char *outer)
{
	size_t length;

	inner += *inner == '/';
	outer += *outer == '/';
	length = strlen(outer);
	return !length || (!strncmp(inner, outer, length) && inner[length] == '/');
}

/* Cgroups are added up, and a cgroup's counts include those of its children. */
static bool add_cgroup(struct strlist *cgroups, const char *cgroup)
{
	if (!*cgroup || strlist_find(cgroups, cgroup) >= 0)
		return true;
	for (size_t i = 0; i < cgroups->nr; i++)
		if (is_within(cgroup, cgroups->items[i]) || is_within(cgroups->items[i], cgroup))
			return false;
	strlist_add(cgroups, cgroup);
	return true;
}

static enum perf_line_kind parse_line(struct reader *reader, const struct lines *lines,
				      struct perf_line *line)
{
	bool title = perf_text_is_title(lines);
	enum perf_line_kind kind;

	if (title || is_start(lines)) {
		finish_run(reader);
		reader->marked = true;
		reader->last_end_s = 0;
		reader->in_report = title;
		return PERF_LINE_OTHER;
	}
	if (!reader->plain)
		return perf_line_parse(lines->line, reader->separator, line);
	kind = perf_text_parse(lines, line);
	/* The times end a report, and the workload's own output may follow. */
	if (kind == PERF_LINE_COUNT && line->closing) {
		reader->in_report = false;
		return kind;
	}
	if (reader->in_report || (kind == PERF_LINE_COUNT && !isnan(line->interval_s)))
		return kind;
	kind = perf_line_parse(lines->line, reader->separator, line);
	return kind == PERF_LINE_COUNT ? kind : PERF_LINE_OTHER;
}

static int read_line(struct reader *reader, const struct lines *lines, struct error *err)
{
	const struct recording *rec = reader->rec;
	struct perf_line line;
	enum perf_line_kind kind = parse_line(reader, lines, &line);

	if (kind == PERF_LINE_BROKEN || (kind == PERF_LINE_COUNT && line.value > MAX_VALUE))
		return lines_complain(lines,
				      "is not a count as 'perf stat' prints it; delete it, or run perf with -o FILE and LC_ALL=C",
				      err);
	/* --summary adds the intervals up again. */
	if (kind == PERF_LINE_OTHER || (reader->intervals && isnan(line.interval_s)))
		return 0;
	if (rec->nr_runs && !reader->intervals && !isnan(line.interval_s))
		return lines_complain(lines, "has a timestamp, unlike the counts before it", err);
	reader->intervals = !isnan(line.interval_s);
	if (reader->cgroups.nr == MAX_NAMED_COLUMNS || !add_cgroup(&reader->cgroups, line.cgroup))
		return lines_complain(lines,
				      "has a cgroup that overlaps another, or is one of too many; keep the lines of one cgroup",
				      err);
	if (is_clock(line.event))
		scale_clock(&line);
	add_count(reader, &line);
	if (rec->nr_runs > MAX_RUNS || rec->metric_names.nr > MAX_NAMED_COLUMNS ||
	    rec->nr_runs * rec->metric_names.nr > MAX_METRIC_VALUES ||
	    rec->nr_probe_sets > MAX_PROBE_SETS)
		return error_set(err, -EFBIG,
				 "line %zu: more than %d runs, %d events or %d counts; split the file",
				 lines->number, MAX_RUNS, MAX_NAMED_COLUMNS, MAX_METRIC_VALUES);
	return 0;
}

/* Take each run's time from the event of that name, if the first run counted it. */
static bool time_by_event(struct recording *rec, const char *name)
{
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		double per_s = strcmp(metric_traits(rec, i).unit, "msec") ? 1e9 : 1e3;

		if (!is_named(rec->metric_names.items[i], name) || !(rec->runs[0].metrics[i] > 0))
			continue;
		for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
			run->time_s = run->metrics[i] / per_s;
		strlist_addf(&rec->notes, "From perf stat, timed by %s.", name);
		return true;
	}
	return false;
}

static void choose_time(const struct reader *reader)
{
	struct recording *rec = reader->rec;

	if (reader->intervals) {
		strlist_add(&rec->notes,
			    "From perf stat -I: a run is an interval, scaled to one second, so its time says nothing about speed.");
	} else if (time_by_event(rec, "duration_time")) {
		for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
			run->wall_s = run->time_s;
	} else {
		rec->target = TARGET_CPU;
		if (!time_by_event(rec, "task-clock") && !time_by_event(rec, "cpu-clock"))
			strlist_add(&rec->notes, isnan(rec->runs->time_s) ?
				    "From perf stat, with no time: add -e duration_time." :
				    "From perf stat, timed by how long the events were enabled.");
	}
}

static void take_notes(const struct reader *reader)
{
	struct strlist *notes = &reader->rec->notes;

	if (reader->averaged)
		strlist_add(notes,
			    "perf stat -r prints only the mean, which is one run here. Run perf once for each, with --append.");
	if (reader->least_pct < 99.5)
		strlist_addf(notes,
			     "perf multiplexed the events, and scaled them up from as little as %.0f%% of the time.",
			     reader->least_pct);
}

int perf_stat_read(struct recording *rec, const char *text, struct error *err)
{
	struct reader reader = { .rec = rec, .plain = perf_stat_is_plain(text), .least_pct = 100 };
	struct lines lines = { .rest = text };
	int ret = 0;

	recording_add_boot(rec, UNKNOWN_BOOT);
	while (!ret && lines_next(&lines))
		ret = read_line(&reader, &lines, err);
	lines_clear(&lines);
	finish_run(&reader);
	if (!ret && !rec->nr_runs)
		ret = error_set(err, -ENODATA, "has none of perf stat's counts; keep its whole report, or run it with -x,");
	if (!ret) {
		choose_time(&reader);
		take_notes(&reader);
	}
	names_clear(&reader.metrics);
	strlist_clear(&reader.cgroups);
	free(reader.counts);
	return ret;
}
