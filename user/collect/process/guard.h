/* SPDX-License-Identifier: GPL-2.0 */
/* A process that cleans up after us if we die first, even of SIGKILL. */
#ifndef FNCOST_COLLECT_PROCESS_GUARD_H
#define FNCOST_COLLECT_PROCESS_GUARD_H

#include <sys/types.h>

#define GUARD_NAME "fncost-guard"

/* All zeros if there is none. */
struct guard {
	pid_t pid;
	int lifeline;	/* a pipe, whose end tells it of ours */
};

/*
 * Of our files it keeps only @fd, which may be -1, for @clean_up. It is no
 * child that wait() sees, and sends no SIGCHLD.
 */
int guard_start(struct guard *guard, void (*clean_up)(int fd), int fd);
/* End it without its doing anything. */
void guard_stop(struct guard *guard);

#endif
