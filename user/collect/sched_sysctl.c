// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/sched_sysctl.h"
#include "collect/sysfs.h"
#include "util/alloc.h"

#define SYSCTL "/proc/sys/kernel/sched_schedstats"

static int set(int fd, const char *line)
{
	return pwrite(fd, line, 2, 0) == 2 ? 0 : -errno;
}

/* Out of reach of what is sent to our process group, and holding none of our files. */
static void __attribute__((noreturn)) stand_guard(const int lifeline[2], int fd)
{
	unsigned int low = (unsigned int)(fd < lifeline[0] ? fd : lifeline[0]);
	unsigned int high = (unsigned int)(fd < lifeline[0] ? lifeline[0] : fd);
	char byte;

	setsid();
	close(lifeline[1]);
	if (low)
		close_range(0, low - 1, 0);
	close_range(low + 1, high - 1, 0);
	close_range(high + 1, ~0U, 0);
	while (read(lifeline[0], &byte, 1) > 0)
		;
	_exit(set(fd, "0\n") != 0);
}

static int start_guard(struct sched_sysctl *sysctl)
{
	int lifeline[2], ret = 0;
	sigset_t all, old;
	pid_t pid;

	if (pipe2(lifeline, O_CLOEXEC))
		return -errno;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	pid = fork();
	if (!pid)
		stand_guard(lifeline, sysctl->fd);
	if (pid < 0) {
		ret = -errno;
		close(lifeline[1]);
	} else {
		sysctl->guard = pid;
		sysctl->lifeline = lifeline[1];
	}
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	close(lifeline[0]);
	return ret;
}

int sched_sysctl_enable(struct sched_sysctl *sysctl, struct error *err)
{
	long state = sysfs_read_long(-1, SYSCTL);
	char *path;
	int ret;

	*sysctl = (struct sched_sysctl){};
	if (state > 0)
		return 0;
	if (state < 0)
		return error_set(err, -ENOENT,
				 "there is no " SYSCTL "; build the kernel with CONFIG_SCHEDSTATS=y");
	path = xasprintf("%s" SYSCTL, sysfs_root);
	sysctl->fd = open(path, O_WRONLY | O_CLOEXEC);
	ret = sysctl->fd < 0 ? -errno : start_guard(sysctl) ?: set(sysctl->fd, "1\n");
	free(path);
	if (!ret)
		return 0;
	if (!sysctl->guard && sysctl->fd >= 0)
		close(sysctl->fd);
	sched_sysctl_restore(sysctl);
	errno = -ret;
	return error_set(err, ret, "cannot turn kernel.sched_schedstats on: %m%s",
			 geteuid() ? "; run this with sudo" : "");
}

void sched_sysctl_restore(struct sched_sysctl *sysctl)
{
	if (sysctl->guard) {
		set(sysctl->fd, "0\n");
		kill(sysctl->guard, SIGKILL);
		waitpid(sysctl->guard, NULL, 0);
		close(sysctl->lifeline);
		close(sysctl->fd);
	}
	*sysctl = (struct sched_sysctl){};
}
