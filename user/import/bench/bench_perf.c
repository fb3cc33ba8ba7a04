// SPDX-License-Identifier: GPL-2.0
/* The output of perf bench. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "import/bench/benchmarks.h"
#include "util/api.h"

/* Of those that a suite prints, the first is its score. The total time has only three decimals. */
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
	{ "Avg per-thread latency (waking * threads) in # ms", "time[s lower score]", 1e-3 },
	{ "# GB/sec", "bandwidth[MB/s higher score]", 1024 },
	{ "# MB/sec", "bandwidth[MB/s higher score]", 1 },
	{ "# KB/sec", "bandwidth[MB/s higher score]", 1.0 / 1024 },
	{ "# bytes/sec", "bandwidth[MB/s higher score]", 1.0 / 1024 / 1024 },
	{ "# cycles/byte", "cycles_per_byte[cycles/B lower score]", 1 },
	/* numa's gigabyte is 10^9 bytes. */
	{ "* #, GB/sec, total-speed", "bandwidth[GB/s higher score]", 1 },
};

struct suite {
	char name[64];
	char function[64];	/* of mem, which tries several */
	char setup[256];
	struct scores figures[ARRAY_SIZE(results)];
};

static void suite_end(struct suite *suite, struct subtests *subtests)
{
	char name[sizeof(suite->name) + sizeof(suite->function)];
	size_t r = 0;

	snprintf(name, sizeof(name), "%s%s%s", suite->name, *suite->function ? "." : "",
		 suite->function);
	while (r + 1 < ARRAY_SIZE(results) && !suite->figures[r].nr)
		r++;
	subtests_add(subtests, name, suite->setup, &suite->figures[r]);
	for (r = 0; r < ARRAY_SIZE(results); r++)
		scores_clear(&suite->figures[r]);
	*suite->setup = '\0';
}

/* "# Running 'sched/pipe' benchmark:" or, under "all", "# Running sched/pipe benchmark..." */
static bool is_heading(const char *line)
{
	return !strncmp(line, "# Running ", 10) && strchr(line, '/') && strstr(line, " benchmark");
}

static void suite_read(struct suite *suite, const char *line)
{
	const char *summary = line_matches(line, "Run summary [PID", NULL) ? strchr(line, ']') : NULL;
	size_t used = strlen(suite->setup);
	double value;

	/* A summary has addresses, in brackets. */
	if (summary || *line == '#')
		snprintf(suite->setup + used, sizeof(suite->setup) - used, "%.*s",
			 (int)strcspn(summary ?: line, "("), summary ?: line);
	for (size_t r = 0; r < ARRAY_SIZE(results); r++)
		if (line_matches(line, results[r].pattern, &value))
			scores_put(&suite->figures[r], value * results[r].scale, "%s",
				   results[r].metric);
}

void read_perf_bench(const struct transcript *t, struct subtests *subtests)
{
	struct suite suite = {};

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i];

		if (is_heading(line)) {
			suite_end(&suite, subtests);
			suite = (struct suite){};
			sscanf(strchr(line, '/'), "/%63[^' ]", suite.name);
		} else if (!strncmp(line, "# function '", 12)) {
			suite_end(&suite, subtests);
			sscanf(line + 12, "%63[^']", suite.function);
		} else if (line_matches(line + strspn(line, " #"), "Running *", NULL) &&
			   strstr(line, "\"perf bench numa")) {
			suite_end(&suite, subtests);
			sscanf(line, " # Running %63[^,]", suite.function);
		} else if (*suite.name) {
			suite_read(&suite, line);
		}
	}
	suite_end(&suite, subtests);
}

/* "perf bench -f simple" prints the seconds and nothing else. */
void read_simple_perf_bench(const struct transcript *t, struct subtests *subtests)
{
	struct scores figures = {};
	double seconds;

	if (strstr(t->command, "perf") && strstr(t->command, " bench ") &&
	    strstr(t->command, " sched ") && t->lines.nr == 1 &&
	    line_matches(t->lines.items[0], "#", &seconds))
		scores_put(&figures, seconds, "time[s lower score]");
	subtests_add(subtests, "", "", &figures);
}
