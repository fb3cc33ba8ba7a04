// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/api.h"
#include "import/go_bench.h"
#include "import/lines.h"

static bool is_result(const struct lines *lines)
{
	for (size_t i = 3; i < lines->words.nr; i++)
		if (!strcmp(lines_word(lines, i), "ns/op"))
			return !strncmp(lines_word(lines, i - 3), "Benchmark", strlen("Benchmark"));
	return false;
}

bool go_bench_recognise(const char *text)
{
	return strstr(text, "ns/op") && lines_any(text, is_result);
}

/* A run is one operation, of the geometric mean's length, however many Go chose to time. */
static int add_run(struct recording *rec, struct scores *scores, struct error *err)
{
	const struct score *time = scores_find(scores, "time_per_op");
	struct score *work = scores_find(scores, "iterations");
	struct run run = run_init(PHASE_MODEL);

	if (scores->refusal)
		return error_set(err, -EINVAL, "%s", scores->refusal);
	if (!time || !(time->value > 0))
		return error_set(err, -EINVAL,
				 "not every result is a Go benchmark's, with a time above 0 ns/op");
	if (work)
		work->metric.role = METRIC_INFO;
	run.probe_set = recording_add_probe_set(rec, NULL, 0);
	run.time_s = time->value * 1e-9;
	run.wall_s = run.time_s;
	scores_store(scores, rec, recording_add_run(rec, &run));
	return 0;
}

int go_bench_read(struct recording *rec, const char *text, struct error *err)
{
	struct scores *runs;
	int ret = 0;
	size_t nr;

	benchmark_read_runs(text, &runs, &nr);
	if (nr > MAX_RUNS)
		ret = error_set(err, -EFBIG, "more than %d runs", MAX_RUNS);
	recording_add_boot(rec, UNKNOWN_BOOT);
	rec->same_inputs = true;
	for (size_t i = 0; i < nr; i++) {
		ret = ret ?: add_run(rec, &runs[i], err);
		scores_clear(&runs[i]);
	}
	free(runs);
	return ret;
}
