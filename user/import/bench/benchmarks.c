// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/bench/benchmarks.h"
#include "util/api.h"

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

	transcript_split(&transcript, output);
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
