// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/sched/sched_sysctl.h"
#include "util/api.h"

#define SYSCTL "/proc/sys/kernel/sched_schedstats"

static int set(int fd, const char *line)
{
	return pwrite(fd, line, 2, 0) == 2 ? 0 : -errno;
}

static void turn_off(int fd)
{
	set(fd, "0\n");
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
	ret = sysctl->fd < 0 ? -errno : guard_start(&sysctl->guard, turn_off, sysctl->fd);
	ret = ret ?: set(sysctl->fd, "1\n");
	free(path);
	if (!ret)
		return 0;
	if (!sysctl->guard.pid && sysctl->fd >= 0)
		close(sysctl->fd);
	sched_sysctl_restore(sysctl);
	errno = -ret;
	return error_set(err, ret, "cannot turn kernel.sched_schedstats on: %m%s",
			 geteuid() ? "; run this with sudo" : "");
}

void sched_sysctl_restore(struct sched_sysctl *sysctl)
{
	if (sysctl->guard.pid) {
		turn_off(sysctl->fd);
		guard_stop(&sysctl->guard);
		close(sysctl->fd);
	}
	*sysctl = (struct sched_sysctl){};
}
