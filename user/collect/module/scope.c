// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/magic.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "collect/api.h"
#include "collect/module/scope.h"
#include "collect/process/api.h"
#include "util/api.h"

/* By how much the busy time of CPUs that sleep throughout can seem to fall. */
#define JITTER_S 100e-6
/* Steal time that delays a wake-up was never busy, and on an idle CPU is most of it. */
#define MAX_STOLEN_SHARE 0.5

static const struct cpu_time unknown = { .busy_s = NAN, .user_s = NAN, .steal_s = NAN };

int scope_set_cgroup(struct scope *scope, const char *name, struct error *err)
{
	static const char *const roots[] = { "", "/sys/fs/cgroup/", "/sys/fs/cgroup/unified/" };

	for (size_t i = 0; i < ARRAY_SIZE(roots); i++) {
		char *path = xasprintf("%s%s", roots[i], name);
		struct statfs fs;

		if (!statfs(path, &fs) && fs.f_type == CGROUP2_SUPER_MAGIC) {
			scope->cgroup = path;
			return 0;
		}
		free(path);
	}
	return error_set(err, -ENOENT,
			 "there is no cgroup '%s': name a cgroup2 directory under /sys/fs/cgroup",
			 name);
}

void scope_put_cpus(struct nl_msg *request, const struct cpulist *cpus)
{
	char *text;

	if (!cpus->nr)
		return;
	text = cpulist_format(cpus);
	nla_put_string(request, FNCOST_A_CPUS, text);
	free(text);
}

/* Field number @n, from 0, of those separated by spaces. */
static double field(const char *text, int n)
{
	for (text += strspn(text, " "); n > 0; n--) {
		text += strcspn(text, " ");
		text += strspn(text, " ");
	}
	return strtod(text, NULL);
}

static double ticks_to_s(double ticks)
{
	return ticks / (double)sysconf(_SC_CLK_TCK);
}

static double cgroup_seconds(const char *text, const char *key)
{
	const char *line = text ? strstr(text, key) : NULL;

	return line ? field(line, 1) * 1e-6 : NAN;
}

static struct cpu_time cgroup_time(const char *path)
{
	char *text = sysfs_read("%s/cpu.stat", path);
	struct cpu_time time = { .busy_s = cgroup_seconds(text, "usage_usec ") };

	time.user_s = time.busy_s - cgroup_seconds(text, "system_usec ");
	free(text);
	return time;
}

static struct cpu_time children_time(void)
{
	struct cpu_time time = {};
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	time.user_s = (double)usage.ru_utime.tv_sec + (double)usage.ru_utime.tv_usec * 1e-6;
	time.busy_s = (double)usage.ru_stime.tv_sec + (double)usage.ru_stime.tv_usec * 1e-6 +
		      time.user_s;
	return time;
}

static double own_time(pid_t pid)
{
	struct timespec used;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
		return 0;
	return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static bool has_pid(const struct process *process, const void *pid)
{
	return process->pid == *(const pid_t *)pid;
}

static struct cpu_time tree_time(pid_t root)
{
	struct process *all;
	size_t nr = processes_list(&all);
	size_t members = processes_gather(all, nr, processes_select(all, nr, has_pid, &root));
	struct cpu_time time = {};

	for (size_t i = 0; i < members; i++) {
		time.busy_s += own_time(all[i].pid) + all[i].reaped_s;
		time.user_s += all[i].user_s;
	}
	free(all);
	return members ? time : unknown;
}

/* Sampled at the tick, so far coarser than the module's answer. */
static struct cpu_time proc_stat_time(const struct cpulist *cpus)
{
	enum { USER = 1, NICE, SYSTEM, IRQ = 6, SOFTIRQ, STEAL, GUEST, GUEST_NICE };
	char *text = sysfs_read("/proc/stat");
	double user = text ? 0 : NAN, kernel = 0, steal = user, guest = 0;

	for (const char *line = text; line && (line = strstr(line, "\ncpu")); line++) {
		if (cpus->nr && !cpulist_has(cpus, (unsigned int)field(line + 4, 0)))
			continue;
		user += field(line, USER) + field(line, NICE);
		kernel += field(line, SYSTEM) + field(line, IRQ) + field(line, SOFTIRQ);
		steal += field(line, STEAL);
		guest += field(line, GUEST) + field(line, GUEST_NICE);
	}
	free(text);
	return (struct cpu_time){
		.busy_s = ticks_to_s(user + kernel + steal),
		.user_s = ticks_to_s(user),
		.steal_s = ticks_to_s(steal),
		.guest_s = ticks_to_s(guest),
	};
}

double scope_guest_s(const struct scope *scope)
{
	return proc_stat_time(&scope->cpus).guest_s;
}

static void on_busy(const struct nlattr *attr, void *data)
{
	struct cpu_time *time = data;

	if (nla_type(attr) == FNCOST_A_BUSY_NS)
		time->busy_s = (double)(int64_t)nla_get_u64(attr) * 1e-9;
	else if (nla_type(attr) == FNCOST_A_USER_NS)
		time->user_s = (double)nla_get_u64(attr) * 1e-9;
	else if (nla_type(attr) == FNCOST_A_STEAL_NS)
		time->steal_s = (double)nla_get_u64(attr) * 1e-9;
}

/* Some kernels do so only while there is a session. If there is no room for one, ticks serve. */
void scope_start_clock(struct netlink *link)
{
	struct cpu_time time = unknown;
	struct error err;

	netlink_call(link, netlink_request(link, FNCOST_CMD_BUSY_GET, false), on_busy, &time, &err);
	if (isnan(time.busy_s))
		netlink_call(link, netlink_request(link, FNCOST_CMD_SESSION_NEW, false), NULL, NULL,
			     &err);
}

static unsigned long online_checksum(const struct cpulist *cpus)
{
	struct cpulist online = {};
	unsigned long sum = 0;
	struct error err;

	sysfs_online_cpus(&online, &err);
	for (size_t i = 0; i < online.nr; i++)
		if (!cpus->nr || cpulist_has(cpus, online.cpus[i]))
			sum = crc32(sum, (const Bytef *)&online.cpus[i], sizeof(*online.cpus));
	cpulist_clear(&online);
	return sum;
}

static struct cpu_time busy_time(const struct cpulist *cpus, struct netlink *link)
{
	struct nl_msg *request = link ? netlink_request(link, FNCOST_CMD_BUSY_GET, false) : NULL;
	unsigned long online = online_checksum(cpus);
	struct cpu_time time = unknown;
	struct error err;

	if (request)
		scope_put_cpus(request, cpus);
	if (request && netlink_call(link, request, on_busy, &time, &err))
		return unknown;
	if (isnan(time.busy_s))
		time = proc_stat_time(cpus);
	time.cpus = online;
	time.cpus_busy_s = time.busy_s;
	return online_checksum(cpus) == online ? time : unknown;
}

static struct cpu_time tasks_time(const struct scope *scope)
{
	if (scope->cgroup)
		return cgroup_time(scope->cgroup);
	return scope->pid ? tree_time(scope->pid) : children_time();
}

struct cpu_time scope_cpu_time(const struct scope *scope, struct netlink *link)
{
	struct cpu_time cpus = busy_time(&scope->cpus, link), tasks;

	if (!scope->pid && !scope->children && !scope->cgroup)
		return cpus;
	/* The kernel does not say how much of a task's time was on which CPU. */
	if (scope->cpus.nr)
		return unknown;
	tasks = tasks_time(scope);
	tasks.steal_s = cpus.steal_s;
	tasks.cpus_busy_s = cpus.cpus_busy_s;
	return tasks;
}

/* Most kernels charge steal time to the task that was running, so a scope has its share. */
struct cpu_time cpu_time_between(const struct cpu_time *before, const struct cpu_time *after)
{
	double busy_s = after->busy_s - before->busy_s, steal_s = after->steal_s - before->steal_s;
	double cpus_busy_s = after->cpus_busy_s - before->cpus_busy_s;

	if (before->cpus != after->cpus || !(busy_s >= -JITTER_S))
		return unknown;
	busy_s = fmax(busy_s, 0);
	if (steal_s < 0)	/* a CPU has left with its total */
		steal_s = NAN;
	else if (cpus_busy_s > busy_s)
		steal_s *= busy_s / cpus_busy_s;
	return (struct cpu_time){
		.busy_s = busy_s - (steal_s > 0 ? fmin(steal_s, MAX_STOLEN_SHARE * busy_s) : 0),
		.user_s = after->user_s - before->user_s,
		.steal_s = steal_s,
	};
}

void scope_clear(struct scope *scope)
{
	cpulist_clear(&scope->cpus);
	free(scope->cgroup);
	*scope = (struct scope){};
}
