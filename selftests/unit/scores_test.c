// SPDX-License-Identifier: GPL-2.0
/* Benchmark output, --metric, and what a metric's spelling means. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "import/bench/benchmarks.h"
#include "import/bench/score_pattern.h"
#include "ktap.h"
#include "util/alloc.h"
#include "util/file.h"

#define SAMPLES "../shared/data/bench-output/"

/* A NULL metric stands for no figure at all, and a value of NAN for none of that name. */
struct expected {
	const char *input;
	const char *benchmark;
	const char *metric;
	double value;
};

static const char *command = "perf bench -f simple sched pipe; cyclictest -q";

static void check_output(const char *output, const struct expected *want)
{
	struct scores scores = {};
	const char *name = benchmark_read(output, command, &scores);
	struct metric metric;

	printf("# %.*s: %s\n", (int)strcspn(want->input, "\r\n"), want->input, want->metric ?: "none");
	if (want->metric) {
		char *metric_name = metric_parse(want->metric, &metric);
		const struct score *score = scores_find(&scores, metric_name);

		CHECK_CONTAINS(name, want->benchmark);
		if (isnan(want->value)) {
			CHECK(!score);
		} else if (CHECK(score)) {
			CHECK_NEAR(score->value, want->value, want->value * 1e-4);
			CHECK(!strcmp(score->metric.unit, metric.unit));
			CHECK_EQ(score->metric.better, metric.better);
			CHECK_EQ(score->metric.role, metric.role);
		}
		free(metric_name);
	} else {
		CHECK(!name && !scores.nr);
	}
	scores_clear(&scores);
}

static void check_file(const char *directory, const struct expected *want)
{
	char *path = xasprintf("%s%s", directory, want->input), *output = NULL;
	int fd = open(path, O_RDONLY);
	size_t size;

	if (CHECK(fd >= 0) && CHECK(!file_read_all(fd, 1 << 20, &output, &size)))
		check_output(output, want);
	if (fd >= 0)
		close(fd);
	free(output);
	free(path);
}

static void real_samples(void)
{
	static const struct expected samples[] = {
		{ "local/hackbench-thread-pipe.txt", "hackbench", "time[s score]", 0.040 },
		{ "lkp/hackbench_hackbench.txt", "hackbench", "time[s score]", 10.272875 },
		{ "local/perf-bench-sched-messaging.txt", "perf", "time[s score]", 0.097 },
		{ "local/perf-bench-sched-pipe.txt", "perf", "time_per_op[us score]", 11.6946 },
		{ "local/perf-bench-sched-pipe-simple.txt", "perf", "time[s score]", 0.136 },
		{ "lkml/schbench-old-good.txt", "schbench", "latency_p50[us]", 180 },
		{ "lkml/schbench-old-bad.txt", "schbench", "latency_p99[us tail]", 12688 },
		{ "schbench-readme/schbench-new.txt", "schbench", "wakeup_p99.9[us tail]", 909 },
		{ "schbench-readme/schbench-new.txt", "schbench", "request_p50[us]", 16864 },
		{ "lkp/schbench_01.txt", "schbench", "rps[requests/s rate]", 16686.33 },
		{ "hwbench/stress-ng-v17.txt", "stress-ng", "ops_per_s[ops/s rate]", 1534.09 },
		{ "hwbench/stress-ng-v02103b.txt", "stress-ng", "ops[ops work]", 3257280 },
		{ "pkb/stress_ng_output.txt", "stress-ng", "ops_per_s[ops/s rate]", 4485.82 },
		{ "lkp/stress-ng_01.txt", "stress-ng", "memrate.ops_per_s[ops/s]", 43.58 },
		{ "lkp/stress-ng_02.txt", "stress-ng", "ops_per_s[ops/s rate]", 52.64 },
		{ "lkp/stress-ng_07.txt", "stress-ng", "ops[ops work]", 9904436 },
		{ .input = "lkp/stress-ng_04.txt" },
		{ "lkp/stress-ng_03.txt", "stress-ng", "ops_per_s[ops/s rate]", 1082381.11 },
		{ "lkp/stress-ng_05.txt", "stress-ng", "ops_per_s[ops/s rate]", 491240.30 },
		{ "lkp/stress-ng_06.txt", "stress-ng", "ops_per_s[ops/s rate]", 27.70 },
		{ "lkp/stress-ng_08.txt", "stress-ng", "ops_per_s[ops/s rate]", 2860967.69 },
		{ "lkp/perf-bench-sched-messaging_01.txt", "perf", "time[s score]", 0.055 },
		{ "lkp/hackbench_hackbench-multi-instance.txt", "hackbench", "hackbench-1.time[s]", 803.73 },
		{ "lkp/schbench_01.txt", "schbench", "request_p99[us tail]", 11429.33 },
		{ "local/hackbench-process-socket.txt", "hackbench", "time[s score]", 0.076 },
		{ "pkb/sysbench-memory-output-sample.txt", "sysbench", "events_per_s[events/s rate]", 4687872 },
		{ .input = "pkb/netperf_results.json" },
		{ "lkp/will-it-scale_1.txt", "will", "process_ops_per_s[ops/s rate]", 1200363 },
		{ .input = "lkp/will-it-scale_2.txt" },
		{ "lkp/tbench_01.txt", "tbench", "throughput[MB/s rate]", 22314.2 },
		{ "lkp/tbench_02.txt", "tbench", "latency_max[ms tail]", 0.47 },
		{ "lkp/netperf_netperf.txt", "netperf", "throughput[10^6bits/s rate]", 7954.4 },
		{ "lkp/netperf_netperf-recv.txt", "netperf", "throughput[10^6bits/sec rate]", 61236.09 },
		{ "pkb/netperf_results.txt", "netperf", "throughput[Trans/s rate]", 2217.06 },
		{ "pkb/netperf_results.txt", "netperf", "latency_p99[us tail]", 589 },
		{ "pkb/sysbench-output-sample.txt", "sysbench", "events_per_s[events/s rate]", 986.56 },
		{ "pkb/sysbench-output-sample.txt", "sysbench", "latency_p100[ms tail]", 116.8 },
		{ "local/cyclictest-quiet.txt", "cyclictest", "latency_avg[us]", 68 },
		{ "local/cyclictest-histogram.txt", "cyclictest", "latency_max[us tail]", 2009 },
		{ "local/cyclictest.json", "cyclictest", "latency_avg[us]", 68.37 },
	};

	if (access(SAMPLES, R_OK)) {
		ktap_skip("no ../shared");
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(samples); i++)
		check_file(SAMPLES, &samples[i]);
}

#define RR "MIGRATED TCP REQUEST/RESPONSE TEST from a\n"
#define RR_TABLE "Socket Size   Request  Resp.   Elapsed  Trans.\n" \
		 "Send   Recv   Size     Size    Time     Rate\n" \
		 "bytes  Bytes  bytes    bytes   secs.    per sec\n\n"
#define HACKBENCH(groups, time) "Running in process mode with " groups " groups (== 40 tasks)\n" \
				"Each sender will pass 100 messages\nTime: " time "\n"
#define WAKEUP(p99) "Wakeup Latencies percentiles (usec)\n\t* 99.0th: " p99 "\n\tmin=1, max=9\n"
#define SYSBENCH(events) "total time: 10.0s\ntotal number of events: " events "\navg: 1.00\n"

static void netperf_is_read_by_its_headings(void)
{
	static const struct expected shapes[] = {
		{ RR "Send   Recv   Size    Size   Time    10^6bits local  remote\n"
		  "bytes  bytes  bytes   bytes  secs.   per sec  % S    % S\n\n"
		  "16384  87380  1       1      10.00   0.52    24.10  24.10 brand\n16384  87380\n",
		  "netperf", "throughput[10^6bits/sec rate]", 0.52 },
		{ RR "Send   Recv   Size    Size   Time    usecs    local  remote\n"
		  "bytes  bytes  bytes   bytes  secs.   per tran % S    % S\n\n"
		  "16384  87380  1       1      10.00   31.25    24.10  24.10\n",
		  "netperf", "round_trip[us]", 31.25 },
		{ RR "!!! WARNING\n!!! Desired confidence was not achieved\n"
		  "Throughput 99th         Stddev       Throughput\n"
		  "           Percentile   Latency      Units\n"
		  "           Latency      Microseconds\n           Microseconds\n"
		  "900.50     70           3.25         Trans/s\n",
		  "netperf", "latency_p99[us tail]", 70 },
		{ RR "Some remark\nStddev       Throughput\nLatency\nMicroseconds\n\n3.25         900.50\n",
		  "netperf", "throughput[rate]", 900.5 },
		{ .input = RR "Stddev       Elapsed\nLatency      Time\nMicroseconds (sec)\n\n3.25         10.00\n" },
		{ RR "Protocol,Command Line,Throughput\nTCP,\"netperf -o a,b\",7.50\n",
		  "netperf", "throughput[rate]", 7.5 },
		{ RR RR "THROUGHPUT=10\nTHROUGHPUT_UNITS=Trans/s\nTHROUGHPUT=20\nTHROUGHPUT_UNITS=Trans/s\n",
		  "netperf", "throughput[Trans/s rate]", 15 },
		{ RR RR_TABLE "16384 131072 1024 1024 10.00 100.00\n16384 131072\n"
		  RR RR_TABLE "16384 131072 1 1 10.00 400.00\n16384 131072\n",
		  "netperf", "tcp_request_response-1.throughput[Trans/s]", 400 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		check_output(shapes[i].input, &shapes[i]);
}

static void different_results_are_kept_apart(void)
{
	static const struct expected shapes[] = {
		{ HACKBENCH("10", "9") HACKBENCH("2", "1"), "hackbench", "time[s score]", 3 },
		{ HACKBENCH("10", "9") HACKBENCH("2", "1"), "hackbench", "hackbench-2.time[s]", 9 },
		{ HACKBENCH("1", "2") "Throughput 5 MB/sec  1 clients\n", "", "hackbench.time[s]", 2 },
		{ HACKBENCH("1", "2") "Throughput 5 MB/sec  1 clients\n", "", "tbench.throughput[MB/s]", 5 },
		{ "Throughput 4 MB/sec  1 clients  max_latency=1\nThroughput 9 MB/sec  8 clients  max_latency=2\n",
		  "tbench", "throughput[MB/s rate]", 6 },
		{ "testcase:Page faults\naverage:4\ntestcase:getppid\naverage:900\n",
		  "will", "Page_faults.ops_per_s[ops/s]", 4 },
		{ "Number of threads: 1\nCPU speed:\n" SYSBENCH("40")
		  "Number of threads: 1\nRunning memory speed test\n" SYSBENCH("9000"),
		  "sysbench", "cpu.events_per_s[events/s]", 4 },
		{ "Number of threads: 1\nNumber of threads: 1\n" SYSBENCH("40") SYSBENCH("60"),
		  "sysbench", "events_per_s[events/s rate]", 5 },
		{ .input = "[ 10s ] Checkpoint report:\n" SYSBENCH("40") },
		{ "T: 0 (1) C: 1 Act: 1 Avg:   10 Max: 90\nT: 0 (2) C: 9 Act: 1 Avg:   20 Max: 30\n",
		  "cyclictest", "latency_max[us tail]", 90 },
		{ "# Running 'syscall/basic' benchmark:\nTotal time: 0.000 [sec]\n0,227000 usecs/op\n",
		  "perf", "time_per_op[us score]", 0.227 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		check_output(shapes[i].input, &shapes[i]);
}

/* Below a histogram, nothing but the command tells nanoseconds from microseconds. */
static void cyclictest_unit_is_not_guessed(void)
{
	static const char *const pairs[][2] = {
		{ "cyclictest -h 100 -qN", "latency_max[ns tail]" },
		{ "cyclictest --nsecs -h 100", "latency_max[ns tail]" },
		{ "cyclictest -h 100", "latency_max[us tail]" },
		{ "./script", "latency_max[tail]" },
	};
	const char *usual = command;

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		struct expected want = { "# Max Latencies: 00090\n", "cyclictest", pairs[i][1], 90 };

		command = pairs[i][0];
		check_output(want.input, &want);
	}
	command = usual;
}

static void other_shapes(void)
{
	static const struct expected shapes[] = {
		{ "Each sender will pass 1\r\nTime: 1.5\r\nTime: 2.5\r\n", "hackbench", "time[s score]", 2 },
		{ RR RR_TABLE "16384 131072 1 1 10.00 26517.65\n16384 131072\n",
		  "netperf", "throughput[Trans/s rate]", 26517.65 },
		{ "OMNI Send TEST from a\nTHROUGHPUT=12.5\nTHROUGHPUT_UNITS=Trans/s\nP99_LATENCY=-1\n",
		  "netperf", "throughput[Trans/s rate]", 12.5 },
		{ "testcase:x\nwarmup\nmin:1 max:2 total:3\nmeasurement\naverage:4200\n",
		  "will", "ops_per_s[ops/s rate]", 4200 },
		{ "# Running 'futex/hash' benchmark:\nAveraged 9000 operations/sec (+- 1%)\n",
		  "perf", "ops_per_s[ops/s rate]", 9000 },
		{ "T: 0 (1) C: 1 Min: 1 Act: 1 Avg: 90 Max: 90\n\033[3AT: 0 (1) C: 9 Min: 1 Act: 1 Avg: 20 Max: 90\n",
		  "cyclictest", "latency_avg[us]", 20 },
		{ WAKEUP("5") "current rps: 8.00\n" WAKEUP("7")
		  "RPS percentiles (requests)\n\t99.0th: 3000\n\tmin=1, max=3000\naverage rps: 9.00\n",
		  "schbench", "wakeup_p99[us tail]", 7 },
		{ .input = WAKEUP("5") "current rps: 8.00\n" },
		{ "stress-ng: metrc: [1] bogo ops\nstress-ng: metrc: [1] a 1 1 1 1 4 1\nstress-ng: metrc: [1] b 1 1 1 1 9 1\n",
		  "stress-ng", "ops_per_s[ops/s rate]", 6 },
		{ .input = "Time: 12:30\n5 MB/sec\n" },
		{ .input = "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		check_output(shapes[i].input, &shapes[i]);
}

static double pattern_value(const char *spec, const char *output)
{
	struct score_patterns patterns = {};
	struct scores scores = {};
	struct error err;
	double value;

	CHECK(!score_patterns_parse(&patterns, spec, &err));
	score_patterns_read(&patterns, output, &scores);
	value = scores.nr ? scores.items[0].value : NAN;
	scores_clear(&scores);
	score_patterns_clear(&patterns);
	return value;
}

static void patterns_find_numbers(void)
{
	CHECK_EQ(pattern_value("a=p99=([0-9.]+)", "p99=1\np50=2 p99=3.5\n"), 3.5);
	CHECK_EQ(pattern_value("a=^done ([\\d.]+)s", "done 0.25s\nnot done 9s\n"), 0.25);
	CHECK_EQ(pattern_value("a=ops: \\d+", "7 ops: 42\n"), 42);
	CHECK_EQ(pattern_value("a=is (.*) now", "is 1,234,567.5 now"), 1234567.5);
	CHECK_EQ(pattern_value("a=is (.*)", "is -2,5"), -2.5);
	CHECK_EQ(pattern_value("a=is (.*)", "is 1.5e3"), 1500);
	CHECK_EQ(pattern_value("a=is (.*)", "is 0,125 s"), 0.125);
	CHECK_EQ(pattern_value("a=is (.*)", "is 1.234,5, or so"), 1234.5);
	CHECK_EQ(pattern_value("a=is (.*)", "is 12 345"), 12);
	CHECK(isnan(pattern_value("a=is (.*)", "is broken")));
}

static void bad_patterns_are_refused(void)
{
	static const char *const bad[][2] = {
		{ "ops", "NAME=REGEX" }, { "=x", "NAME=REGEX" }, { "a=(", "'a=('" },
		{ "a=1\na[us]=2", "twice" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct score_patterns patterns = {};
		struct error err;

		if (CHECK(score_patterns_parse(&patterns, bad[i][0], &err)))
			CHECK_CONTAINS(err.msg, bad[i][1]);
		score_patterns_clear(&patterns);
	}
}

static void spellings(void)
{
	static const char *const pairs[][2] = {
		{ "p99 [us]", "p99[us lower tail]" }, { "ops_per_sec", "ops_per_sec[higher]" },
		{ "us_per_op", "us_per_op[lower]" }, { "io[MB/s]", "io[MB/s higher]" },
		{ "max_latency[info]", "max_latency[info]" }, { "apples", "apples" },
		{ "time[higher]", "time[higher]" }, { "a[0][]", "a[0][]" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		struct metric metric;
		char *name = metric_parse(pairs[i][0], &metric);
		char *spelling = metric_spelling(name, &metric);

		if (CHECK_CONTAINS(spelling, pairs[i][1]))
			CHECK_EQ(strlen(spelling), strlen(pairs[i][1]));
		free(spelling);
		free(name);
	}
}

static void directions_come_from_whole_words(void)
{
	static const char *const names[] = {
		[BETTER_LOWER] = "nanosecs_per_syscall ns_per_switch usecs/op build_s boot_time_ms "
			"ops_latency p99 latency.p99.9 fio.write_clat_99%_us runtime elapsedMs "
			"latency_ms boot_time_s elapsed_s p99[us] p99_s untar(s) untar[s] untar_seconds "
			"read_ms reads_ms time_untar_s hackbench_s "
			"page_fault_latency idle_wakeup_latency time_per_request x[ms/op] op_ns "
			"hackbench.time.system_time pipe_latency[us] cpu[msec/s] copy[\u00b5s]",
		[BETTER_HIGHER] = "read_mb_s read_MiB_s readMiB/s ops_sec req_s queries_per_second "
			"queries_s reads_sec rows_s reqs/s ops_per_s ops_per_thread_per_s requests[1/s] "
			"jobs_per_min rps_p50 throughput.mean stress-ng.time.ops_per_sec iops "
			"bogo-ops-per-second-real-time will-it-scale.per_process_ops opsPerSec "
			"throughput[widgets/s] x[10^6bits/sec] copy[MB/s] bw_Mbps lat_ctx.score",
		[BETTER_UNKNOWN] = "apples bytes_per_sample bytes_per_op errors_per_sec uptime idle_time "
			"context_switches_per_sec throughput_stddev failed_ops ops_ms copy_4_mb_ms "
			"hackbench.time.involuntary_context_switches dropped[packets/s] upper_size "
			"widgets_per_second widgets_s crashes_per_hour pswpin_per_s evictions_per_sec "
			"zaps[1/s] x[zaps/s] requests_denied_per_s swap_mb_s "
			"throughput_time time_between_failures platform",
	};

	for (size_t better = 0; better < ARRAY_SIZE(names); better++) {
		struct strlist list = {};

		strlist_split(&list, names[better], ' ');
		for (size_t i = 0; i < list.nr; i++) {
			struct metric metric;

			free(metric_parse(list.items[i], &metric));
			if (!CHECK_EQ(metric.better, better))
				printf("# %s\n", list.items[i]);
		}
		strlist_clear(&list);
	}
}

static void late_metrics_are_missing_from_earlier_runs(void)
{
	struct recording *rec = recording_create();
	struct scores scores = {};

	for (int i = 0; i < 2; i++) {
		struct run run = run_init(PHASE_MODEL);

		run.wall_s = 2;
		scores_put(&scores, 50, i ? "rps[rate]" : "p99");
		scores_store(&scores, rec, recording_add_run(rec, &run));
	}
	CHECK_EQ(metric_main(rec), 1);
	CHECK(isnan(run_work(rec, &rec->runs[0])));
	CHECK_EQ(run_work(rec, &rec->runs[1]), 100);
	scores_clear(&scores);
	recording_destroy(rec);
}

int main(void)
{
	RUN(real_samples);
	RUN(netperf_is_read_by_its_headings);
	RUN(different_results_are_kept_apart);
	RUN(cyclictest_unit_is_not_guessed);
	RUN(other_shapes);
	RUN(patterns_find_numbers);
	RUN(bad_patterns_are_refused);
	RUN(spellings);
	RUN(directions_come_from_whole_words);
	RUN(late_metrics_are_missing_from_earlier_runs);
	return ktap_done();
}
