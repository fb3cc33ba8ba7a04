// SPDX-License-Identifier: GPL-2.0
/*
 * As a subreaper we inherit the workload's orphans, so our children and their
 * descendants are all of it. That fails in two cases: we had children already,
 * such as the tee of "fncost > >(tee log)", whose orphans come to us too; or we
 * have been killed. The workload is then known by a value of RLIMIT_LOCKS, which
 * the kernel ignores, and which outlasts a cleared environment.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/process/descendants.h"
#include "collect/process/guard.h"
#include "collect/process/processes.h"
#include "util/api.h"

/* Seconds after the command's end. Until the first, a process may be on its way out. */
#define TERM_AT_S	0.1
#define KILL_AT_S	1.1
#define GIVE_UP_AT_S	30
#define POLL_US		10000

static struct {
	struct guard guard;
	pid_t *command;		/* shared with the guard */
	pid_t pid;		/* ours, also in the guard */
	bool only_children;	/* all our children are the workload's */
	rlim_t mark;
} watch;

struct family {
	struct process *members;
	size_t nr;
};

/* prlimit() is refused for another user's process. */
static bool is_marked(pid_t pid)
{
	static const char name[] = "Max file locks";
	char *limits = sysfs_read("/proc/%d/limits", pid);
	const char *line = limits ? strstr(limits, name) : NULL;
	bool marked = line && strtoull(line + strlen(name), NULL, 10) == watch.mark;

	free(limits);
	return marked;
}

/* If the hard limit is too low for this, descent from the command has to do. */
static void mark_ourselves(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_LOCKS, &limit);
	limit.rlim_cur = watch.mark;
	setrlimit(RLIMIT_LOCKS, &limit);
}

static bool is_same(const struct process *a, const struct process *b)
{
	return a->pid == b->pid && a->started == b->started;
}

static bool is_root(const struct process *process, const void *data)
{
	const struct family *known = data;

	/* A guard has no exit signal until we die, and its name only once it has run. */
	if (process->pid == watch.pid || !process->exit_signal || !strcmp(process->name, GUARD_NAME))
		return false;
	if (watch.only_children)
		return process->parent == watch.pid;
	for (size_t i = 0; i < known->nr; i++)
		if (is_same(process, &known->members[i]))
			return true;
	return process->pid == *watch.command || is_marked(process->pid);
}

static bool is_alive(const struct process *process, const void *unused)
{
	(void)unused;
	return !process->dead;
}

/* Wait for those that have ended, and say whether there are more. */
static bool have_children(void)
{
	pid_t pid;

	while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
		if (pid == *watch.command)
			*watch.command = 0;
	return !pid;
}

/* Returns how many are alive. */
static size_t family_update(struct family *family)
{
	struct process *all;
	size_t nr;

	if (!have_children() && watch.only_children)
		return 0;
	nr = processes_list(&all);
	nr = processes_gather(all, nr, processes_select(all, nr, is_root, family));
	/* The command is a member now, and its bare PID may soon be another's. */
	*watch.command = 0;
	free(family->members);
	family->members = all;
	family->nr = processes_select(all, nr, is_alive, NULL);
	return family->nr;
}

static void family_signal(const struct family *family, int signo, struct strlist *names)
{
	for (size_t i = 0; i < family->nr; i++) {
		const struct process *member = &family->members[i];
		struct process now;

		if (!process_read(member->pid, &now) || !is_same(&now, member))
			continue;
		kill(now.pid, signo);
		kill(now.pid, SIGCONT);
		if (strlist_find(names, now.name) < 0)
			strlist_add(names, now.name);
	}
}

int descendants_end(struct strlist *names, struct error *err)
{
	struct family family = {};
	double start = clock_now();
	bool asked = false;
	int ret = 0;

	while (watch.command && !ret && family_update(&family)) {
		double waited_s = clock_now() - start;

		if (waited_s > GIVE_UP_AT_S) {
			ret = error_set(err, -EBUSY,
					"process %d of the workload cannot be ended: it is stuck in the kernel, or is another user's",
					family.members[0].pid);
		} else if (waited_s > (asked ? KILL_AT_S : TERM_AT_S)) {
			family_signal(&family, asked ? SIGKILL : SIGTERM, names);
			asked = true;
		}
		usleep(POLL_US);
	}
	if (watch.command)
		have_children();
	free(family.members);
	return ret;
}

static void end_without_us(int fd)
{
	struct strlist names = {};
	struct error err;

	(void)fd;
	watch.only_children = false;
	descendants_end(&names, &err);
}

/* In a /proc of another PID namespace, our numbers are those of strangers. */
static bool proc_is_ours(void)
{
	return sysfs_read_long(-1, "/proc/self/stat") == getpid();
}

int descendants_watch(struct error *err)
{
	void *page;
	int ret;

	if (!proc_is_ours())
		return error_set(err, -ENOENT,
				 "cannot follow the workload's processes; mount this PID namespace's /proc");
	page = mmap(NULL, sizeof(pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	watch.command = alloc_checked(page == MAP_FAILED ? NULL : page);
	watch.pid = getpid();
	watch.mark = (rlim_t)watch.pid << 32 | (uint32_t)(uint64_t)(clock_now() * 1e6);
	mark_ourselves();
	watch.only_children = !have_children() && watch.pid != 1;
	prctl(PR_SET_CHILD_SUBREAPER, 1UL);
	ret = guard_start(&watch.guard, end_without_us, -1);
	return ret ? error_set(err, ret, "cannot start a process: %s", strerror(-ret)) : 0;
}

void descendants_set_command(pid_t pid)
{
	if (watch.command)
		*watch.command = pid;
}

void descendants_unwatch(void)
{
	guard_stop(&watch.guard);
	if (watch.command)
		munmap(watch.command, sizeof(pid_t));
	watch.command = NULL;
}
