// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "recording/benchmarks.h"
#include "util/alloc.h"

#define BLANKS " \t"

static const struct {
	const char *name;
	const char *sign;	/* in its output */
	void (*read)(const struct strlist *lines, struct scores *scores);
} benchmarks[] = {
	{ "perf bench", "' benchmark:", read_perf_bench },
	{ "hackbench", "Each sender will pass", read_hackbench },
	{ "hackbench", "Running with ", read_hackbench },
	{ "schbench", "percentiles (usec)", read_schbench },
	{ "stress-ng", "bogo ops", read_stress_ng },
	{ "will-it-scale", "tasks,processes,processes_idle", read_will_it_scale },
	{ "will-it-scale", "testcase:", read_will_it_scale },
	{ "sysbench", "total number of events:", read_sysbench },
	{ "tbench", "MB/sec", read_tbench },
	{ "netperf", " TEST from ", read_netperf },
	{ "cyclictest", " Act:", read_cyclictest },
	{ "cyclictest", "# Max Latencies:", read_cyclictest },
	{ "cyclictest", "\"rt_test_version", read_cyclictest },
};

bool line_matches(const char *line, const char *pattern, double *numbers)
{
	for (; *pattern; pattern++) {
		char *end;

		if (*pattern == ' ') {
			line += strspn(line, BLANKS);
		} else if (*pattern == '*') {
			if (!*line)
				return false;
			line += strcspn(line, BLANKS);
		} else if (*pattern == '#') {
			if (!isdigit((unsigned char)*line))
				return false;
			*numbers++ = strtod(line, &end);
			line = end;
		} else if (*line++ != *pattern) {
			return false;
		}
	}
	return true;
}

/* A benchmark that redraws its figures starts lines with terminal escapes. */
static const char *skip_lead(const char *line)
{
	for (;;) {
		line += strspn(line, BLANKS);
		if (strncmp(line, "\033[", 2))
			return line;
		line += 2 + strspn(line + 2, "0123456789;");
		line += !!*line;
	}
}

static void split_lines(const char *output, struct strlist *lines)
{
	char *copy = xstrdup(output), *rest = copy;

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		size_t len = strlen(line);

		while (len && strchr(BLANKS, line[len - 1]))
			line[--len] = '\0';
		if (len)
			strlist_add(lines, skip_lead(line));
	}
	free(copy);
}

/* "perf bench -f simple" prints the seconds and nothing else. */
static bool read_simple_perf(const struct strlist *lines, const char *command,
			     struct scores *scores)
{
	double seconds;

	if (!strstr(command, "perf") || !strstr(command, " bench ") || !strstr(command, " sched ") ||
	    lines->nr != 1 || !line_matches(lines->items[0], "#", &seconds))
		return false;
	scores_put(scores, seconds, "time[s lower score]");
	return true;
}

const char *benchmark_read(const char *output, const char *command, struct scores *scores)
{
	size_t before = scores->nr;
	struct strlist lines = {};
	const char *name = NULL;

	split_lines(output, &lines);
	for (size_t i = 0; !name && i < ARRAY_SIZE(benchmarks); i++) {
		if (strstr(output, benchmarks[i].sign))
			benchmarks[i].read(&lines, scores);
		if (scores->nr > before)
			name = benchmarks[i].name;
	}
	if (!name && read_simple_perf(&lines, command, scores))
		name = "perf bench";
	strlist_clear(&lines);
	return name;
}
