/* SPDX-License-Identifier: GPL-2.0 */
/* Whose calls are counted, and how much CPU time they have used. */
#ifndef FNCOST_COLLECT_MODULE_SCOPE_H
#define FNCOST_COLLECT_MODULE_SCOPE_H

#include <sys/types.h>

#include "collect/module/netlink.h"
#include "util/api.h"

/* All zeros is the whole system. The CPUs combine with any one of the others. */
struct scope {
	struct cpulist cpus;
	pid_t pid;		/* a process and its descendants */
	bool children;		/* whatever we start */
	char *cgroup;		/* a directory of cgroup2 */
};

/* Running totals in seconds, of which only differences mean anything; or NAN. */
struct cpu_time {
	double busy_s;
	double user_s;
	double steal_s;		/* of the scope's CPUs; in a difference, the scope's part of that */
	double guest_s;		/* only for scope_guest_s() */
	double cpus_busy_s;	/* of those CPUs, for any task */
	unsigned long cpus;	/* a checksum of the CPUs that they are summed over */
};

/* @name is a path, or relative to the root of the hierarchy. */
int scope_set_cgroup(struct scope *scope, const char *name, struct error *err);
/* Have the module keep the CPUs' busy time from now on, until @link is closed. */
void scope_start_clock(struct netlink *link);
struct cpu_time scope_cpu_time(const struct scope *scope, struct netlink *link);
/* A running total of the time that its CPUs have run virtual machines, for any task. */
double scope_guest_s(const struct scope *scope);
/* Without steal time. NAN if a CPU or a process came or left with its time in between. */
struct cpu_time cpu_time_between(const struct cpu_time *before, const struct cpu_time *after);
/* Limit a request to the CPUs in @cpus, unless it is empty. */
void scope_put_cpus(struct nl_msg *request, const struct cpulist *cpus);
void scope_clear(struct scope *scope);

#endif
