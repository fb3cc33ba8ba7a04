// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/module/api.h"
#include "collect/process/api.h"
#include "collect/sched/sched_meter.h"
#include "import/api.h"
#include "recording/api.h"
#include "util/api.h"

#define CPU_DIR "/sys/devices/system/cpu/cpu%u"
/* While a CPU comes or goes, the file can contradict itself. */
#define TRIES 20
#define RETRY_US 10000

struct cpu_state {
	bool seen;
	ino_t topology;		/* that directory is made anew each time the CPU comes online */
	int place[NR_PLACES];
};

struct sched_meter {
	struct sched_meter_options options;
	pthread_t thread;
	pthread_cond_t closing;
	pthread_mutex_t lock;		/* for the rest */
	bool closed;
	struct cpu_state *cpus;
	size_t nr_cpus;
	struct schedstat *last;		/* NULL between runs, and after a failure */
	double last_at;
	struct schedstat *total;
	struct error err;		/* why @last is NULL within a run */
};

static int read_node(unsigned int cpu)
{
	struct strlist links = {};
	int node = -1;

	sysfs_glob(&links, CPU_DIR "/node[0-9]*", cpu);
	if (links.nr)
		node = (int)strtol(strrchr(links.items[0], '/') + strlen("/node"), NULL, 10);
	strlist_clear(&links);
	return node;
}

static void locate(struct sched_meter *meter, struct sched_cpu *cpu)
{
	char *path = xasprintf("%s" CPU_DIR "/topology", sysfs_root, cpu->cpu);
	struct cpu_state *state;
	struct stat st;

	while (meter->nr_cpus <= cpu->cpu)
		(void)array_push(meter->cpus, meter->nr_cpus);
	state = &meter->cpus[cpu->cpu];
	if (stat(path, &st))
		st.st_ino = 0;
	free(path);

	cpu->partial = state->seen && state->topology != st.st_ino;
	if (cpu->partial || !state->seen) {
		state->place[PLACE_CORE] =
			(int)sysfs_read_long(-1, CPU_DIR "/topology/thread_siblings_list", cpu->cpu);
		state->place[PLACE_PACKAGE] =
			(int)sysfs_read_long(-1, CPU_DIR "/topology/physical_package_id", cpu->cpu);
		state->place[PLACE_NODE] = read_node(cpu->cpu);
	}
	state->seen = true;
	state->topology = st.st_ino;
	memcpy(cpu->place, state->place, sizeof(cpu->place));
}

static int read_once(struct schedstat **stat, struct error *err)
{
	struct sched_readings readings = {};
	size_t size;
	char *data = sysfs_read_bytes("/proc/schedstat", &size);
	int ret;

	if (!data && errno == ENOENT)
		return error_set(err, -ENOENT,
				 "there is no /proc/schedstat; build the kernel with CONFIG_SCHEDSTATS=y");
	if (!data)
		return error_set(err, -EIO, "cannot read /proc/schedstat: %m");
	ret = schedstat_parse(&readings, data, size, err);
	if (ret)
		error_format(err, "/proc/schedstat: %s", err->msg);
	else
		*stat = readings.items[--readings.nr];
	sched_readings_clear(&readings);
	free(data);
	return ret;
}

static int read_now(struct sched_meter *meter, struct schedstat **stat, struct error *err)
{
	int ret = read_once(stat, err);

	for (int try = 1; ret == -EINVAL && try < TRIES; try++) {
		usleep(RETRY_US);
		ret = read_once(stat, err);
	}
	for (size_t i = 0; !ret && i < (*stat)->nr_cpus; i++)
		locate(meter, &(*stat)->cpus[i]);
	return ret;
}

static void advance(struct sched_meter *meter)
{
	const struct sched_meter_options *options = &meter->options;
	struct schedstat *now = NULL, *step = NULL;
	double at = clock_now();

	if (read_now(meter, &now, &meter->err) ||
	    schedstat_step(meter->last, now, &step, &meter->err)) {
		schedstat_destroy(now);
		now = NULL;
	} else {
		schedstat_add(meter->total, step);
		if (options->on_step)
			options->on_step(step, at - meter->last_at, options->data);
	}
	schedstat_destroy(step);
	schedstat_destroy(meter->last);
	meter->last = now;
	meter->last_at = at;
}

/* Nothing wakes this at the start of a run, since that would show in the run. */
static void *keep_reading(void *data)
{
	struct sched_meter *meter = data;

	pthread_mutex_lock(&meter->lock);
	while (!meter->closed) {
		double interval_s = meter->options.interval_s, due;
		struct timespec until;

		if (meter->last && meter->last_at + interval_s <= clock_now())
			advance(meter);
		/* Rest a while even if a reading takes longer than the interval. */
		due = meter->last ? fmax(meter->last_at + interval_s, clock_now() + interval_s / 100) :
				    clock_now() + interval_s;
		until.tv_sec = (time_t)due;
		until.tv_nsec = (long)((due - floor(due)) * 1e9);
		pthread_cond_clockwait(&meter->closing, &meter->lock, CLOCK_MONOTONIC, &until);
	}
	pthread_mutex_unlock(&meter->lock);
	return NULL;
}

static void free_meter(struct sched_meter *meter)
{
	schedstat_destroy(meter->last);
	schedstat_destroy(meter->total);
	free(meter->cpus);
	free(meter);
}

int sched_meter_open(struct sched_meter **meterp, const struct sched_meter_options *options,
		     struct error *err)
{
	struct sched_meter *meter = xcalloc(1, sizeof(*meter));
	struct schedstat *trial = NULL;
	int ret;

	*meter = (struct sched_meter){
		.options = *options,
		.closing = PTHREAD_COND_INITIALIZER,
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	file_limit_raise();
	ret = read_now(meter, &trial, err);
	schedstat_destroy(trial);
	ret = ret ?: interrupt_start_thread(&meter->thread, keep_reading, meter, err);
	*meterp = ret ? NULL : meter;
	if (ret)
		free_meter(meter);
	return ret;
}

void sched_meter_begin(struct sched_meter *meter)
{
	if (!meter)
		return;
	pthread_mutex_lock(&meter->lock);
	schedstat_destroy(meter->total);
	schedstat_destroy(meter->last);
	meter->total = schedstat_create();
	meter->last = NULL;
	read_now(meter, &meter->last, &meter->err);
	meter->last_at = clock_now();
	pthread_mutex_unlock(&meter->lock);
}

static void trim(struct schedstat *total, const struct cpulist *cpus)
{
	schedstat_mark_disabled(total);
	/* On a large machine, domains that say nothing would be most of a recording. */
	if (!schedstat_enabled(total))
		for (size_t i = 0; i < total->nr_cpus; i++)
			sched_cpu_drop_domains(&total->cpus[i]);
	if (cpus && cpus->nr)
		schedstat_restrict(total, cpus);
}

struct schedstat *sched_meter_end(struct sched_meter *meter, struct recording *rec)
{
	struct schedstat *total = NULL;

	if (!meter)
		return NULL;
	pthread_mutex_lock(&meter->lock);
	if (meter->last)
		advance(meter);
	if (meter->last) {
		total = meter->total;
		meter->total = NULL;
		schedstat_destroy(meter->last);
		meter->last = NULL;
	} else {
		caveat_add(rec, "A run has no scheduler statistics: %s.", meter->err.msg);
	}
	pthread_mutex_unlock(&meter->lock);

	if (total)
		trim(total, meter->options.cpus);
	return total;
}

void sched_meter_close(struct sched_meter *meter)
{
	if (!meter)
		return;
	pthread_mutex_lock(&meter->lock);
	meter->closed = true;
	pthread_cond_signal(&meter->closing);
	pthread_mutex_unlock(&meter->lock);
	pthread_join(meter->thread, NULL);
	free_meter(meter);
}
