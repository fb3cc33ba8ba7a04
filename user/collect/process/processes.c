// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/process/processes.h"
#include "util/api.h"

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
	PPID = 4, UTIME = 14, CUTIME = 16, CSTIME, NUM_THREADS = 20, STARTTIME = 22,
	EXIT_SIGNAL = 38, NR_FIELDS
};

bool process_read(pid_t pid, struct process *process)
{
	char *text = sysfs_read("/proc/%d/stat", pid);
	char *name = text ? strchr(text, '(') : NULL, *end = name ? strrchr(name, ')') : NULL;
	bool found = end && strlen(end) > strlen(") S");
	double tick_s = 1.0 / (double)sysconf(_SC_CLK_TCK);
	unsigned long long fields[NR_FIELDS];

	if (found) {
		char *at = end + strlen(") S");

		for (int i = PPID; i < NR_FIELDS; i++)
			fields[i] = strtoull(at, &at, 10);
		*process = (struct process){
			.pid = pid,
			.parent = (pid_t)fields[PPID],
			.started = fields[STARTTIME],
			/* The state is that of the first thread, which the others can outlive. */
			.dead = strchr("ZX", end[2]) && fields[NUM_THREADS] <= 1,
			.exit_signal = (int)fields[EXIT_SIGNAL],
			.reaped_s = (double)(fields[CUTIME] + fields[CSTIME]) * tick_s,
			.user_s = (double)(fields[UTIME] + fields[CUTIME]) * tick_s,
		};
		snprintf(process->name, sizeof(process->name), "%.*s", (int)(end - name - 1),
			 name + 1);
	}
	free(text);
	return found;
}

size_t processes_list(struct process **processes)
{
	struct strlist paths = {};
	size_t nr = 0;

	sysfs_glob(&paths, "/proc/[0-9]*");
	*processes = xcalloc(paths.nr, sizeof(**processes));
	for (size_t i = 0; i < paths.nr; i++)
		nr += process_read((pid_t)strtol(basename(paths.items[i]), NULL, 10),
				   *processes + nr);
	strlist_clear(&paths);
	return nr;
}

size_t processes_select(struct process *processes, size_t nr,
			bool (*wanted)(const struct process *process, const void *data),
			const void *data)
{
	size_t selected = 0;

	for (size_t i = 0; i < nr; i++) {
		if (wanted(&processes[i], data)) {
			struct process process = processes[i];

			processes[i] = processes[selected];
			processes[selected++] = process;
		}
	}
	return selected;
}

static bool is_child(const struct process *process, const void *parent)
{
	return process->parent == ((const struct process *)parent)->pid;
}

size_t processes_gather(struct process *processes, size_t nr, size_t nr_roots)
{
	size_t members = nr_roots;

	for (size_t i = 0; i < members; i++)
		members += processes_select(processes + members, nr - members, is_child,
					    &processes[i]);
	return members;
}
