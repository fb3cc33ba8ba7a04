// SPDX-License-Identifier: GPL-2.0
/* The output of scheduler benchmarks. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/benchmarks.h"
#include "util/api.h"

void read_hackbench(const struct transcript *t, struct subtests *subtests)
{
	const char *groups = "", *messages = "";

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i];
		struct scores figures = {};
		double seconds;
		char *setup;

		if (line_matches(line, "Running ", NULL) && strstr(line, "tasks"))
			groups = line;
		if (line_matches(line, "Each sender will pass", NULL))
			messages = line;
		if (!line_matches(line, "Time: #", &seconds))
			continue;
		scores_put(&figures, seconds, "time[s lower score]");
		setup = xasprintf("%s\n%s", groups, messages);
		subtests_add(subtests, "", setup, &figures);
		free(setup);
	}
}

/* schbench reports all along. A report replaces the one before, up to the end of its run. */
struct schbench_report {
	const char *name;
	const char *heading;
	struct scores scores;
};

static void schbench_line(struct schbench_report *report, const char *line)
{
	double v[2];

	line += strspn(line, "* \t");
	if (line_matches(line, "#th: #", v))
		scores_put(&report->scores, v[1], "%s_p%g[us lower%s]", report->name, v[0],
			   v[0] >= 90 ? " tail" : "");
	else if (line_matches(line, "min=#, max=#", v))
		scores_put(&report->scores, v[1], "%s_max[us lower info]", report->name);
}

static void schbench_end(struct schbench_report *report, struct scores *scores)
{
	for (size_t i = 0; i < report->scores.nr; i++)
		scores_put_score(scores, &report->scores.items[i]);
	scores_clear(&report->scores);
}

void read_schbench(const struct transcript *t, struct subtests *subtests)
{
	struct schbench_report reports[] = {
		{ .name = "wakeup", .heading = "Wakeup Latencies percentiles (usec)" },
		{ .name = "request", .heading = "Request Latencies percentiles (usec)" },
		{ .name = "latency", .heading = "Latency percentiles (usec)" },
	}, *report = NULL;

	for (size_t i = 0; i <= t->lines.nr; i++) {
		const char *line = i < t->lines.nr ? t->lines.items[i] : "";
		double rps = NAN, transfers = NAN;
		struct scores figures = {};

		if (line_matches(line, "average rps: #", &rps) || i == t->lines.nr ||
		    line_matches(line, "avg worker transfer: # ops/sec", &transfers)) {
			scores_put(&figures, rps, "rps[requests/s rate]");
			scores_put(&figures, transfers, "ops_per_s[ops/s rate]");
			for (size_t r = 0; r < ARRAY_SIZE(reports); r++)
				schbench_end(&reports[r], &figures);
			subtests_add(subtests, "", "", &figures);
			report = NULL;
		} else if (strstr(line, " percentiles (")) {
			report = NULL;
			/* Its JSON ends with no newline, so a heading need not start a line. */
			for (size_t r = 0; r < ARRAY_SIZE(reports); r++)
				if (strstr(line, reports[r].heading))
					report = &reports[r];
			if (report)
				scores_clear(&report->scores);
		} else if (report) {
			schbench_line(report, line);
		}
	}
}

static void put_thread(struct scores *scores, double average, double max, const char *unit)
{
	scores_put(scores, average, "latency_avg[%s lower]", unit);
	scores_put(scores, max, "latency_max[%s lower tail]", unit);
}

static void read_cyclictest_json(const struct strlist *lines, struct scores *scores)
{
	char *text = strlist_join(lines, "\n");
	char *start = memrchr(text, '{', (size_t)((strstr(text, "\"file_version\"") ?: text) - text));
	json_t *root = json_loads(start ?: strchrnul(text, '{'), JSON_DISABLE_EOF_CHECK, NULL), *thread;
	bool ns = json_integer_value(json_object_get(root, "resolution_in_ns"));
	const char *key;

	json_object_foreach(json_object_get(root, "thread"), key, thread) {
		json_t *average = json_object_get(thread, "avg"), *max = json_object_get(thread, "max");

		if (json_is_number(average) && json_is_number(max))
			put_thread(scores, json_number_value(average), json_number_value(max),
				   ns ? "ns" : "us");
	}
	json_decref(root);
	free(text);
}

/* Below a histogram, a line has a number for each thread. */
static void read_cyclictest_row(const char *line, const char *unit, struct scores *scores)
{
	bool max = !strncmp(line, "# Max Latencies:", 16);
	char *end;

	if (!max && strncmp(line, "# Avg Latencies:", 16))
		return;
	for (line += 16; ; line = end) {
		double value = strtod(line, &end);

		if (end == line)
			return;
		put_thread(scores, max ? NAN : value, max ? value : NAN, unit);
	}
}

/* The unit that the options in @command ask for, or "" if it does not show them. */
static const char *commanded_unit(const char *command)
{
	const char *at = strstr(command, "cyclictest");

	if (!at || !strstr(at, " -"))
		return "";
	for (; (at = strstr(at, " -")); at += 2)
		if (!strncmp(at, " --ns", 5) || at[2 + strspn(at + 2, "mnqrRSstuUvx")] == 'N')
			return "ns";
	return "us";
}

/* Nanoseconds are padded to eight places, and microseconds to five. */
static const char *printed_unit(const char *average, const char *command)
{
	size_t blanks = strspn(average, " "), width = blanks + strspn(average + blanks, "0123456789");

	if (width == 8 && blanks)
		return "ns";
	return *commanded_unit(command) ? commanded_unit(command) : width >= 8 ? "ns" : "us";
}

/* Without -q each thread's line is redrawn, and the last one counts. */
static void read_cyclictest_threads(const struct transcript *t, struct subtests *subtests)
{
	struct names seen = {};

	for (size_t i = t->lines.nr; i--;) {
		const char *line = t->lines.items[i], *average = strstr(line, "Avg:");
		size_t before = seen.list.nr;
		struct scores figures = {};
		char thread[32];
		double v[2];

		if (!average || sscanf(line, " T:%31[^)]", thread) != 1 ||
		    !line_matches(average, "Avg: # Max: #", v) || names_add(&seen, thread) < before)
			continue;
		put_thread(&figures, v[0], v[1], printed_unit(average + strlen("Avg:"), t->command));
		subtests_add(subtests, "", "", &figures);
	}
	names_clear(&seen);
}

void read_cyclictest(const struct transcript *t, struct subtests *subtests)
{
	size_t before = subtests->nr;
	struct scores figures = {};

	read_cyclictest_json(&t->lines, &figures);
	if (!figures.nr)
		read_cyclictest_threads(t, subtests);
	for (size_t i = 0, json = figures.nr; !json && subtests->nr == before && i < t->lines.nr; i++)
		read_cyclictest_row(t->lines.items[i], commanded_unit(t->command), &figures);
	subtests_add(subtests, "", "", &figures);
}
