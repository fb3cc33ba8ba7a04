// SPDX-License-Identifier: GPL-2.0
#include <sys/resource.h>

#include "collect/process/file_limit.h"

/* All zeros until it is raised. */
static struct rlimit inherited;

void file_limit_raise(void)
{
	if (!inherited.rlim_max)
		getrlimit(RLIMIT_NOFILE, &inherited);
	file_limit_restore(false);
}

void file_limit_restore(bool restored)
{
	struct rlimit raised = { inherited.rlim_max, inherited.rlim_max };

	if (inherited.rlim_max)
		setrlimit(RLIMIT_NOFILE, restored ? &inherited : &raised);
}
