/* SPDX-License-Identifier: GPL-2.0 */
/* The machine's processes, from /proc. */
#ifndef FNCOST_COLLECT_PROCESS_PROCESSES_H
#define FNCOST_COLLECT_PROCESS_PROCESSES_H

#include <stdbool.h>
#include <sys/types.h>

struct process {
	pid_t pid;
	pid_t parent;
	unsigned long long started;	/* tells it from a later one with its PID */
	char name[16];
	bool dead;			/* and not yet waited for */
	int exit_signal;
	double reaped_s;		/* the time of the children that it has waited for */
	double user_s;			/* its own and theirs */
};

/* Returns false if it is gone. */
bool process_read(pid_t pid, struct process *process);
/* Returns their number. The caller frees @processes. */
size_t processes_list(struct process **processes);
/* Move the descendants of the first @nr_roots up behind those. Returns how many that makes. */
size_t processes_gather(struct process *processes, size_t nr, size_t nr_roots);
/* Move those for which @wanted holds to the front, and return their number. */
size_t processes_select(struct process *processes, size_t nr,
			bool (*wanted)(const struct process *process, const void *data),
			const void *data);

#endif
