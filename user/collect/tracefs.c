// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/sysfs.h"
#include "collect/tracefs.h"

/* A mount that no one else sees, and that goes away with the descriptor. */
static int mount_privately(void)
{
	int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
	int mount = -1;

	if (context < 0)
		return -1;
	if (!syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		mount = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
	close(context);
	return mount;
}

int tracefs_read(const char *name, char **text, struct error *err)
{
	int mount, why;

	*text = sysfs_read("/sys/kernel/tracing/%s", name);
	why = errno;
	if (!*text && why == ENOENT) {
		mount = mount_privately();
		if (mount >= 0) {
			*text = sysfs_read("/proc/self/fd/%d/%s", mount, name);
			why = errno;
			close(mount);
		}
	}
	if (*text)
		return 0;
	return error_set(err, -why, "cannot read /sys/kernel/tracing/%s: %s; %s", name,
			 strerror(why),
			 why == ENOENT ? "this needs root, and a kernel with CONFIG_DYNAMIC_FTRACE" :
			 geteuid() ? "run this with sudo" : "is the kernel locked down?");
}
