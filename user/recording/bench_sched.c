// SPDX-License-Identifier: GPL-2.0
/* The output of scheduler benchmarks. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/benchmarks.h"
#include "util/alloc.h"

#define MAX_THREADS 8192

void read_hackbench(const struct strlist *lines, struct scores *scores)
{
	double seconds;

	for (size_t i = 0; i < lines->nr; i++)
		if (line_matches(lines->items[i], "Time: #", &seconds))
			scores_put(scores, seconds, "time[s lower score]");
}

void read_perf_bench(const struct strlist *lines, struct scores *scores)
{
	/* The first that is found is the score. The total time has only three decimals. */
	static const struct {
		const char *pattern;
		const char *metric;
		double scale;
	} results[] = {
		{ "# usecs/op", "time_per_op[us lower score]", 1 },
		{ "Total time: # [sec]", "time[s lower score]", 1 },
		{ "Averaged # operations/sec", "ops_per_s[ops/s rate]", 1 },
		{ "Wokeup * of * threads in # ms", "time[s lower score]", 1e-3 },
		{ "Requeued * of * threads in # ms", "time[s lower score]", 1e-3 },
		{ "# GB/sec", "bandwidth[MB/s higher score]", 1024 },
		{ "# MB/sec", "bandwidth[MB/s higher score]", 1 },
	};
	size_t before = scores->nr;
	double value;

	for (size_t r = 0; r < ARRAY_SIZE(results) && scores->nr == before; r++)
		for (size_t i = 0; i < lines->nr; i++)
			if (line_matches(lines->items[i], results[r].pattern, &value))
				scores_put(scores, value * results[r].scale, "%s", results[r].metric);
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

	line += strspn(line, "* ");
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

void read_schbench(const struct strlist *lines, struct scores *scores)
{
	struct schbench_report reports[] = {
		{ .name = "wakeup", .heading = "Wakeup Latencies percentiles (usec)" },
		{ .name = "request", .heading = "Request Latencies percentiles (usec)" },
		{ .name = "latency", .heading = "Latency percentiles (usec)" },
	}, *report = NULL;

	for (size_t i = 0; i <= lines->nr; i++) {
		const char *line = i < lines->nr ? lines->items[i] : "";
		double rps = NAN;

		if (line_matches(line, "average rps: #", &rps) || i == lines->nr) {
			scores_put(scores, rps, "rps[requests/s rate]");
			for (size_t r = 0; r < ARRAY_SIZE(reports); r++)
				schbench_end(&reports[r], scores);
		} else if (strstr(line, " percentiles (")) {
			report = NULL;
			for (size_t r = 0; r < ARRAY_SIZE(reports); r++)
				if (line_matches(line, reports[r].heading, NULL))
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
	json_t *root = json_loads(strchrnul(text, '{'), JSON_DISABLE_EOF_CHECK, NULL), *thread;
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
static void read_cyclictest_row(const char *line, struct scores *scores)
{
	bool max = !strncmp(line, "# Max Latencies:", 16);
	char *end;

	if (!max && strncmp(line, "# Avg Latencies:", 16))
		return;
	for (line += 16; ; line = end) {
		double value = strtod(line, &end);

		if (end == line)
			return;
		put_thread(scores, max ? NAN : value, max ? value : NAN, "us");
	}
}

void read_cyclictest(const struct strlist *lines, struct scores *scores)
{
	bool seen[MAX_THREADS] = {};
	size_t before = scores->nr;

	read_cyclictest_json(lines, scores);
	if (scores->nr > before)
		return;
	/* Without -q each thread's line is redrawn, and the last one counts. */
	for (size_t i = lines->nr; i--;) {
		const char *line = lines->items[i], *figures = strstr(line, "Avg:");
		double thread, v[2];

		read_cyclictest_row(line, scores);
		if (!figures || !line_matches(line, "T: #", &thread) || thread >= MAX_THREADS ||
		    seen[(size_t)thread] || !line_matches(figures, "Avg: # Max: #", v))
			continue;
		seen[(size_t)thread] = true;
		put_thread(scores, v[0], v[1], "us");
	}
}
