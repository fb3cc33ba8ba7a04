// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "import/load.h"
#include "import/parse.h"
#include "ktap.h"
#include "planted.h"
#include "recording/bounds.h"
#include "recording/metric.h"
#include "recording/series.h"
#include "util/alloc.h"

#define TRACE_STAT "  Function   Hit    Time    Avg    s^2\n  --------   ---    ----    ---    ---\n"
#define UFTRACE "  Total time   Self time       Calls  Function\n  ==========  ==========  ==========  ====\n"

static struct error err;
static struct recording *rec;
static struct counters table;

static bool load(const char *text, size_t nr_runs)
{
	recording_destroy(rec);
	if (recording_load(plant("input", text), &rec, &err))
		printf("# %s\n", err.msg);
	return CHECK(rec) && CHECK_EQ(recording_count_runs(rec, PHASE_MODEL), nr_runs);
}

static bool load_table(const char *path, size_t nr_rows)
{
	struct recording *unused = recording_create();
	struct source source;

	counters_clear(&table);
	if (source_open(&source, path, &err) || parse_text(unused, &table, source.text, &err))
		printf("# %s\n", err.msg);
	source_close(&source);
	recording_destroy(unused);
	return CHECK_EQ(table.nr_rows, nr_rows);
}

static double metric(size_t run, const char *name)
{
	int index = strlist_find(&rec->metric_names, name);

	return CHECK(index >= 0) ? rec->runs[run].metrics[index] : -1;
}

static double calls(size_t run, const char *name)
{
	int function = recording_find_function(rec, name);

	return CHECK(function >= 0) ? run_calls(rec, &rec->runs[run], (uint32_t)function) : -1;
}

static void counters_keep_every_event(void)
{
	static const char *const spellings[] = {
		"run,function,calls,time_ns,a,b,c,d,e,f,g,h\nx,kfree,4,1000,1,2,3,4,5,6,-0.25,\n"
		"y,kfree,2,500,1,2,3,4,5,6,7,8\nx,vfs_read,1,3000,1,2,3,4,5,6,7,8\n",
		"Counters\r\n\r\nRUN;\"Function\";Calls;Time (us);a;b;c;d;e;f;g;h\r\n"
		"x;kfree;4;1;1;2;3;4;5;6;-0,25;NA\r\ny;kfree;2;0,5;1;2;3;4;5;6;7;8\r\n"
		"x;vfs_read;1;3;1;2;3;4;5;6;7;8\r\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		if (!load(spellings[i], 2))
			continue;
		CHECK_NEAR(rec->runs[0].time_s, 4e-6, 1e-15);
		CHECK_EQ(calls(0, "kfree"), 4);
		counters_clear(&table);
		counters_from_recording(&table, rec, PHASE_MODEL);
		if (!CHECK(table.nr_rows == 3 && table.events.nr == 8))
			continue;
		CHECK(!strcmp(table.runs.list.items[table.rows[2].run], "y"));
		CHECK(table.rows[0].events[6] == -0.25 && isnan(table.rows[0].events[7]));
		CHECK(table.rows[1].events[0] == 1 && table.rows[2].events[7] == 8);
		CHECK_EQ(table.rows[2].time_ns, 500);
	}
}

static void repeated_rows_add_up(void)
{
	static const char text[] = "run,function,time_ns\n1,f,10\n1,f,30\n";

	if (load(text, 1)) {
		CHECK_EQ(calls(0, "f"), 2);
		CHECK_EQ(rec->runs->totals.samples->inclusive[Q_CPU_NS].sum_sq, 1000);
	}
	load_table(plant("input", text), 2);
	if (load("function,module,calls\nf,a,3\ng,a,0\nf,b,4\nTotal,,7\n", 1))
		CHECK(calls(0, "f") == 7 && calls(0, "g") == 0 && rec->nr_functions == 2);
	if (rec && CHECK(rec->notes.nr))
		CHECK_CONTAINS(rec->notes.items[0], "Line 5, 'Total', is left out");
	if (load("function,calls\nf,3\ng,n/a\nh,\n", 1) && CHECK(isnan(calls(0, "g")) && rec->notes.nr))
		CHECK_CONTAINS(rec->notes.items[0], "missing in 2 of 3 rows, first for g");
}

static void perf_spellings_agree(void)
{
	static const char *const spellings[] = {
		"12.50,msec,task-clock,12500000,100.00,0.8,CPUs utilized\n700,,cycles:u,6000,50.00,,\n"
		",,,,0.5,stalled cycles per insn\n<not counted>,,misses,0,100.00,,\n",
		"Running, please wait\n12,50;msec;task-clock;1,10%;12500000;100,00;0,8;CPUs utilized\n"
		"700;;cycles:u;0,00%;6000;50,00;;\n<not supported>;;misses;0,00%;0;100,00;;\n",
		"12.50 msec task-clock 12500000 100.00\n700  cycles:u 6000 50.00\n"
		"<not counted>  misses 0 100.00\n",
		"S0,4,10.00,msec,task-clock,1,100.00\nS0,4,300,,cycles:u,1,50.00\n"
		"S1,4,2.50,msec,task-clock,1,100.00\nS1,4,400,,cycles:u,1,50.00\n"
		"S1,0,<not counted>,,cycles:u,0,100.00\nS1,4,<not counted>,,misses,0,100.00\n",
		"{\"counter-value\" : \"12.5\", \"unit\" : \"msec\", \"event\" : \"task-clock\"}\n"
		"{\"counter-value\" : 700, \"event\" : \"cycles:u\", \"event-runtime\" : 6000, "
		"\"pcnt-running\" : 50.00, \"metric-value\" : -nan, \"metric-unit\" : \"\"}\n"
		"{\"counter-value\" : \"<not counted>\", \"event\" : \"misses\"}\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		if (!load(spellings[i], 1))
			continue;
		CHECK(rec->target == TARGET_CPU && rec->metric_names.nr == 3);
		CHECK_NEAR(rec->runs->time_s, 0.0125, 1e-12);
		CHECK(metric(0, "cycles:u") == 700 && isnan(metric(0, "misses")));
		CHECK_CONTAINS(rec->notes.items[rec->notes.nr - 1], "as little as 50%");
	}
}

static void perf_runs_are_told_apart(void)
{
	if (load("5,,probe:vfs_read,1,100.00\n2000000000,ns,duration_time,1,100.00\n"
		 "7,,probe:vfs_read,1,100.00\n3000000000,ns,duration_time,1,100.00\n", 2))
		CHECK(calls(1, "vfs_read") == 7 && rec->runs[1].wall_s == 3);
	if (load("# started on Fri\n\n1,,cpu/event=1,umask=2/,9,100.00\n"
		 "1,,cpu/event=1,umask=2/,9,100.00\n# started on Sat\n4,,cs,9,100.00\n", 2))
		CHECK(metric(0, "cpu/event=1,umask=2/") == 1 && isnan(metric(0, "cs")));
	if (load("  1.000000001,CPU0,5,,cs,1,100.00\n  1.000000001,CPU1,6,,cs,1,100.00\n"
		 "  1.500000001,CPU0,1,,cs,1,100.00\n summary,CPU0,6,,cs,1,100.00\n", 2))
		CHECK(fabs(metric(0, "cs") - 11) < 1e-6 && metric(1, "cs") == 2 &&
		      rec->runs[1].wall_s == 0.5);
}

static void perf_lines_that_lost_their_start_are_refused(void)
{
	static const char *const ends[] = { ",,cs,9,100.00,,\n", ",cs,9,100.00,,\n", "s,9,100.00,,\n" };

	load("7,,faults,9,100.00,,\n,,,,0.45,stalled cycles per insn\n", 1);
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		char *text = xasprintf("7,,faults,9,100.00,,\n%s", ends[i]);
		struct recording *none = NULL;

		if (CHECK(recording_load(plant("input", text), &none, &err)))
			CHECK_CONTAINS(err.msg, "line 2");
		recording_destroy(none);
		free(text);
	}
}

static void perf_takes_any_separator(void)
{
	static const char *const separators[] = { ":", "/", "-", "=", "@", "::", " | ", ", ", "XX" };

	for (size_t i = 0; i < ARRAY_SIZE(separators); i++) {
		const char *s = separators[i];
		char *text = xasprintf("12.50%smsec%stask-clock:u%s12500000%s100.00%s0.8%sK/sec\n"
				       "7%s%ssched:sched_switch%s9%s100.00%s%s\n"
				       "3%s%scpu/a=1,b=2/%s9%s100.00\n",
				       s, s, s, s, s, s, s, s, s, s, s, s, s, s, s, s);

		printf("# -x '%s'\n", s);
		if (load(text, 1))
			CHECK(rec->runs->time_s == 0.0125 && calls(0, "sched:sched_switch") == 7 &&
			      metric(0, "cpu/a=1,b=2/") == 3);
		free(text);
	}
}

#define TITLE "1,200 apples\n Performance counter stats for 'a' (3 runs):\n\n"

static void perf_text_is_read_in_any_locale(void)
{
	static const char *const reports[] = {
		TITLE "  1,142.19 msec task-clock  #  0.950 CPUs utilized  ( +- 1.00% )\n"
		"  2,140,000      cycles   # 1.8 GHz  (50.00%)\n    # 0.5 stalled cycles per insn\n"
		"  <not counted>      misses   (0.00%)\n\n 1.250 +- 0.002 seconds time elapsed\n7 pears\n",
		TITLE "  1.142,19 msec task-clock\n  2.140.000      cycles  (50,00%)\n"
		"  <not supported>      misses\n\n 1,250000000 seconds time elapsed\n",
		TITLE "  1\u202f142,19 msec task-clock\n  2\u00a0140\u00a0000      cycles  (50,00%)\n"
		"  <not supported>      misses\n\n 1,250000000 seconds time elapsed\n",
		TITLE "  1142.190000      task-clock (msec)\n  21,40,000      cycles  [50.00%]\n"
		"  <not supported>      misses\n\n 1.25 seconds time elapsed\n",
		TITLE "S0  2  1'000.00 msec task-clock\nS1  2    142.19 msec task-clock\n"
		"S0  2  2'140'000      cycles  (50.00%)\nS1  0  <not counted>      misses\n"
		" 1.25 seconds time elapsed\n",
		TITLE "  1,142,190,000      task-clock\n  2,000,000      cycles  web  (50.00%)\n"
		"  140,000      cycles  batch\n  <not counted>      misses  web\n"
		"  TopdownL1 (cpu_core)  #  20.0 %  tma_retiring\n 1.25 seconds time elapsed\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(reports); i++) {
		if (!load(reports[i], 1))
			continue;
		CHECK(rec->target == TARGET_WALL && rec->runs->time_s == 1.25);
		CHECK_NEAR(metric(0, "task-clock"), 1142.19, 1e-9);
		CHECK(metric(0, "cycles") == 2140000 && isnan(metric(0, "misses")));
		CHECK(rec->metric_names.nr == 4);
		CHECK_CONTAINS(rec->notes.items[rec->notes.nr - 1], "as little as 50%");
	}
	if (load("#   time CPU  counts unit events\n  0.500000000 CPU0  1,000      a:x\n3 pears\n"
		 "  0.500000000 CPU1  500      a:x\n  1.500000000 CPU0  7      a:x\n", 2))
		CHECK(calls(0, "a:x") == 3000 && calls(1, "a:x") == 7);
}

static void trace_stat_adds_up_cpus(void)
{
	plant("trace_stat/function0", TRACE_STAT "  kfree  10  5.500 us  0.550 us  0.010 us  ");
	plant("trace_stat/function1", TRACE_STAT);
	plant("trace_stat/function12", TRACE_STAT "> kfree  30  6.500 us  0.216 us  0.000 us\n");
	if (load_table(planted_path("trace_stat"), 2))
		CHECK(table.rows[0].time_ns == 5500 && table.rows[0].variance_ns2 == 1e4);
	recording_destroy(rec);
	if (CHECK(!recording_load(planted_path("trace_stat"), &rec, &err)))
		CHECK(rec->nr_runs == 1 && calls(0, "kfree") == 40);
	plant("trace_stat/function2", TRACE_STAT "  kfree  10  5.500\n");
	recording_destroy(rec);
	CHECK(recording_load(planted_path("trace_stat"), &rec, &err));
	CHECK_CONTAINS(err.msg, "function2: line 3");
	if (load("Function Hit\n-------- ---\nkfree 3\n", 1))
		CHECK(calls(0, "kfree") == 3 && isnan(rec->runs->time_s));
}

static void summaries_are_left_out(void)
{
	if (load("time,host\n1,a\n3,b\n4,Total\n2,Average\n", 2))
		CHECK(strlist_find(&rec->notes,
				   "Line 4, 'Total', is left out as a summary of the rows above it.") >= 0);
	load("time,param:mode\n1,Least\n3,Most\n2,Average\n", 3);
	load("time,statistic\n1,Average\n3,Average\n2,Average\n", 3);
}

static void headings_may_be_words(void)
{
	if (load_table(plant("input", "Run,Function,Time (us),Self Time (us)\n1,f,3,2\n"), 1))
		CHECK(table.rows[0].time_ns == 3000 && table.rows[0].self_ns == 2000);
}

static void uftrace_times_have_their_units(void)
{
	if (!load_table(plant("input", UFTRACE "    1.030  m    2.500 \033[32mms\033[0m   1  main\n"
				       "    0.345 us                2  operator new\n"
				       UFTRACE "    1.500  s    1.500  s   1  main\n"), 3))
		return;
	CHECK(table.rows[0].time_ns == 90e9 && table.rows[0].self_ns == 2.5e6);
	CHECK(table.rows[1].time_ns == 345 && table.rows[1].self_ns == 0 && table.rows[1].calls == 2);
	CHECK(!strcmp(table.functions.list.items[1], "operator new"));
	CHECK(table.rows[2].run == 1 && table.rows[2].time_ns == 1.5e9);
}

static void hyperfine_keeps_each_timing(void)
{
	if (load("{\"results\": [{\"command\": \"a 1\", \"times\": [0.5, 1], \"parameters\": {\"n\": \"1\"}},"
		 "{\"command\": \"a 2\", \"times\": [2, 0], \"parameters\": {\"n\": \"2\"}}]}", 3))
		CHECK(rec->param_names.nr == 1 && !strcmp(rec->runs[2].params[0], "2") &&
		      rec->runs[1].time_s == 1 && rec->same_inputs);
	if (load("Benchmark 1: a\n{\"results\": [{\"command\": \"a\", \"times\": [1], \"exit_codes\": [1]},"
		 "{\"command\": \"b\", \"times\": [2, 3], \"exit_codes\": [0, null]}]}", 1) &&
	    CHECK_EQ(rec->nr_failures, 2)) {
		CHECK(rec->param_names.nr == 1 && !strcmp(rec->runs->params[0], "b"));
		CHECK_CONTAINS(rec->failures[0].reason, "exited with status 1");
		CHECK_CONTAINS(rec->failures[1].reason, "signal");
	}
}

static void other_columns_are_no_counts(void)
{
	if (load("run,time,date,f\n1,2,2025-03-01,5\n2,2,2025-03-02,5\n3,2,2025-03-02,5\n", 3))
		CHECK(rec->nr_functions == 1 && calls(0, "f") == 5);
	if (load("time,run\n2,40\n2,41\n", 2))
		CHECK_EQ(calls(1, "run"), 41);
	if (load("run,function,module,time_ns,cycles\n1,f,ext4,10,30\n", 1))
		CHECK_EQ(rec->event_names.nr, 1);
}

static void series_spellings_agree(void)
{
	static const char *const spellings[] = {
		"commit,latency_us\na,1.5\nb,\nc,-2\n",
		"Nightly results\nHost,lab3\n\nCommit;Date;metric:latency_us\na;1 May;1,5\nb;2 May;NA\nc;3 May;-2\n",
		"latency_us,commit\n1.5,a\n,b\n-2,c\n",
		",latency_us,subject\n0,1.5,a\n1,,b\n2,-2,c\n",
		",commit,latency_us\n0,a,1.5\n1,b,\n2,c,-2\n",
		"# commit\tlatency_us\na\t1,5\n# rebooted\nb\t\nc\t-2\nAverage\t0\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		struct series series = {};

		if (CHECK(!series_csv_read(&series, spellings[i], &err)) &&
		    CHECK(series.labels.nr == 3 && series.nr_metrics == 1)) {
			const double *values = series.metrics->values;

			CHECK(!strcmp(series.labels.items[2], "c"));
			CHECK(values[0] == 1.5 && isnan(values[1]) && values[2] == -2);
			CHECK(series.metrics->traits.better == BETTER_LOWER);
		}
		series_clear(&series);
	}
}

static void labels_can_be_numbers(void)
{
	static const char *const spellings[] = {
		"night,ops\n7,1\n8,2\nAverage,1.5\n",
		"ops,Build ID\n1,7\n2,8\nTotal,\n",
		"night,ops,host\n7,1,a\n8,2,b\nTotal,3,\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		struct series series = {};

		if (CHECK(!series_csv_read(&series, spellings[i], &err)) &&
		    CHECK(series.labels.nr == 2 && series.nr_metrics == 1 && series.notes.nr)) {
			CHECK(!strcmp(series.labels.items[1], "8") && series.metrics->values[1] == 2);
			CHECK_CONTAINS(series.notes.items[series.notes.nr - 1], "Line 4");
		}
		series_clear(&series);
	}
}

/* In each, the metric is 1, 2, 3 and 4 from the oldest result to the newest. */
static void check_series(const char *const (*cases)[2], size_t nr, size_t nr_metrics)
{
	for (size_t i = 0; i < nr; i++) {
		struct series series = {};

		printf("# %.*s\n", (int)strcspn(cases[i][0], "\n"), cases[i][0]);
		if (CHECK(!series_csv_read(&series, cases[i][0], &err)) &&
		    CHECK_EQ(series.labels.nr, 4) && CHECK_EQ(series.nr_metrics, nr_metrics)) {
			CHECK(!strcmp(series.metrics->name, cases[i][1]));
			for (size_t row = 0; row < 4; row++)
				CHECK_NEAR(series.metrics->values[row], (double)row + 1, 1e-9);
		}
		series_clear(&series);
	}
}

static void series_are_put_in_order(void)
{
	static const char *const cases[][2] = {
		{ "date,v\n02/03/2025,4\n01/03/2025,3\n28/02/2025,2\n27/02/2025,1\n", "v" },
		{ "date,v\n1/2/25,4\n1/1/25,3\n12/31/24,2\n12/30/24,1\n", "v" },
		{ "when;v\n01.03.2025;3\n02.03.2025;4\n27.02.2025;1\n28.02.2025;2\n", "v" },
		{ "commit,when,v\na,2025-03-01T12:00:00Z,4\nb,2025-03-01T13:00:00+02:00,3\n"
		  "c,2025-03-01T09:30:00Z,2\nd,2025-03-01T09:00:00Z,1\n", "v" },
		{ "commit,date,v\na,Tue Mar 4 10:00:00 2025 +0100,4\nb,Mon Mar 3 10:00:00 2025 +0100,3\n"
		  "c,Sat Mar 1 10:00:00 2025 +0100,2\nd,Fri Feb 28 10:00:00 2025 +0100,1\n", "v" },
		{ "commit,date,v\na,2025-03-01,1\nb,2025-03-04,2\nc,2025-03-02,3\nd,2025-03-05,4\n", "v" },
		{ "commit,timestamp,v\na,1741000003,4\nb,1741000002,3\nc,1741000001,2\nd,1741000000,1\n", "v" },
		{ "time,v\n1741000003,4\n1741000002,3\n1741000001,2\n1741000000,1\n", "v" },
		{ "build,v\n101,4\n100,3\n99,2\n98,1\n", "v" },
		{ "kernel,v\nv6.10.1,4\nv6.10,3\nv6.10-rc1,2\nv6.9,1\n", "v" },
		{ "kernel,v\n6.10,3\n6.11,4\n6.8,1\n6.9,2\n", "v" },
		{ "kernel,v\n6.9,1\n6.12,2\n6.10,3\n6.11,4\n", "v" },
		{ "commit,v\nHEAD~3,1\nHEAD~2,2\nHEAD~1,3\nHEAD~0,4\n", "v" },
		{ "commit,v\nv6.9~0,4\nv6.9~1,3\nv6.9~2,2\nv6.9~3,1\n", "v" },
		{ "days_ago,v\n3,1\n2,2\n1,3\n0,4\n", "v" },
		{ "threads,v\n100,1\n20,2\n4,3\n1,4\n", "v" },
		{ "free_bytes,v\n1741000003,1\n1741000002,2\n1741000001,3\n1741000000,4\n", "v" },
		{ "build,v\nt-3,1\nt-2,2\nt-1,3\nt-0,4\n", "v" },
		{ "tree,v\nnext-20250304,4\nnext-20250303,3\nnext-20250228,2\nnext-20250227,1\n", "v" },
		{ "date,v\nSat Mar  8 00:00:00 UTC 2025,4\nFri Mar  7 00:00:00 UTC 2025,3\n"
		  "Fri Feb 28 09:00:00 UTC 2025,2\nFri Feb 28 08:00:00 UTC 2025,1\n", "v" },
		{ "date,v\nSat Mar  8 01:00:00 PM CET 2025,4\nSat Mar  8 11:00:00 AM CET 2025,3\n"
		  "Sat Mar  8 12:30:00 AM CET 2025,2\nFri Mar  7 08:00:00 PM CET 2025,1\n", "v" },
		{ "commit,v\n9f1,1\n8e2,2\n77a,3\n6b0,4\n", "v" },
		{ "Nightly\nlatency_us\n1\n2\n3\n4\n", "latency_us" },
	};

	check_series(cases, ARRAY_SIZE(cases), 1);
}

static void series_may_be_long_or_unlabelled(void)
{
	static const char *const cases[][2] = {
		{ "commit,test,value,unit\na,f,1,ms\na,g,9,B\nb,f,2000,us\nb,g,9,B\nc,f,3,ms\nc,g,9,B\n"
		  "d,f,4,ms\n", "f" },
		{ "what,commit,time\nf,a,1\nf,b,2\nf,c,3\nf,d,4\ng,a,9\ng,b,9\ng,c,9\ng,d,9\n", "f.time" },
		{ "night,benchmark,value\n1,f,1\n1,g,9\n2,f,2\n2,g,9\n3,f,3\n3,g,9\n4,f,4\n4,g,9\n", "f" },
		{ "build,threads,ops\n4,8,9\n4,1,4\n3,8,9\n3,1,3\n2,8,9\n2,1,2\n1,8,9\n1,1,1\n", "threads=1.ops" },
		{ "run,tag,name,value\n1,a,f,1\n1,a,g,9\n2,a,f,2\n2,a,g,9\n1,b,f,3\n1,b,g,9\n2,b,f,4\n"
		  "2,b,g,9\n", "f" },
		{ "commit,value,unit\na,1,ns/op\na,9,B/op\nb,2,ns/op\nb,9,B/op\nc,3,ns/op\nd,4,ns/op\n", "value" },
		{ "latency_us,unixbench_index\n1,900.5\n2,890.5\n3,910.5\n4,905.5\n", "latency_us" },
		{ "ops,apples,host\n1,5,a\n2,4,a\n3,6,a\n4,5,a\n", "ops" },
	};

	check_series(cases, ARRAY_SIZE(cases), 2);
}

static void series_mistakes_are_located(void)
{
	static const char *const cases[][2] = {
		{ "0,5\n1,6\n2,7\nx,failed\n4,8\n", "no header" },
		{ "c,v\n", "no results" },
		{ "c,v\na,1\nb,NaN\n", "line 3, column v: 'NaN'" },
		{ "c,v,w\na,1 ms,1\nb,2 ms,2\n", "line 2, column v" },
		{ "c,v\n-,ms\na,1\n", "line 2, column v" },
		{ "c,v\na,NaN\nb,1\n", "line 2, column v: 'NaN'" },
		{ "date,v\n2025-03-01,failed\n2025-03-02,1\n", "line 2, column v: 'failed'" },
		{ "c,v,v\na,1,2\n", "column 3, 'v', needs a name" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct series series = {};

		CHECK(series_csv_read(&series, cases[i][0], &err));
		CHECK_CONTAINS(err.msg, cases[i][1]);
		series_clear(&series);
	}
}

static void refuse(const char *text, const char *complaint)
{
	recording_destroy(rec);
	CHECK(recording_load(plant("input", text), &rec, &err) && !rec);
	CHECK_CONTAINS(err.msg, complaint);
}

static void mistakes_are_located(void)
{
	static const char *const cases[][2] = {
		{ "function,calls\n", "no rows" },
		{ "function,cycles\nf,1\n", "also needs 'run' or 'calls'" },
		{ "function,calls\nf,1\ng,-1\n", "line 3, column calls: '-1' is negative" },
		{ "run,function,e\n1,f,NaN\n", "line 2, column e: 'NaN'" },
		{ "run,function,e\n,f,1\n", "line 2, column run" },
		{ "run,function,e,e\n1,f,1,1\n", "column 4, 'e', is there twice" },
		{ "# started on Fri\n\n   12.50 msec task-clock   # 0.8 CPUs utilized\n", "with -x" },
		{ TITLE "  12.50 msec task-clock\n  1,14", "line 5" },
		{ "1,,cs,/,5,100.00\n1,,cs,web,5,100.00\n", "overlaps" },
		{ "{\"results\": [{\"times\": [1], \"exit_codes\": [3]}]}", "exited with status 3" },
		{ "1,,cs,5,100.00\n2,,fau", "line 2" },
		{ "1,,cs,5,100.00\n12,50,msec,task-clock,5,100,00\n", "LC_ALL=C" },
		{ "1,,cs,5,100.00\n-2,,faults,5,100.00\n", "line 2" },
		{ "{\"counter-value\" : \"1\", \"event\" : \"cs\"}\n{\"counter-value\" : \"1", "line 2" },
		{ TRACE_STAT, "lists no function" },
		{ TRACE_STAT "f -1 1.0 us 1.0 us 0.0 us\n", "line 3" },
		{ UFTRACE " -0.301 us  -0.038 us  +0  main\n", "--diff" },
		{ UFTRACE " 1.003 h  1.003 h  1  main\n", "line 3" },
		{ "Self avg  Function\n==========  ====\n 0.4 us  f\n", "no column Calls" },
		{ "{\"results\": []}", "no time" },
		{ "{\"results\": [{\"times\": [1, -1]}]}", "results[0].times[1]" },
		{ "{\"results\": [\n{\"times\": [1,", "line 2: not valid JSON" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		refuse(cases[i][0], cases[i][1]);
}

static void limits_are_enforced(void)
{
	char *text = xcalloc(MAX_LINES + 2, 1), *end;

	memset(text, '\n', MAX_LINES + 1);
	refuse(text, "more than 2000000 lines");
	end = stpcpy(text, "time\n");
	for (size_t i = 0; i <= MAX_RUNS; i++)
		end = stpcpy(end, "1\n");
	refuse(text, "line 100002: more than 100000 runs");
	end = stpcpy(text, "run,function");
	for (int i = 0; i <= MAX_EVENTS; i++)
		end += sprintf(end, ",e%d", i);
	refuse(text, "limit of 256 events");
	free(text);
	CHECK(!truncate(planted_path("input"), ((off_t)MAX_TEXT_MIB << 20) + 1));
	CHECK(recording_load(planted_path("input"), &rec, &err));
	CHECK_CONTAINS(err.msg, "over 256 MiB");
}

int main(void)
{
	planted_reset();
	RUN(counters_keep_every_event);
	RUN(repeated_rows_add_up);
	RUN(perf_spellings_agree);
	RUN(perf_runs_are_told_apart);
	RUN(perf_lines_that_lost_their_start_are_refused);
	RUN(perf_takes_any_separator);
	RUN(perf_text_is_read_in_any_locale);
	RUN(trace_stat_adds_up_cpus);
	RUN(summaries_are_left_out);
	RUN(headings_may_be_words);
	RUN(uftrace_times_have_their_units);
	RUN(hyperfine_keeps_each_timing);
	RUN(other_columns_are_no_counts);
	RUN(series_spellings_agree);
	RUN(labels_can_be_numbers);
	RUN(series_are_put_in_order);
	RUN(series_may_be_long_or_unlabelled);
	RUN(series_mistakes_are_located);
	RUN(mistakes_are_located);
	RUN(limits_are_enforced);
	counters_clear(&table);
	planted_done();
	return ktap_done();
}
