// SPDX-License-Identifier: GPL-2.0
/* Scheduler statistics: read from a planted machine, saved, and compared over runs. */
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/sched/sched_changes.h"
#include "collect/sched/sched_meter.h"
#include "collect/sched/sched_sysctl.h"
#include "collect/sysfs.h"
#include "import/schedstat_load.h"
#include "import/schedstat_parse.h"
#include "ktap.h"
#include "math/rng.h"
#include "planted.h"
#include "recording/db/store.h"
#include "util/alloc.h"

#define SYSCTL "proc/sys/kernel/sched_schedstats"
#define GROUP " 9 5 2 1 1 1 1 3 1 0 5"
#define DOMAIN "domain0 MC 3" GROUP GROUP GROUP " 0 0 0 0 0 0 0 0 0 40 4 0\n"

static const char two_cpus[] = "version 17\ntimestamp 5\n"
			       "cpu0 1 0 900 300 400 100 70000 30000 600\n" DOMAIN
			       "cpu1 1 0 800 200 400 100 60000 20000 600\n" DOMAIN;

static struct error err;

/* A machine on which each tick is three quarters of a 32-bit counter's range. */
static void plant_tick(unsigned long long tick)
{
	char *text = xasprintf("version 16\ntimestamp %llu\ncpu0 0 0 %u 0 0 0 %llu 0 %llu\n", tick,
			       (uint32_t)(tick * 3 << 30), tick, tick);

	plant("proc/schedstat", text);
	free(text);
}

static sem_t ticked;

static void next_tick(struct schedstat *step __attribute__((unused)),
		      double seconds __attribute__((unused)), void *data)
{
	unsigned int *tick = data;

	if (*tick < 5)
		plant_tick(++*tick);
	else
		sem_post(&ticked);
}

/* Pitfall: confusing a wrap with a reset. */
static void long_runs_lose_no_wrap(void)
{
	unsigned int tick = 0;
	struct sched_meter_options options = { NULL, 0.001, next_tick, &tick };
	struct recording *rec = recording_create();
	struct sched_meter *meter;
	struct schedstat *stat;

	sysfs_root = planted_reset();
	CHECK_EQ(sched_meter_open(&meter, &options, &err), -ENOENT);
	CHECK_CONTAINS(err.msg, "CONFIG_SCHEDSTATS");

	plant_tick(0);
	plant("sys/devices/system/cpu/cpu0/topology/physical_package_id", "3\n");
	plant("sys/devices/system/cpu/cpu0/node12", "");
	sem_init(&ticked, 0, 0);
	if (CHECK(!sched_meter_open(&meter, &options, &err))) {
		sched_meter_begin(meter);
		sem_wait(&ticked);
		stat = sched_meter_end(meter, rec);
		CHECK_EQ(stat->cpus[0].values[CPU_SCHED_COUNT], 15ULL << 30);
		CHECK_EQ(stat->cpus[0].place[PLACE_PACKAGE], 3);
		CHECK_EQ(stat->cpus[0].place[PLACE_NODE], 12);
		schedstat_destroy(stat);
		sched_meter_close(meter);
	}
	recording_destroy(rec);
}

static long sysctl_now(void)
{
	return sysfs_read_long(-1, "/" SYSCTL);
}

static void the_sysctl_is_put_back(void)
{
	struct sched_sysctl sysctl;
	int status;

	sysfs_root = planted_reset();
	for (int was = 1; was >= 0; was--) {
		plant(SYSCTL, was ? "1\n" : "0\n");
		CHECK(!sched_sysctl_enable(&sysctl, &err) && sysctl_now() == 1);
		sched_sysctl_restore(&sysctl);
		CHECK_EQ(sysctl_now(), was);
	}

	if (!fork()) {
		if (!sched_sysctl_enable(&sysctl, &err) && sysctl_now() == 1)
			raise(SIGKILL);
		_exit(1);
	}
	CHECK(wait(&status) > 0 && WIFSIGNALED(status));
	for (int tries = 0; sysctl_now() && tries < 60000; tries++)
		usleep(1000);
	CHECK_EQ(sysctl_now(), 0);
}

static struct schedstat *parsed(void)
{
	struct sched_readings readings = {};
	struct schedstat *stat;

	if (schedstat_parse(&readings, two_cpus, strlen(two_cpus), &err))
		abort();
	stat = readings.items[--readings.nr];
	sched_readings_clear(&readings);
	return stat;
}

/* Only the last newline can go unnoticed, or a whole last CPU, which may have gone offline. */
static void every_cut_is_noticed(void)
{
	size_t second = (size_t)(strstr(two_cpus, "cpu1") - two_cpus), passed = 0;

	for (size_t size = second + strlen("cpu1"); size < strlen(two_cpus); size++) {
		struct sched_readings readings = {};

		if (schedstat_parse(&readings, two_cpus, size, &err))
			CHECK_CONTAINS(err.msg, "truncated");
		else
			passed++;
		sched_readings_clear(&readings);
	}
	CHECK_EQ(passed, 1);
}

static struct run *add_run(struct recording *rec, const char *boot)
{
	struct run run = run_init(PHASE_MODEL);

	run.boot = recording_add_boot(rec, boot);
	run.time_s = 1;
	run.sched = parsed();
	return recording_add_run(rec, &run);
}

static int load_after(const char *sql, struct recording **rec)
{
	char *path = (char *)planted_path("a.fnc");
	sqlite3 *db;

	CHECK(!sqlite3_open(path, &db) && !sqlite3_exec(db, sql, NULL, NULL, NULL));
	sqlite3_close(db);
	return schedstat_load(&path, 1, rec, &err);
}

static void a_recording_keeps_them(void)
{
	const struct sched_task task = { 7, 6, "worker", { 1, 2, 3, 4, SCHED_UNKNOWN } };
	struct recording *rec = recording_create(), *read;
	struct schedstat *stat = add_run(rec, "a")->sched, *back;
	struct store *store;

	*array_push(stat->tasks, stat->nr_tasks) = task;
	*array_push(stat->wakeups, stat->nr_wakeups) = (struct wakeup_bucket){ 1, 8, 9, 5, 42 };
	stat->cpus[1].place[PLACE_NODE] = 2;
	stat->cpus[1].domains[0].partial = true;
	add_run(rec, "a");
	planted_reset();
	CHECK(!store_create(planted_path("a.fnc"), &store, &err) && !store_sync(store, rec, &err));
	store_rewind(store, 1, 1);
	CHECK(!store_sync(store, rec, &err));
	store_close(store);

	if (CHECK(!load_after("", &read))) {
		back = read->runs[0].sched;
		CHECK(back->version == 17 && back->ticks == 5 && back->nr_cpus == 2);
		CHECK(!memcmp(back->cpus[1].place, stat->cpus[1].place, sizeof(stat->cpus[1].place)));
		CHECK(!memcmp(back->cpus[1].values, stat->cpus[1].values, sizeof(stat->cpus->values)));
		CHECK(!memcmp(back->cpus[1].domains->values, stat->cpus[1].domains->values,
			      sizeof(stat->cpus->domains->values)));
		CHECK(back->cpus[1].domains->partial && !strcmp(back->cpus[1].domains->name, "MC"));
		CHECK(back->nr_tasks == 1 && !memcmp(back->tasks, &task, sizeof(task)));
		CHECK(back->nr_wakeups == 1 && back->wakeups->cpu == 1 && back->wakeups->sum_ns == 42);
		CHECK_EQ(read->runs[1].sched->cpus[0].nr_domains, 1);
		recording_destroy(read);
	}
	CHECK(load_after("UPDATE sched_domains SET mask = 'x'", &read));
	CHECK_CONTAINS(err.msg, "bad mask in row 1 of table sched_domains");
	CHECK(load_after("DROP TABLE sched_runs", &read));
	CHECK_CONTAINS(err.msg, "no scheduler statistics");
	recording_destroy(rec);
}

static void scale(uint64_t *values, size_t nr, double factor, struct rng *rng)
{
	for (size_t i = 0; i < nr; i++)
		if (values[i] != SCHED_UNKNOWN)
			values[i] = (uint64_t)((double)values[i] * factor * exp(0.05 * rng_normal(rng)));
}

/* A sweep over sizes that differ far more than anything that is planted. */
static struct recording *noisy_runs(uint64_t seed, double delay, double newidle)
{
	struct recording *rec = recording_create();
	struct rng rng;

	rng_seed(&rng, seed);
	strlist_add(&rec->param_names, "size");
	for (int i = 0; i < 21; i++) {
		struct run *run = add_run(rec, "a");
		int size = 100 << (2 * (i % 3));

		run->params = xcalloc(1, sizeof(*run->params));
		run->params[0] = xasprintf("%d", size);
		for (struct sched_cpu *cpu = run->sched->cpus; cpu < run->sched->cpus + 2; cpu++) {
			scale(cpu->values, NR_CPU_FIELDS, size, &rng);
			scale(cpu->domains->values, NR_DOMAIN_FIELDS, size, &rng);
			scale(&cpu->values[CPU_RUN_DELAY], 1, delay, &rng);
			scale(&cpu->domains->values[DOMAIN_LB(IDLE_NEWIDLE, LB_GAINED)], 1, newidle, &rng);
		}
	}
	return rec;
}

static struct sched_changes changes_between(struct recording *base, struct recording *new)
{
	struct sched_changes changes;

	sched_changes_find(&changes, base, new, 2, NULL);
	recording_destroy(base);
	recording_destroy(new);
	return changes;
}

static struct estimate change_of(const struct sched_changes *changes, enum sched_section section,
				 size_t index)
{
	for (size_t i = 0; i < changes->changed.nr; i++)
		if (changes->changed.items[i].section == section &&
		    changes->changed.items[i].index == index)
			return changes->changed.items[i].change;
	return estimate_point(NAN);
}

static void planted_changes_are_found(void)
{
	struct sched_changes changes = changes_between(noisy_runs(1, 1, 1), noisy_runs(2, 1.2, 0));
	struct estimate wait = change_of(&changes, SECTION_CPU, CPU_WAIT_PER_SLICE);

	CHECK(wait.low < 20 && wait.high > 20 && wait.high - wait.low < 12);
	CHECK_NEAR(change_of(&changes, SECTION_NEWIDLE, LB_GAINED).value, -100, 1e-6);
	/* With the wait time, and that over the run time. */
	CHECK_EQ(changes.changed.nr, 4);
	sched_changes_clear(&changes);

	changes = changes_between(noisy_runs(3, 1, 0), noisy_runs(4, 1, 1));
	CHECK(change_of(&changes, SECTION_NEWIDLE, LB_GAINED).value == INFINITY);
	sched_changes_clear(&changes);
}

static void noise_is_no_change(void)
{
	int alarms = 0;

	for (uint64_t seed = 0; seed < 200; seed += 2) {
		struct sched_changes changes = changes_between(noisy_runs(seed, 1, 1),
							       noisy_runs(seed + 1, 1, 1));

		CHECK(changes.nr_tested > 20);
		alarms += changes.changed.nr > 0;
		sched_changes_clear(&changes);
	}
	printf("# %d false alarms in 100 comparisons\n", alarms);
	CHECK(alarms <= 4);
}

int main(void)
{
	RUN(long_runs_lose_no_wrap);
	RUN(the_sysctl_is_put_back);
	RUN(every_cut_is_noticed);
	RUN(a_recording_keeps_them);
	RUN(planted_changes_are_found);
	RUN(noise_is_no_change);
	planted_done();
	return ktap_done();
}
