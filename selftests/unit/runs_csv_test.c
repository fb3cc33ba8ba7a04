// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "import/load.h"
#include "ktap.h"
#include "planted.h"
#include "util/alloc.h"

static struct error err;

static void check_two_runs(const char *path)
{
	struct recording *rec;

	if (!CHECK(!recording_load(path, &rec, &err))) {
		printf("# %s\n", err.msg);
		return;
	}
	if (CHECK(rec->nr_runs == 2 && rec->nr_functions == 2 && rec->param_names.nr == 1)) {
		CHECK(rec->same_inputs && !rec->all_functions && rec->runs[0].phase == PHASE_MODEL);
		CHECK_NEAR(rec->runs[0].time_s, 0.25, 1e-12);
		CHECK_NEAR(rec->runs[1].time_s, 1.125, 1e-12);
		CHECK(!strcmp(rec->runs[1].params[0], "2000"));
		CHECK_EQ(recording_find_function(rec, "kfree"), 0);
		CHECK_EQ(run_calls(rec, &rec->runs[0], 0), 16044);
		CHECK_EQ(run_calls(rec, &rec->runs[0], 1), 0);
		CHECK(isnan(run_calls(rec, &rec->runs[1], 1)));
		CHECK(isnan(run_probe_share(&rec->runs[0])));
	}
	recording_destroy(rec);
}

static const char plain[] = "time,param:n,kfree,g\n0.25,1,16044,0\n1.125,2000,7,\n";

static void spellings_agree(void)
{
	static const char *const spellings[] = {
		plain,
		"\xef\xbb\xbftime,param:n,kfree,g\r\n0.25,1,16044,0\r\n1.125,2000,7,",
		"time,param:n,kfree,g\r0.25,1,16044,0\r1.125,2000.0,7,NA\r",
		"sep=;\ntime;param:n;kfree;g\n0,25;1;16.044;0\n1,125;2.000;7;\n",
		"time\tparam:n\tkfree\tg\n0,25\t1\t16\u00a0044\t0\n1,125\t2000\t7\t\n",
		"Caf\u00e9 \"runs\nTime,12:00\n\nTIME, Param: n ,kfree,g,\n,,,\n.25,1,16044,0,\n# a, b\n1.125,2000,7,,\n",
		"\"Time (ms)\",\"param:n\",\"kfree\",\"g\"\n250,1,\"16,044\",0\n\"1,125.0\",2000,7,\"\"\n",
		",time_us,param:n,kfree,g\n0,2.5e5,1,1.6044E+04,0\n1,1125000,2000,7,\n",
		"# time_ns,param:n,kfree,g\n25e7,1,16044,0\ntime_ns,param:n,kfree,g\n1125e6,2000,7,\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		check_two_runs(plant("runs", spellings[i]));
}

static void check_not_utf8(const char *path, const char *where)
{
	struct recording *rec;

	CHECK(recording_load(path, &rec, &err) && !rec);
	CHECK_CONTAINS(err.msg, where);
	CHECK_CONTAINS(err.msg, "save the file as UTF-8");
}

static void other_encodings_are_refused(void)
{
	check_not_utf8(plant("runs", "time,f\r\n1,2\r\n# caf\xe9\r\n"), "line 3 has the byte 0xe9");
	check_not_utf8(plant("runs", "time,f\n1,2\n\xef\xbb"), "line 3 has the byte 0xef");
	for (size_t big_endian = 0; big_endian < 2; big_endian++) {
		unsigned char wide[2 * sizeof(plain)] = {};

		wide[big_endian] = 0xff;
		wide[!big_endian] = 0xfe;
		for (size_t i = 0; plain[i]; i++)
			wide[2 + 2 * i + big_endian] = plain[i];
		check_not_utf8(plant_bytes("runs", wide, sizeof(wide)), "line 1 has the byte 0xf");
		check_not_utf8(plant_bytes("runs", wide + 2, sizeof(wide) - 2), "the byte 0x00");
	}
}

static void a_pipe_is_read(void)
{
	char path[32];
	int ends[2];

	if (!CHECK(!pipe(ends)))
		return;
	CHECK_EQ(write(ends[1], plain, strlen(plain)), strlen(plain));
	close(ends[1]);
	snprintf(path, sizeof(path), "/dev/fd/%d", ends[0]);
	check_two_runs(path);
	close(ends[0]);
}

static void boots_and_metrics(void)
{
	const char *path = plant("runs", "boot,time,metric:p99,f\na,1,-3,1\nb,1,,1\na,1,5,1\n");
	struct recording *rec;

	if (!CHECK(!recording_load(path, &rec, &err)))
		return;
	CHECK(!rec->same_inputs && rec->nr_boots == 2 && rec->nr_functions == 1);
	CHECK(rec->runs[1].boot == 1 && rec->runs[2].boot == 0 && rec->nr_probe_sets == 1);
	CHECK(rec->runs[0].metrics[0] == -3 && isnan(rec->runs[1].metrics[0]));
	recording_destroy(rec);
}

static void mistakes_are_located(void)
{
	static const char *const cases[][2] = {
		{ "hello\n", "not a recording" },
		{ "time,f\n", "no runs" },
		{ "time,f\n\n1,NaN\n", "line 3, column f: 'NaN' is not a number" },
		{ "time,f\n1,inf\n", "not a number" },
		{ "time,f\n1,0x10\n", "not a number" },
		{ "time,f\n1,1e300\n", "too large" },
		{ "time,f\n1,-2\n", "negative" },
		{ "time,f\n0,2\n", "not a time above zero" },
		{ "time,f\n,2\n", "not a time above zero" },
		{ "time,f,f\n1,2,3\n", "column 3, 'f', is there twice" },
		{ "time,param:a,PARAM:a\n1,2,3\n", "twice" },
		{ "time,time_ms\n1,2\n", "second time" },
		{ "time,,f\n1,2,3\n", "no name" },
		{ "time,boot\n1,\n", "names no boot" },
		{ "time,f,g\n1,2,3\n1,2", "line 3: has only 2" },
		{ "time,f\n0,5,3\n", "line 2: has 3 cells" },
		{ "time,f\n1,\"2\n3,4\n", "line 2: a quote" },
		{ "time;f\n2;1,234\n", "thousands separator" },
		{ "time;f\n2;1.234\n", "thousands separator" },
		{ "time,param:same_inputs\n1,maybe\n", "neither yes nor no" },
		{ "time,param:timed_by\n1,cpu\n1,wall\n", "line 3, column param:timed_by" },
		{ "time,run:phase\n1,warmup\n", "is none of survey" },
		{ "time,metric:a[ms],metric:a[us]\n1,2,3\n", "twice" },
		{ "time,f\n1,2\n1,\033[2J\n", "'\\x1b[2J'" },
	};
	struct recording *rec;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK(recording_load(plant("runs", cases[i][0]), &rec, &err) && !rec);
		CHECK_CONTAINS(err.msg, cases[i][1]);
	}
}

int main(void)
{
	planted_reset();
	RUN(spellings_agree);
	RUN(other_encodings_are_refused);
	RUN(a_pipe_is_read);
	RUN(boots_and_metrics);
	RUN(mistakes_are_located);
	planted_done();
	return ktap_done();
}
