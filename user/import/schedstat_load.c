// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/load.h"
#include "import/schedstat_load.h"
#include "import/schedstat_parse.h"
#include "recording/api.h"
#include "recording/db/api.h"
#include "util/api.h"

#define MAX_COPY_BYTES (256 << 20)

bool schedstat_is_recording(const char *path)
{
	struct stat st;
	bool found;
	int fd;

	/* Opening a pipe would use it up. */
	if (stat(path, &st) || !S_ISREG(st.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	found = recording_is_database(fd);
	close(fd);
	return found;
}

static int load_recording(const char *path, struct recording **rec, struct error *err)
{
	int ret = recording_load(path, rec, err);

	if (ret)
		return ret;
	for (size_t i = 0; i < (*rec)->nr_runs; i++)
		if ((*rec)->runs[i].sched)
			return 0;
	return error_set(err, -ENODATA,
			 "%s has no scheduler statistics: its kernel lacked CONFIG_SCHEDSTATS, or it was not made by 'fncost record' or 'fncost sched record' of this version",
			 path);
}

static int read_copy(const char *path, struct sched_readings *readings, struct error *err)
{
	size_t size;
	char *data;
	int ret = strcmp(path, "-") ? file_read(path, MAX_COPY_BYTES, &data, &size) :
				      file_read_all(STDIN_FILENO, MAX_COPY_BYTES, &data, &size);

	if (ret == -ENOENT && !strcmp(path, "/proc/schedstat"))
		return error_set(err, ret, "there is no %s: this kernel lacks CONFIG_SCHEDSTATS", path);
	if (ret)
		return error_set(err, ret, "cannot %s %s: %s",
				 ret == -ENOENT || ret == -EACCES ? "open" : "read", path,
				 strerror(-ret));
	ret = schedstat_parse(readings, data, size, err);
	free(data);
	return ret ? source_complain(&(struct source){ .name = path }, ret, err) : 0;
}

static void note_unlisted(struct recording *rec, const char *path, const struct schedstat *stat)
{
	struct cpulist unlisted = schedstat_unlisted_cpus(stat);
	char *list = cpulist_format(&unlisted);

	if (unlisted.nr)
		strlist_addf(&rec->notes,
			     "%s has no line for CPU %s, though its masks do have that: the copy is truncated or an excerpt, or a CPU was going offline.",
			     path, list);
	free(list);
	cpulist_clear(&unlisted);
}

static bool moved(const struct schedstat *stat)
{
	for (size_t i = 0; i < stat->nr_cpus; i++)
		for (size_t k = 0; k < NR_CPU_FIELDS; k++)
			if (stat->cpus[i].values[k] && stat->cpus[i].values[k] != SCHED_UNKNOWN)
				return true;
	return false;
}

static int add_up(const struct sched_readings *readings, struct schedstat *total,
		  struct error *err)
{
	int ret = 0;

	if (readings->nr == 1) {
		schedstat_add(total, readings->items[0]);
		total->ticks = SCHED_UNKNOWN;
	}
	for (size_t i = 1; !ret && i < readings->nr; i++) {
		struct schedstat *step = NULL;

		ret = schedstat_step(readings->items[i - 1], readings->items[i], &step, err);
		if (!ret)
			schedstat_add(total, step);
		schedstat_destroy(step);
	}
	if (ret || moved(total))
		return ret;
	schedstat_mark_disabled(readings->items[readings->nr - 1]);
	if (!schedstat_enabled(readings->items[readings->nr - 1]))
		return error_set(err, -ENODATA,
				 "no counter moved, and the statistics are disabled; run 'sysctl kernel.sched_schedstats=1', and copy the file before and after the workload");
	return error_set(err, -ENODATA,
			 "no counter moved: the copies are identical, or the statistics were disabled between them");
}

static int load_copies(char *const *paths, size_t nr_paths, struct recording *rec,
		       struct error *err)
{
	struct sched_readings readings = {};
	struct run run = run_init(PHASE_BARE);
	int ret = 0;

	for (size_t i = 0; !ret && i < nr_paths; i++) {
		if (schedstat_is_recording(paths[i]))
			ret = error_set(err, -EINVAL,
					"%s is a recording, which stands alone; 'fncost sched diff' compares two",
					paths[i]);
		ret = ret ?: read_copy(paths[i], &readings, err);
		if (!ret && readings.nr)
			note_unlisted(rec, paths[i], readings.items[readings.nr - 1]);
	}
	if (!ret && readings.nr) {
		run.boot = recording_add_boot(rec, UNKNOWN_BOOT);
		run.sched = schedstat_create();
		ret = add_up(&readings, run.sched, err);
		if (ret)
			error_format(err, "%s: %s", rec->path, err->msg);
		schedstat_mark_disabled(run.sched);
		recording_add_run(rec, &run);
	}
	sched_readings_clear(&readings);
	return ret;
}

int schedstat_load(char *const *paths, size_t nr_paths, struct recording **rec, struct error *err)
{
	int ret;

	if (nr_paths == 1 && schedstat_is_recording(paths[0])) {
		ret = load_recording(paths[0], rec, err);
	} else {
		*rec = recording_create();
		(*rec)->path = nr_paths == 1 ? xstrdup(paths[0]) :
					       xasprintf("%s to %s", paths[0], paths[nr_paths - 1]);
		ret = load_copies(paths, nr_paths, *rec, err);
	}
	if (ret) {
		recording_destroy(*rec);
		*rec = NULL;
	}
	return ret;
}
