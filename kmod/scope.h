/* SPDX-License-Identifier: GPL-2.0 */
/* Whose calls a session counts. */
#ifndef FNCOST_SCOPE_H
#define FNCOST_SCOPE_H

#include <linux/cgroup.h>
#include <linux/cpumask.h>
#include <linux/netlink.h>
#include <linux/sched.h>

#include "tracepoint.h"

struct fncost_scope {
	unsigned long *pids;		/* a process tree: one bit for each task */
	struct cgroup *cgroup;
	struct task_struct *guest;	/* let in while it calibrates */
	/* Counters are per CPU, so these are applied when they are read. */
	cpumask_var_t cpus;
	struct pid *parent;		/* outside the tree, but its new children join */
	struct fncost_tracepoint new_task;
};

static inline bool fncost_scope_by_task(const struct fncost_scope *scope)
{
	return scope->pids || scope->cgroup;
}

static __always_inline bool fncost_in_cgroup(struct task_struct *task, struct cgroup *cgroup)
{
#ifdef CONFIG_CGROUPS
	bool inside;

	/* Holds off the grace period, as rcu_read_lock() would if it could not be traced. */
	preempt_disable_notrace();
	inside = cgroup_is_descendant(rcu_dereference_raw(task->cgroups)->dfl_cgrp, cgroup);
	preempt_enable_notrace();
	return inside;
#else
	return false;
#endif
}

/* Only if fncost_scope_by_task(). The guest pays what a member pays. */
static __always_inline bool fncost_scope_has_current(const struct fncost_scope *scope)
{
	struct task_struct *task = current;
	bool inside = READ_ONCE(scope->guest) == task;

	OPTIMIZER_HIDE_VAR(inside);
	if (scope->pids)
		return inside | arch_test_bit(task->pid, scope->pids);
	return inside | fncost_in_cgroup(task, scope->cgroup);
}

int fncost_scope_init(struct fncost_scope *scope);
int fncost_scope_set_tree(struct fncost_scope *scope, pid_t pid, bool new_children,
			  struct netlink_ext_ack *extack);
int fncost_scope_set_cgroup(struct fncost_scope *scope, int fd, struct netlink_ext_ack *extack);
void fncost_scope_free(struct fncost_scope *scope);

#endif
