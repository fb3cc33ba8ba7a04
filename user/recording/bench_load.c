// SPDX-License-Identifier: GPL-2.0
/* The output of benchmarks that apply a load for a fixed time. */
#include <math.h>
#include <string.h>

#include "recording/benchmarks.h"

void read_stress_ng(const struct strlist *lines, struct scores *scores)
{
	struct scores rates = {};
	double ops = 0, log_sum = 0;

	for (size_t i = 0; i < lines->nr; i++) {
		const char *name = strstr(lines->items[i], "] ");
		double v[6];

		/* bogo ops; real, user and system time; ops/s by real and by CPU time */
		if (!name || !strstr(lines->items[i], "stress-ng") ||
		    !line_matches(name, "] * # # # # # #", v))
			continue;
		name += 1 + strspn(name + 1, " ");
		scores_put(&rates, v[4], "%.*s", (int)strcspn(name, " ["), name);
		ops += v[0];
	}
	for (size_t i = 0; i < rates.nr; i++)
		log_sum += log(rates.items[i].value);
	if (rates.nr)
		scores_put(scores, rates.nr == 1 ? rates.items[0].value :
						   exp(log_sum / (double)rates.nr),
			   "ops_per_s[ops/s rate]");
	/* The operations of different stressors do not add up. */
	if (rates.nr == 1)
		scores_put(scores, ops, "ops[ops work]");
	for (size_t i = 0; rates.nr > 1 && i < rates.nr; i++)
		scores_put(scores, rates.items[i].value, "%s.ops_per_s[ops/s higher]",
			   rates.items[i].name);
	scores_clear(&rates);
}

void read_will_it_scale(const struct strlist *lines, struct scores *scores)
{
	double v[5], processes = 0, threads = 0;

	for (size_t i = 0; i < lines->nr; i++) {
		if (line_matches(lines->items[i], "average:#", v))
			scores_put(scores, v[0], "ops_per_s[ops/s rate]");
		/* runtest.py's table has a row for each number of tasks, the largest last. */
		if (line_matches(lines->items[i], "#,#,#,#,#,", v)) {
			processes = v[1];
			threads = v[3];
		}
	}
	/* It prints 0 for the kind that it did not run. */
	if (processes > 0)
		scores_put(scores, processes, "process_ops_per_s[ops/s rate]");
	if (threads > 0)
		scores_put(scores, threads, "thread_ops_per_s[ops/s higher%s]",
			   processes > 0 ? "" : " rate");
}

void read_sysbench(const struct strlist *lines, struct scores *scores)
{
	double v[2], seconds = NAN;

	for (size_t i = 0; i < lines->nr; i++) {
		const char *line = lines->items[i];

		if (line_matches(line, "total time: #s", v) || line_matches(line, "time elapsed: #s", v))
			seconds = v[0];
		if (line_matches(line, "total number of events: #", v)) {
			scores_put(scores, v[0] / seconds, "events_per_s[events/s rate]");
			scores_put(scores, v[0], "events[events work]");
		}
		/* With two decimals, 0.00 is too small to tell, and not zero. */
		if (line_matches(line, "avg: #", v) && v[0] > 0)
			scores_put(scores, v[0], "latency_avg[ms lower]");
		if (line_matches(line, "max: #", v) && v[0] > 0)
			scores_put(scores, v[0], "latency_max[ms lower info]");
		if (line_matches(line, "#th percentile: #", v) && v[1] > 0)
			scores_put(scores, v[1], "latency_p%g[ms lower tail]", v[0]);
	}
}

void read_tbench(const struct strlist *lines, struct scores *scores)
{
	for (size_t i = 0; i < lines->nr; i++) {
		const char *max = strstr(lines->items[i], "max_latency=");
		double value;

		if (!line_matches(lines->items[i], "Throughput # MB/sec", &value))
			continue;
		scores_put(scores, value, "throughput[MB/s rate]");
		if (max && line_matches(max, "max_latency=#", &value))
			scores_put(scores, value, "latency_max[ms lower tail]");
	}
}
