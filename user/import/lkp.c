// SPDX-License-Identifier: GPL-2.0
/*
 * Every file is one object, whose keys are "PROGRAM.STATISTIC". A run's stats.json has a number
 * for each, and its other files a list of samples. A commit's matrix.json has a list with an
 * item for each run, and alone has the key "stats_source". A 0 stands for a missing value.
 */
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/figures.h"
#include "import/json_text.h"
#include "import/lkp.h"
#include "import/source.h"

#define SOURCES "stats_source"
#define ELAPSED ".time.elapsed_time"
#define SPACES " \t\n"
#define EVERY_SAMPLE SIZE_MAX

/* The statistics whose direction is certain, as patterns for fnmatch(). Names hold the units. */
static const struct {
	struct metric traits;
	const char *keys;
} results[] = {
	{ { "", BETTER_HIGHER, METRIC_RATE },
	  "@(*.throughput|*.ops_per_sec|aim7.jobs-per-min|apachebench.requests_per_second|"
	  "blogbench.*_score|[dt]bench.throughput[-_]MB/s?(ec)|filebench.sum_operations/s|"
	  "fio.*_@(iops|bw_MBps)|fsmark.files_per_sec|fxmark.*.works/sec|iozone.average_KBps|"
	  "iperf.*.bps|lmbench3.*.MB/sec|netperf.Throughput_@(Mbps|tps)|nuttcp.throughput_Mbps|"
	  "perf-bench-futex.ops/s|perf-bench-numa-mem.GB_sec_@(thread|total)|"
	  "pft.faults_per_sec_per_cpu|pgbench.tps|reaim.jobs_per_min|redis.*_throughput_rps|"
	  "stream.*_bandwidth_MBps|sysbench-*.throughput_*/s|sysbench-fileio.*_operations/s|"
	  "unixbench.score|vm-scalability.median|will-it-scale.per_*_ops)" },
	{ { "", BETTER_LOWER, METRIC_SCORE },
	  "@(autonuma-benchmark.*.seconds|kbuild.*_per_iteration|kernbench.elapsed_time|"
	  "lmbench3.*.latency?(.[nu]s)|perf-bench-futex.*_time_ms|"
	  "perf-bench-sched-messaging.total_time_sec)" },
	{ { "", BETTER_HIGHER, METRIC_PLAIN }, "stress-ng.*_per_sec" },
	{ { "", BETTER_LOWER, METRIC_PLAIN },
	  "@(pgbench.latency_ms|schbench.*_latency_50%_us|stress-ng.*.nanosec?(ond)s_per_*)" },
	{ { "", BETTER_LOWER, METRIC_TAIL },
	  "@([dt]bench.max_latency|schbench.*_latency_9*%_us|*.latency_95th_ms)" },
};

/* Of a benchmark's own statistics, those that are no measurements of it. */
#define CLUTTER "@(*.pass|*stddev*|*.time.!(elapsed_time))"

static bool matches(const char *pattern, const char *key)
{
	return !fnmatch(pattern, key, FNM_EXTMATCH);
}

bool lkp_recognise(const char *text)
{
	const char *key, *end, *value;

	text += strspn(text, SPACES);
	if (*text != '{')
		return false;
	key = text + 1 + strspn(text + 1, SPACES);
	end = *key == '"' ? strchr(key + 1, '"') : NULL;
	if (!end)
		return false;
	value = end + 1 + strspn(end + 1, SPACES ":[");
	return !strncmp(key + 1, SOURCES "\"", strlen(SOURCES) + 1) ||
	       (memchr(key, '.', (size_t)(end - key)) && *value && strchr("-0123456789", *value));
}

static const struct metric *find_result(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(results); i++)
		if (matches(results[i].keys, key))
			return &results[i].traits;
	return NULL;
}

/* The programs that are no monitors: lkp timed them, they have a result, or there is no other. */
static struct names find_benchmarks(json_t *stats)
{
	struct names all = {}, benchmarks = {};
	const char *key;
	json_t *value;

	json_object_foreach(stats, key, value) {
		size_t length = strcspn(key, ".");

		if (!key[length])
			continue;
		names_add_n(&all, key, length);
		if (!strcmp(key + length, ELAPSED) || find_result(key))
			names_add_n(&benchmarks, key, length);
	}
	if (all.list.nr == 1)
		names_add(&benchmarks, all.list.items[0]);
	names_clear(&all);
	return benchmarks;
}

/* The keys to keep, each with its values. */
static json_t *choose_stats(json_t *stats)
{
	struct names benchmarks = find_benchmarks(stats);
	json_t *chosen = alloc_checked(json_object()), *value;
	const char *key;

	json_object_foreach(stats, key, value) {
		if (names_find_n(&benchmarks, key, strcspn(key, ".")) >= 0 && !matches(CLUTTER, key))
			json_object_set(chosen, key, value);
	}
	names_clear(&benchmarks);
	return chosen;
}

static const json_t *item_of(const json_t *values, size_t i)
{
	return json_is_array(values) ? json_array_get(values, i) : i ? NULL : values;
}

static int put_stat(struct figures *f, const char *key, const json_t *values, size_t column,
		    struct error *err)
{
	static const struct metric unknown = { .role = METRIC_INFO };
	const struct metric *traits = find_result(key) ?: &unknown;
	size_t first = column == EVERY_SAMPLE ? 0 : column;
	int ret = 0;

	for (size_t i = first; !ret && i <= column && item_of(values, i); i++) {
		const json_t *item = item_of(values, i);

		if (!json_is_number(item) && !json_is_null(item))
			return error_set(err, -EINVAL, "%.80s has a value that is no number", key);
		ret = figures_put(f, i - first, key, traits, json_number_value(item) ?: NAN, err);
	}
	return ret;
}

static int add_boot(struct figures *f, const char *label, const json_t *stats, json_t *chosen,
		    size_t column, struct error *err)
{
	const json_t *incomplete = json_object_get(stats, "last_state.is_incomplete_run");
	int ret = figures_add_boot(f, label, err);
	const char *key;
	json_t *values;

	if (json_number_value(item_of(incomplete, column == EVERY_SAMPLE ? 0 : column)) != 0)
		return ret;
	json_object_foreach(chosen, key, values)
		ret = ret ?: put_stat(f, key, values, column, err);
	return ret;
}

/* How much of "COMMIT/3/stats.json" is the commit's folder. */
static size_t commit_length(const char *source)
{
	const char *file = strrchr(source, '/');
	const char *run = file ? memrchr(source, '/', (size_t)(file - source)) : NULL;

	return run ? (size_t)(run - source) : 0;
}

static int add_columns(struct figures *f, const json_t *stats, json_t *chosen, struct error *err)
{
	const json_t *sources = json_object_get(stats, SOURCES);
	const char *first = json_string_value(json_array_get(sources, 0)), *key;
	json_t *values;
	int ret = 0;

	json_object_foreach(chosen, key, values) {
		if (!json_is_array(values) || json_array_size(values) > json_array_size(sources))
			return error_set(err, -EINVAL, "%.80s has not one value for each of " SOURCES,
					 key);
	}
	for (size_t i = 0; !ret && i < json_array_size(sources); i++) {
		const char *source = json_string_value(json_array_get(sources, i));

		if (!first || !source)
			return error_set(err, -EINVAL, SOURCES " is not a list of paths");
		if (commit_length(source) != commit_length(first) ||
		    strncmp(source, first, commit_length(first)) != 0)
			return error_set(err, -EINVAL,
					 "it mixes the runs of several commits, as %.300s and %.300s; give one commit's folder",
					 first, source);
		ret = add_boot(f, source, stats, chosen, i, err);
	}
	return ret;
}

static int add_text(struct figures *f, const char *label, const char *text, struct error *err)
{
	json_t *stats, *chosen;
	int ret = json_text_parse(text, text, &stats, err);

	if (ret)
		return ret;
	chosen = choose_stats(stats);
	if (json_is_array(json_object_get(stats, SOURCES)))
		ret = add_columns(f, stats, chosen, err);
	else
		ret = add_boot(f, label, stats, chosen, EVERY_SAMPLE, err);
	json_decref(chosen);
	json_decref(stats);
	return ret;
}

static int finish(struct figures *f, int ret, struct error *err)
{
	if (!ret)
		strlist_add(&f->rec->notes,
			    "Of lkp's statistics only the benchmark's own were read. Those with no verdict have no known direction.");
	return figures_finish(f, ret, err);
}

int lkp_read(struct recording *rec, const char *text, struct error *err)
{
	struct figures f = { .rec = rec };

	return finish(&f, add_text(&f, rec->path ?: UNKNOWN_BOOT, text, err), err);
}

/* A run's matrix.json has every sample of the monitors, so its stats.json comes first. For free(). */
static char *find_file(const char *folder)
{
	static const char *const names[] = {
		"stats.json", "stats.json.gz", "matrix.json", "matrix.json.gz",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		char *path = xasprintf("%s/%s", folder, names[i]);

		if (file_is_regular(path))
			return path;
		free(path);
	}
	return NULL;
}

/* A run that crashed has no file. */
static int add_folder(struct figures *f, const char *folder, struct error *err)
{
	char *path = find_file(folder);
	struct source source = {};
	int ret = path ? source_open(&source, path, err) : figures_add_boot(f, folder, err);

	if (path && !ret) {
		ret = add_text(f, folder, source.text ?: "", err);
		ret = ret ? source_complain(&source, ret, err) : 0;
	}
	source_close(&source);
	free(path);
	return ret;
}

static bool has_file(const char *folder)
{
	char *path = find_file(folder);
	bool found = path;

	free(path);
	return found;
}

int lkp_read_folder(struct recording *rec, const char *path, struct error *err)
{
	struct figures f = { .rec = rec };
	struct strlist folders = {};
	bool found = has_file(path);
	int ret = 0;

	if (found)
		strlist_add(&folders, path);
	else
		ret = file_list(path, "+([0-9])", S_IFDIR, &folders, err);
	for (size_t i = 0; !found && i < folders.nr; i++)
		found = has_file(folders.items[i]);
	for (size_t i = 0; found && !ret && i < folders.nr; i++)
		ret = add_folder(&f, folders.items[i], err);
	strlist_clear(&folders);
	return found ? finish(&f, ret, err) : ret ?: -ENOMSG;
}
