// SPDX-License-Identifier: GPL-2.0
/* The output of benchmarks that apply a load for a fixed time. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "import/bench/benchmarks.h"
#include "util/api.h"

void read_stress_ng(const struct transcript *t, struct subtests *subtests)
{
	bool in_table = false;

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i];
		/* With --log-brief, only the heading above it marks a row. */
		const char *prefix = strstr(line, "stress-ng") ? strstr(line, "] ") : NULL;
		const char *row = prefix ? prefix + 2 : line;
		struct scores figures = {};
		char name[64];
		double v[6];

		/* bogo ops; real, user and system time; ops/s by real and by CPU time */
		if (!line_matches(row, "* # # # # # #", v) || sscanf(row, "%63s", name) != 1) {
			in_table = strstr(line, "bogo ops") || (in_table && strstr(line, "(secs)"));
		} else if (prefix || in_table) {
			scores_put(&figures, v[4], "ops_per_s[ops/s rate]");
			scores_put(&figures, v[0], "ops[ops work]");
			subtests_add(subtests, name, "", &figures);
		}
	}
}

/* runtest.py's table has a row for each number of tasks, the largest last. */
static void read_scaling(const struct strlist *lines, size_t i, struct subtests *subtests)
{
	double v[5], processes = 0, threads = 0;
	struct scores figures = {};
	char setup[32];

	/* Each table may be of another test case, which it does not name. */
	snprintf(setup, sizeof(setup), "%zu", i);
	while (++i < lines->nr && !line_matches(lines->items[i], "tasks,processes,", NULL)) {
		if (line_matches(lines->items[i], "#,#,#,#,#,", v)) {
			processes = v[1];
			threads = v[3];
		}
	}
	/* It prints 0 for the kind that it did not run. */
	if (processes > 0)
		scores_put(&figures, processes, "process_ops_per_s[ops/s rate]");
	if (threads > 0)
		scores_put(&figures, threads, "thread_ops_per_s[ops/s higher%s]",
			   processes > 0 ? "" : " rate");
	subtests_add(subtests, "", setup, &figures);
}

void read_will_it_scale(const struct transcript *t, struct subtests *subtests)
{
	const char *name = NULL;

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i];
		struct scores figures = {};
		double average;

		if (line_matches(line, "tasks,processes,", NULL))
			read_scaling(&t->lines, i, subtests);
		if (line_matches(line, "testcase:", NULL))
			name = strchr(line, ':') + 1;
		if (name && line_matches(line, "average:#", &average)) {
			scores_put(&figures, average, "ops_per_s[ops/s rate]");
			subtests_add(subtests, name, "", &figures);
		}
	}
}

/*
 * One invocation. A checkpoint report is of the events since the one before,
 * but its time is since the start.
 */
struct sysbench {
	const char *name;
	char setup[256];
	bool checkpoint;	/* the report being read is one */
	bool finished;		/* the last report has begun */
	double seconds;
	double events;		/* of that report */
	double all_events;
	double average_sum;	/* weighted by events, like the next */
	double percentile_sum;
	double percentile;
	double max;
};

static void sysbench_end(struct sysbench *s, struct subtests *subtests)
{
	struct scores figures = {};

	if (s->finished) {
		scores_put(&figures, s->all_events / s->seconds, "events_per_s[events/s rate]");
		scores_put(&figures, s->all_events, "events[events work]");
		/* With two decimals, 0.00 is too small to tell, and not zero. */
		if (s->average_sum > 0)
			scores_put(&figures, s->average_sum / s->all_events, "latency_avg[ms lower]");
		if (s->max > 0)
			scores_put(&figures, s->max, "latency_max[ms lower info]");
		if (s->percentile_sum > 0)
			scores_put(&figures, s->percentile_sum / s->all_events,
				   "latency_p%g[ms lower tail]", s->percentile);
	}
	subtests_add(subtests, s->name ?: "", s->setup, &figures);
	*s = (struct sysbench){};
}

static void sysbench_setup(struct sysbench *s, const char *line)
{
	static const char *const kinds[][2] = {
		{ "CPU speed:", "cpu" }, { "Running memory speed test", "memory" },
		{ "File operations:", "fileio" }, { "SQL statistics:", "oltp" },
	};
	static const char *const options[] = {
		"Number of threads:", "Prime numbers limit:", "block size:", "operation:", "scope:",
		"Block size", "Doing ",
	};
	size_t used = strlen(s->setup);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (line_matches(line, kinds[i][0], NULL))
			s->name = kinds[i][1];
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (line_matches(line, options[i], NULL))
			snprintf(s->setup + used, sizeof(s->setup) - used, "%s", line);
}

static void sysbench_report(struct sysbench *s, const char *line)
{
	double v[2];

	if (strstr(line, "Checkpoint report:")) {
		s->checkpoint = true;
	} else if (line_matches(line, "total time: #s", v) ||
		   line_matches(line, "time elapsed: #s", v)) {
		s->seconds = v[0];
	} else if (line_matches(line, "total number of events: #", v)) {
		s->events = v[0];
		s->all_events += v[0];
		s->finished = !s->checkpoint;
		s->checkpoint = false;
	} else if (line_matches(line, "avg: #", v)) {
		s->average_sum += v[0] * s->events;
	} else if (line_matches(line, "max: #", v)) {
		s->max = fmax(s->max, v[0]);
	} else if (line_matches(line, "#th percentile: #", v)) {
		s->percentile = v[0];
		s->percentile_sum += v[1] * s->events;
	}
}

void read_sysbench(const struct transcript *t, struct subtests *subtests)
{
	struct sysbench s = {};

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i];
		double v;

		if (line_matches(line, "Number of threads:", NULL) ||
		    (s.finished && (line_matches(line, "total time: #s", &v) ||
				    line_matches(line, "time elapsed: #s", &v)))) {
			/* Parallel copies print all their options first, and then their reports. */
			struct sysbench next = { .name = s.name };

			memcpy(next.setup, s.setup, sizeof(s.setup));
			sysbench_end(&s, subtests);
			if (!strstr(line, "threads"))
				s = next;
		}
		sysbench_setup(&s, line);
		sysbench_report(&s, line);
	}
	sysbench_end(&s, subtests);
}

void read_tbench(const struct transcript *t, struct subtests *subtests)
{
	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i], *max = strstr(line, "max_latency=");
		struct scores figures = {};
		char setup[64];
		double value;

		if (!line_matches(line, "Throughput # MB/sec", &value))
			continue;
		scores_put(&figures, value, "throughput[MB/s rate]");
		if (max && line_matches(max, "max_latency=#", &value))
			scores_put(&figures, value, "latency_max[ms lower tail]");
		/* The clients and processes. */
		line = strstr(line, "MB/sec");
		snprintf(setup, sizeof(setup), "%.*s", max > line ? (int)(max - line) : 60, line);
		subtests_add(subtests, "", setup, &figures);
	}
}
