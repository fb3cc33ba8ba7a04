// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/benchmarks.h"
#include "util/alloc.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

static const struct {
	const char *name;
	const char *signs[3];	/* its output has one of them */
	void (*read)(const struct transcript *t, struct subtests *subtests);
} benchmarks[] = {
	{ "perf bench", { "' benchmark:", " benchmark..." }, read_perf_bench },
	{ "perf bench", { "." }, read_simple_perf_bench },
	{ "hackbench", { "Each sender will pass", "Running with " }, read_hackbench },
	{ "schbench", { "percentiles (usec)" }, read_schbench },
	{ "stress-ng", { "bogo ops" }, read_stress_ng },
	{ "will-it-scale", { "tasks,processes,processes_idle", "testcase:" }, read_will_it_scale },
	{ "sysbench", { "total number of events:" }, read_sysbench },
	{ "tbench", { "MB/sec" }, read_tbench },
	{ "netperf", { " TEST from " }, read_netperf },
	{ "cyclictest", { " Act:", "# Max Latencies:", "\"rt_test_version" }, read_cyclictest },
};

/* perf prints the decimal mark of its locale. Returns the end of the number. */
static const char *read_number(const char *text, bool comma_is_mark, double *value)
{
	const char *mark = text + strspn(text, DIGITS);
	char *end;

	*value = strtod(text, &end);
	if (!comma_is_mark || *mark != ',' || !isdigit((unsigned char)mark[1]))
		return end;
	*value += strtod(mark + 1, &end) / pow(10, (double)(end - mark - 1));
	return end;
}

bool line_matches(const char *line, const char *pattern, double *numbers)
{
	for (line += strspn(line, BLANKS); *pattern; pattern++) {
		if (*pattern == ' ') {
			line += strspn(line, BLANKS);
		} else if (*pattern == '*') {
			if (!*line)
				return false;
			line += strcspn(line, BLANKS);
		} else if (*pattern == '#') {
			if (!isdigit((unsigned char)*line))
				return false;
			line = read_number(line, pattern[1] != ',' || pattern[2] == ' ', numbers++);
		} else if (*line++ != *pattern) {
			return false;
		}
	}
	return true;
}

/* A benchmark that redraws its figures starts lines with terminal escapes. */
static const char *skip_escapes(const char *line)
{
	while (!strncmp(line, "\033[", 2)) {
		line += 2 + strspn(line + 2, DIGITS ";");
		line += !!*line;
	}
	return line;
}

static void split_lines(const char *output, struct strlist *lines)
{
	char *copy = xstrdup(output), *rest = copy;

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		size_t len = strlen(line);

		while (len && strchr(BLANKS, line[len - 1]))
			line[--len] = '\0';
		if (len)
			strlist_add(lines, skip_escapes(line));
	}
	free(copy);
}

static bool has_sign(const char *output, size_t benchmark)
{
	for (size_t i = 0; i < ARRAY_SIZE(benchmarks->signs); i++)
		if (benchmarks[benchmark].signs[i] && strstr(output, benchmarks[benchmark].signs[i]))
			return true;
	return false;
}

const char *benchmark_read(const char *output, const char *command, struct scores *scores)
{
	struct transcript transcript = { .command = command };
	struct subtests subtests = {};
	const char *name = NULL;

	split_lines(output, &transcript.lines);
	for (size_t i = 0; i < ARRAY_SIZE(benchmarks); i++) {
		subtests.benchmark = benchmarks[i].name;
		if (has_sign(output, i))
			benchmarks[i].read(&transcript, &subtests);
		if (!name && subtests.nr)
			name = benchmarks[i].name;
	}
	subtests_finish(&subtests, scores);
	strlist_clear(&transcript.lines);
	return name;
}
