// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/sysfs.h"
#include "import/load.h"
#include "ktap.h"
#include "planted.h"
#include "recording/db/store.h"
#include "util/alloc.h"

#define NOBODY 65534

static struct error err;
static char path[PATH_MAX];

static void fill_totals(struct totals *totals, uint32_t nr, size_t nr_events)
{
	for (uint32_t f = 0; f < nr; f++) {
		struct sample *sample = array_push(totals->samples, totals->nr_samples);

		*array_push(totals->counts, totals->nr_counts) = (struct count){ f, 1000.0 + f };
		*sample = (struct sample){ f, 10, 640, 40960.5, .nr_buckets = 0 };
		for (size_t q = 0; q < NR_QUANTITIES; q++) {
			double x = q < Q_EVENT + nr_events ? 100.25 * (double)(q + 1) : NAN;

			if (q == Q_SLEEP_NS || q == Q_WAIT_NS)
				x = f ? 0 : x;
			sample->inclusive[q] = (struct moments){ 640.1 * x, 640.1 * x * x };
			sample->self[q] = (struct moments){ -0.1 * x, 0.1 * x * x };
		}
		for (int b = 0; b < 6; b++)
			*array_push(sample->buckets, sample->nr_buckets) =
				(struct bucket){ 64 << b, 128 << b, b ? 100 : 140.5 };
		for (uint32_t callee = f + 1; callee < nr && callee <= f + 3; callee++)
			*array_push(totals->edges, totals->nr_edges) =
				(struct edge){ f, callee, 640, 1234.5, 0, NAN };
	}
	totals->ledger = (struct ledger){ 30, 28, -1, .lost[LOSS_PMU] = 3 };
}

static void add_run(struct recording *rec, uint32_t nr_ran, bool per_cpu)
{
	struct run run = run_init(PHASE_SURVEY);

	run.probe_set = 0;
	run.time_s = 0.125 + (double)rec->nr_runs;
	run.cpu_s = 0.5;
	run.sampled = true;
	run.events[run.nr_events++] = 1;
	run.params = xcalloc(1, sizeof(char *));
	run.params[0] = xstrdup("40");
	run.metrics = xcalloc(1, sizeof(double));
	run.metrics[0] = -2.5;
	fill_totals(&run.totals, nr_ran, 1);
	if (per_cpu) {
		array_push(run.per_cpu, run.nr_per_cpu)->cpu = 17;
		fill_totals(run.per_cpu, 1, 1);
	}
	recording_add_run(rec, &run);
}

static struct recording *make_recording(uint32_t nr_functions)
{
	uint32_t *all = xcalloc(nr_functions, sizeof(*all));
	struct recording *rec = recording_create();

	for (uint32_t f = 0; f < nr_functions; f++) {
		char name[32];

		snprintf(name, sizeof(name), "kernel_function_%u", f);
		all[f] = recording_add_function(rec, name);
		rec->functions[f].offset = f ? 160 * (int64_t)f : -1;
		rec->functions[f].size = 160;
	}
	rec->functions[1].module = xstrdup("ext4");
	rec->target = TARGET_CPU;
	rec->same_inputs = true;
	recording_add_probe_set(rec, all, nr_functions);
	recording_add_probe_set(rec, (uint32_t[]){ 2, 0 }, 2);
	recording_add_boot(rec, "first");
	facts_set(&rec->boots[0].facts, "cmdline", "quiet");
	strlist_split(&rec->recipe.command, "sh|-c||echo '{n}'", '|');
	strlist_add(&rec->recipe.params, "n=40");
	facts_set(&rec->recipe.options, "cpu", "0-3");
	strlist_add(&rec->param_names, "n");
	strlist_add(&rec->metric_names, "p99");
	strlist_split(&rec->event_names, "cycles,instructions", ',');
	free(all);
	return rec;
}

static struct store *start(void)
{
	struct store *store;

	planted_reset();
	snprintf(path, sizeof(path), "%s", planted_path("a.fnc"));
	if (store_create(path, &store, &err))
		abort();
	return store;
}

static void write_small(void)
{
	struct recording *rec = make_recording(3);
	struct store *store = start();

	add_run(rec, 2, true);
	CHECK(!store_sync(store, rec, &err));
	store_close(store);
	recording_destroy(rec);
}

static int run_sql(const char *sql)
{
	sqlite3 *db;
	int ret = sqlite3_open(path, &db) ?: sqlite3_exec(db, sql, NULL, NULL, NULL);

	sqlite3_close(db);
	return ret;
}

/* The number of runs in the file, or a negative errno. */
static int runs_in_file(void)
{
	struct recording *rec;
	int ret = recording_load(path, &rec, &err) ?: (int)rec->nr_runs;

	recording_destroy(rec);
	return ret;
}

static void check_small(void)
{
	const struct sample *sample;
	struct recording *rec;
	const struct run *run;

	if (!CHECK(!recording_load(path, &rec, &err)))
		return;
	run = &rec->runs[0];
	sample = totals_sample(&run->totals, 0);
	CHECK(rec->target == TARGET_CPU && rec->same_inputs && !rec->all_functions);
	CHECK(rec->recipe.command.nr == 4 && !strcmp(rec->recipe.command.items[3], "echo '{n}'"));
	CHECK_CONTAINS(facts_get(&rec->recipe.options, "cpu"), "0-3");
	CHECK_CONTAINS(facts_get(&rec->boots[0].facts, "cmdline"), "quiet");
	CHECK(!rec->functions[0].module && rec->functions[0].offset == -1);
	CHECK(!strcmp(rec->functions[1].module, "ext4") && rec->functions[1].offset == 160);
	CHECK(rec->probe_sets[1].nr == 2 && rec->probe_sets[1].functions[1] == 2);
	CHECK(run->time_s == 0.125 && run->cpu_s == 0.5 && isnan(run->probe_s) && run->sampled);
	CHECK(!strcmp(run->params[0], "40") && run->metrics[0] == -2.5);
	CHECK(run->nr_events == 1 && run->events[0] == 1);
	CHECK(run_calls(rec, run, 1) == 1001 && run_calls(rec, run, 2) == 0);
	CHECK(sample->samples == 10 && sample->weight == 640 && sample->weight_sq == 40960.5);
	CHECK_NEAR(sample->inclusive[Q_EVENT].sum, 640.1 * 401, 1e-6);
	CHECK_NEAR(sample->self[Q_WAIT_NS].sum, -30.075, 1e-9);
	CHECK(isnan(sample->inclusive[Q_EVENT + 1].sum));
	CHECK(sample->nr_buckets == 6 && sample->buckets[0].weight == 140.5);
	CHECK(sample->buckets[5].low_ns == 2048 && sample->buckets[5].high_ns == 4096);
	CHECK(run->totals.nr_edges == 1 && run->totals.edges[0].cpu_ns == 1234.5);
	CHECK(run->totals.ledger.in_flight == -1 && run->totals.ledger.lost[LOSS_PMU] == 3);
	CHECK(run->nr_per_cpu == 1 && run->per_cpu[0].cpu == 17);
	CHECK_EQ(totals_calls(run->per_cpu, 0), 1000);
	recording_destroy(rec);
}

static void what_is_written_is_read(void)
{
	write_small();
	check_small();
}

/* Pitfall: an empty report on a copied file. */
static void version_1_stays_readable(void)
{
	char *sql = sysfs_read("selftests/unit/recording-v1.sql");

	store_close(start());
	if (CHECK(sql) && CHECK(!run_sql(sql)))
		check_small();
	free(sql);
}

static void additions_are_skipped(void)
{
	write_small();
	CHECK(!run_sql("CREATE TABLE later (x); ALTER TABLE runs ADD later; INSERT INTO meta VALUES ('later', NULL); INSERT INTO lists VALUES ('later', 5, 'x')"));
	check_small();
}

static void append_writes_changes(void)
{
	struct store *store, *second;
	struct recording *rec, *again;

	write_small();
	CHECK_EQ(store_create(path, &store, &err), -EEXIST);
	if (!CHECK(!store_append(path, &store, &rec, &err)))
		return;
	CHECK_EQ(store_append(path, &second, &again, &err), -EBUSY);
	rec->functions[2].flags = FUNCTION_TIME_DRIVEN;
	facts_set(&rec->boots[0].facts, "later", "yes");
	strlist_add(&rec->notes, "a note");
	recording_add_function(rec, "new");
	add_run(rec, 1, false);
	rec->runs[1].boot = recording_add_boot(rec, "second");
	rec->runs[1].probe_set = recording_add_probe_set(rec, (uint32_t[]){ 0, 3 }, 2);
	CHECK(!store_sync(store, rec, &err) && !store_sync(store, rec, &err));
	if (CHECK(!recording_load(path, &again, &err))) {
		CHECK(again->nr_runs == 2 && again->runs[1].boot == 1 && again->notes.nr == 1);
		CHECK(again->functions[2].flags == FUNCTION_TIME_DRIVEN);
		CHECK(facts_get(&again->boots[0].facts, "later"));
		CHECK(run_probed(again, &again->runs[1], 3));
	}
	CHECK_EQ(store_append(path, &second, &(struct recording *){ NULL }, &err), -EBUSY);
	store_close(store);
	recording_destroy(again);
	recording_destroy(rec);
}

static void a_file_with_no_run_is_removed(void)
{
	struct store *store = start();

	CHECK_EQ(runs_in_file(), -ENODATA);
	store_close(store);
	CHECK(access(path, F_OK));
}

static void version_1_takes_failures(void)
{
	char *sql = sysfs_read("selftests/unit/recording-v1.sql");
	struct recording *rec;
	struct store *store;

	store_close(start());
	CHECK(sql && !run_sql(sql));
	free(sql);
	for (int i = 0; i < 2 && CHECK(!store_append(path, &store, &rec, &err)); i++) {
		recording_add_failure(rec, recording_add_boot(rec, "second"), i ? "hung" : "died");
		CHECK(!store_sync(store, rec, &err) && !store_sync(store, rec, &err));
		store_close(store);
		recording_destroy(rec);
	}
	check_small();
	if (CHECK(!recording_load(path, &rec, &err)) && CHECK_EQ(rec->nr_failures, 2))
		CHECK(rec->failures[1].boot == 1 && !strcmp(rec->failures[1].reason, "hung"));
	recording_destroy(rec);
	CHECK(!run_sql("UPDATE failures SET boot = 2") && runs_in_file() < 0);
	CHECK_CONTAINS(err.msg, "bad boot in row 1 of table failures");
}

static void a_file_with_only_a_failure_is_kept(void)
{
	struct recording *rec = make_recording(3);
	struct store *store = start();

	recording_add_failure(rec, 0, "hung");
	CHECK(!store_sync(store, rec, &err));
	store_close(store);
	recording_destroy(rec);
	CHECK_EQ(runs_in_file(), -ENODATA);
	CHECK_CONTAINS(err.msg, "1 run failed: hung");
	CHECK(!recording_load_even_failed(path, &rec, &err) && rec->nr_failures == 1);
	recording_destroy(rec);
}

static off_t file_size(void)
{
	struct stat st;

	return stat(path, &st) ? -1 : st.st_size;
}

static void a_survey_is_compact(void)
{
	struct recording *rec = make_recording(43000);
	struct store *store = start();
	off_t empty;

	CHECK(!store_sync(store, rec, &err));
	empty = file_size();
	add_run(rec, 1500, false);
	CHECK(!store_sync(store, rec, &err));
	printf("# %ld bytes, and %ld a run\n", (long)empty, (long)(file_size() - empty));
	CHECK(empty + 20 * (file_size() - empty) < 15000000);
	store_close(store);
	recording_destroy(rec);
}

static void write_packed(void)
{
	struct recording *rec = make_recording(43000);
	struct store *store = start();

	rec->all_functions = true;
	add_run(rec, 2, false);
	CHECK(!store_sync(store, rec, &err));
	rec->functions[2000].flags = FUNCTION_TIME_DRIVEN;
	add_run(rec, 5, false);
	CHECK(!store_sync(store, rec, &err));
	store_close(store);
	recording_destroy(rec);
}

static void functions_that_never_ran_are_packed(void)
{
	struct recording *want = make_recording(43000), *rec = NULL;

	write_packed();
	CHECK(file_size() < 500000);
	want->functions[2000].flags = FUNCTION_TIME_DRIVEN;
	if (CHECK(!recording_load(path, &rec, &err) && !rec->notes.nr) &&
	    CHECK_EQ(rec->nr_functions, 43000))
		for (struct function *a = rec->functions, *b = want->functions;
		     a < rec->functions + 43000; a++, b++)
			if (!CHECK(same_text(a->name, b->name) && same_text(a->module, b->module) &&
				   a->offset == b->offset && a->size == b->size &&
				   a->flags == b->flags))
				break;
	/* Every function that ran has a row, for those who query the file. */
	CHECK(!run_sql("CREATE TABLE named (name NOT NULL);"
		       "INSERT INTO named SELECT name FROM counts LEFT JOIN functions ON id = function"));
	recording_destroy(rec);
	recording_destroy(want);
}

static void bad_packed_functions_are_named(void)
{
	static const char *const cases[][2] = {
		{ "UPDATE packed_functions SET packed = substr(packed, 1, 99)", "bad packed" },
		{ "UPDATE packed_functions SET bytes = bytes + 1", "bad packed" },
		{ "UPDATE packed_functions SET packed = NULL", "bad packed" },
		{ "UPDATE packed_functions SET bytes = 4e9", "far more than" },
		{ "DELETE FROM packed_functions WHERE id = 1024", "bad id" },
		{ "UPDATE functions SET name = 'other' WHERE id = 3", "bad name" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		write_packed();
		CHECK(!run_sql(cases[i][0]) && runs_in_file() < 0);
		CHECK_CONTAINS(err.msg, cases[i][1]);
	}
}

static void limit_file_size(rlim_t bytes)
{
	struct rlimit limit;

	getrlimit(RLIMIT_FSIZE, &limit);
	limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
	setrlimit(RLIMIT_FSIZE, &limit);
}

static void a_full_disk_loses_no_run(void)
{
	struct recording *rec = make_recording(500);
	struct store *store = start();
	int ret;

	add_run(rec, 500, false);
	CHECK(!store_sync(store, rec, &err));
	add_run(rec, 500, false);
	signal(SIGXFSZ, SIG_IGN);
	limit_file_size((rlim_t)file_size() + 8192);
	ret = store_sync(store, rec, &err);
	limit_file_size(RLIM_INFINITY);
	CHECK(ret < 0);
	CHECK_CONTAINS(err.msg, "keeps the runs up to number 1");
	CHECK_EQ(runs_in_file(), 1);
	CHECK(!store_sync(store, rec, &err));
	CHECK_EQ(runs_in_file(), 2);
	store_close(store);
	recording_destroy(rec);
}

static void what_cannot_be_read_is_not_written(void)
{
	struct recording *rec = make_recording(3);
	struct store *store = start();

	strlist_addf(&rec->notes, "%2000000s", "");
	CHECK(store_sync(store, rec, &err));
	CHECK_CONTAINS(err.msg, "over 1 MiB");
	store_close(store);
	recording_destroy(rec);
}

static void kill_self(int sig __attribute__((unused)))
{
	raise(SIGKILL);
}

/* The file size limit stops the writer in the middle of a commit. */
static void die_in_commit(void)
{
	struct recording *rec;
	struct store *store;

	if (store_append(path, &store, &rec, &err))
		_exit(1);
	for (int i = 0; i < 200; i++)
		add_run(rec, 3, true);
	signal(SIGXFSZ, kill_self);
	limit_file_size((rlim_t)file_size() + 8192);
	_exit(store_sync(store, rec, &err));
}

static void read_without_rights(void)
{
	_exit(!geteuid() && setuid(NOBODY) ? 0 : runs_in_file());
}

static int in_child(void (*function)(void))
{
	pid_t pid = fork();
	int status = 0;

	if (!pid)
		function();
	waitpid(pid, &status, 0);
	return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static void a_kill_within_a_commit_loses_no_run(void)
{
	write_small();
	CHECK_EQ(in_child(die_in_commit), -SIGKILL);
	CHECK(!chmod(path, 0444) && !chmod(planted_root, 0555));
	CHECK_EQ(in_child(read_without_rights), 1);
	CHECK(!access(planted_path("a.fnc-journal"), F_OK));
	CHECK(!chmod(planted_root, 0700) && !chmod(path, 0644));
	check_small();
	CHECK(access(planted_path("a.fnc-journal"), F_OK));
}

static void bad_contents_are_named(void)
{
	static const char *const cases[][2] = {
		{ "PRAGMA application_id = 7", "not a recording" },
		{ "PRAGMA user_version = 3", "newer fncost" },
		{ "UPDATE runs SET phase = 'later'", "unknown phase" },
		{ "UPDATE runs SET boot = 1", "bad boot in row 1 of table runs" },
		{ "UPDATE runs SET probe_set = 2", "bad probe_set" },
		{ "UPDATE runs SET time_s = 'soon'", "bad time_s" },
		{ "UPDATE probe_ranges SET last = 3", "bad last" },
		{ "UPDATE functions SET name = 'same'", "bad name" },
		{ "DELETE FROM functions WHERE id = 1", "bad id" },
		{ "UPDATE counts SET function = 3 WHERE function = 1", "bad function" },
		{ "UPDATE counts SET calls = -1", "bad calls" },
		{ "UPDATE counts SET cpu = 5 WHERE cpu = 17", "bad cpu" },
		{ "UPDATE edges SET callee = -1", "bad callee" },
		{ "UPDATE edges SET run = 1", "bad run" },
		{ "UPDATE samples SET histogram = x'0200'", "bad histogram" },
		{ "UPDATE run_events SET name = 'other'", "bad name" },
		{ "UPDATE run_events SET slot = 6", "bad slot" },
		{ "DROP TABLE edges", "no such table" },
		{ "DROP TABLE boots; CREATE VIEW boots AS SELECT 0 id, 'a' name", "damaged" },
		{ "DROP TABLE meta; CREATE VIRTUAL TABLE meta USING fts4(key, value)", "no such module" },
		{ "ALTER TABLE meta DROP value; ALTER TABLE meta ADD value AS (zeroblob(1e9))",
		  "table meta has a computed column" },
		{ "CREATE TABLE f AS SELECT * FROM facts; DROP TABLE facts; ALTER TABLE f RENAME TO facts",
		  "table facts has lost its primary key" },
		{ "UPDATE facts SET value = zeroblob(2e6)", "far too long" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		write_small();
		CHECK(!run_sql(cases[i][0]) && runs_in_file() < 0);
		CHECK_CONTAINS(err.msg, cases[i][1]);
	}
}

static void damage_is_survived(void)
{
	size_t size, refused = 0;
	char *data;

	write_small();
	data = sysfs_read_bytes(path, &size);
	for (size_t cut = size - 1; cut > 16; cut = cut * 3 / 4) {
		plant_bytes("a.fnc", data, cut);
		CHECK(runs_in_file() < 0);
		CHECK_CONTAINS(err.msg, "damaged");
	}
	for (size_t at = 0; at < size; at += 5) {
		if (!data[at])
			continue;
		data[at] ^= 0x55;
		plant_bytes("a.fnc", data, size);
		refused += runs_in_file() < 0;
		data[at] ^= 0x55;
	}
	CHECK(refused > 100);
	free(data);
}

static void a_changed_number_is_noted(void)
{
	/* The weight_sq of a sample, 40960.5, as SQLite stores it. */
	static const char stored[] = "\x40\xe4\x00\x10\x00\x00\x00";
	struct recording *rec;
	struct store *store;
	char *data, *number;
	size_t size;

	write_small();
	CHECK(!run_sql("UPDATE runs SET time_s = 9") && runs_in_file() == 1);
	if (!CHECK(!store_append(path, &store, &rec, &err)))
		return;
	add_run(rec, 1, false);
	CHECK(!store_sync(store, rec, &err));
	store_close(store);
	recording_destroy(rec);
	CHECK_EQ(runs_in_file(), 2);

	data = sysfs_read_bytes(path, &size);
	for (number = data; (number = memmem(number, size - (size_t)(number - data), stored,
					     sizeof(stored)));)
		number[2] = 1;
	plant_bytes("a.fnc", data, size);
	/* The note outlasts the new checksum. */
	for (int round = 0; round < 2 && CHECK(!store_append(path, &store, &rec, &err)); round++) {
		if (CHECK(rec->notes.nr))
			CHECK_CONTAINS(rec->notes.items[rec->notes.nr - 1], "edited or damaged");
		add_run(rec, 2 + round, false);
		CHECK(!store_sync(store, rec, &err));
		store_close(store);
		recording_destroy(rec);
	}
	free(data);
}

static void other_files_are_named(void)
{
	struct recording *rec;
	struct store *store;

	CHECK(recording_load(planted_root, &rec, &err));
	CHECK_CONTAINS(err.msg, "is a directory");
	CHECK(recording_load(plant("empty", ""), &rec, &err));
	CHECK_CONTAINS(err.msg, "is empty");
	CHECK(recording_load(plant_bytes("gz", "\x1f\x8b\x08\0\0", 5), &rec, &err));
	CHECK_CONTAINS(err.msg, "gzip, but damaged or cut short");
	CHECK(recording_load(plant_bytes("xz", "\3757zXZ\0\0", 7), &rec, &err));
	CHECK_CONTAINS(err.msg, "run 'xz -d'");
	CHECK(store_append(plant("a.csv", "time,f\n1,2\n"), &store, &rec, &err));
	CHECK_CONTAINS(err.msg, "not a file that 'fncost record' made");
}

int main(void)
{
	RUN(what_is_written_is_read);
	RUN(version_1_stays_readable);
	RUN(additions_are_skipped);
	RUN(append_writes_changes);
	RUN(a_file_with_no_run_is_removed);
	RUN(version_1_takes_failures);
	RUN(a_file_with_only_a_failure_is_kept);
	RUN(a_survey_is_compact);
	RUN(functions_that_never_ran_are_packed);
	RUN(bad_packed_functions_are_named);
	RUN(a_full_disk_loses_no_run);
	RUN(what_cannot_be_read_is_not_written);
	RUN(a_kill_within_a_commit_loses_no_run);
	RUN(bad_contents_are_named);
	RUN(damage_is_survived);
	RUN(a_changed_number_is_noted);
	RUN(other_files_are_named);
	planted_done();
	return ktap_done();
}
