// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "ktap.h"
#include "planted.h"
#include "recording/bounds.h"
#include "recording/load.h"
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
	counters_clear(&table);
	if (counters_load(path, &table, NULL, &err))
		printf("# %s\n", err.msg);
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
		CHECK(metric(0, "cs") == 11 && metric(1, "cs") == 1 && rec->runs[1].time_s == 0.5);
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
	counters_clear(&table);
	CHECK(counters_load(planted_path("trace_stat"), &table, NULL, &err));
	CHECK_CONTAINS(err.msg, "function2: line 3");
	if (load("Function Hit\n-------- ---\nkfree 3\n", 1))
		CHECK(calls(0, "kfree") == 3 && isnan(rec->runs->time_s));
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
		 "{\"command\": \"b\", \"times\": [2]}]}", 2)) {
		CHECK(rec->param_names.nr == 1 && !strcmp(rec->runs[1].params[0], "b"));
		CHECK_CONTAINS(rec->notes.items[rec->notes.nr - 1], "failed in 1 of");
	}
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

static void series_mistakes_are_located(void)
{
	static const char *const cases[][2] = {
		{ "0,5\n1,6\n2,7\nx,failed\n4,8\n", "no header" },
		{ "c,v\n", "no results" },
		{ "c,v\na,1\nb,NaN\n", "line 3, column v: 'NaN'" },
		{ "c,v,w\na,1 ms,1\nb,2 ms,2\n", "line 2, column v" },
		{ "c,v\n-,ms\na,1\n", "line 2, column v" },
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
	RUN(trace_stat_adds_up_cpus);
	RUN(uftrace_times_have_their_units);
	RUN(hyperfine_keeps_each_timing);
	RUN(series_spellings_agree);
	RUN(labels_can_be_numbers);
	RUN(series_mistakes_are_located);
	RUN(mistakes_are_located);
	RUN(limits_are_enforced);
	counters_clear(&table);
	planted_done();
	return ktap_done();
}
