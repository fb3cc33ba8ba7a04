// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/process/guard.h"

/* Out of reach of what is sent to our process group or our name, and holding none of our files. */
static void __attribute__((noreturn))
stand_guard(const int lifeline[2], void (*clean_up)(int fd), int fd)
{
	unsigned int low = (unsigned int)(fd >= 0 && fd < lifeline[0] ? fd : lifeline[0]);
	unsigned int high = (unsigned int)(fd < lifeline[0] ? lifeline[0] : fd);
	char byte;

	setsid();
	prctl(PR_SET_NAME, GUARD_NAME);
	close(lifeline[1]);
	if (low)
		close_range(0, low - 1, 0);
	close_range(low + 1, high - 1, 0);
	close_range(high + 1, ~0U, 0);
	while (read(lifeline[0], &byte, 1) > 0)
		;
	clean_up(fd);
	_exit(0);
}

int guard_start(struct guard *guard, void (*clean_up)(int fd), int fd)
{
	int lifeline[2], ret = 0;
	sigset_t all, old;
	pid_t pid;

	if (pipe2(lifeline, O_CLOEXEC))
		return -errno;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	/* As fork(), but with no exit signal. */
	pid = (pid_t)syscall(SYS_clone, 0UL, 0UL, 0UL, 0UL, 0UL);
	if (!pid)
		stand_guard(lifeline, clean_up, fd);
	if (pid < 0) {
		ret = -errno;
		close(lifeline[1]);
	} else {
		*guard = (struct guard){ pid, lifeline[1] };
	}
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	close(lifeline[0]);
	return ret;
}

void guard_stop(struct guard *guard)
{
	if (guard->pid) {
		kill(guard->pid, SIGKILL);
		waitpid(guard->pid, NULL, __WALL);
		close(guard->lifeline);
	}
	*guard = (struct guard){};
}
