// SPDX-License-Identifier: GPL-2.0
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/threads.h>
#include <linux/tracepoint.h>

#include "compat.h"
#include "scope.h"

int fncost_scope_init(struct fncost_scope *scope)
{
	if (!zalloc_cpumask_var(&scope->cpus, GFP_KERNEL))
		return -ENOMEM;
	cpumask_copy(scope->cpus, cpu_possible_mask);
	return 0;
}

/* Every new task sets or clears its bit, so a reused PID inherits nothing. */
static void on_new_task(void *data, struct task_struct *task, FNCOST_CLONE_FLAGS clone_flags)
{
	struct fncost_scope *scope = data;

	assign_bit(task->pid, scope->pids,
		   test_bit(current->pid, scope->pids) ||
		   (task_tgid(current) == scope->parent && !(clone_flags & CLONE_THREAD)));
	/* Before the task leaves TASK_NEW: pairs with tree_may_have_mm(). */
	smp_wmb();
}

static bool descends_from(struct task_struct *task, const struct pid *root)
{
	for (; task->pid && pid_alive(task); task = rcu_dereference(task->real_parent))
		if (task_tgid(task) == root)
			return true;
	return false;
}

static void mark_tree(struct fncost_scope *scope, const struct pid *root)
{
	struct task_struct *process, *thread;

	rcu_read_lock();
	for_each_process_thread(process, thread)
		if (descends_from(thread, root))
			set_bit(thread->pid, scope->pids);
	rcu_read_unlock();
}

static struct pid *get_process(pid_t nr)
{
	struct task_struct *task;
	struct pid *pid = NULL;

	rcu_read_lock();
	task = pid_task(find_vpid(nr), PIDTYPE_PID);
	if (task)
		pid = get_task_pid(task, PIDTYPE_TGID);
	rcu_read_unlock();
	return pid;
}

int fncost_scope_set_tree(struct fncost_scope *scope, pid_t pid, bool new_children,
			  struct netlink_ext_ack *extack)
{
	struct pid *root = get_process(pid);
	int err = -ENOMEM;

	if (!root) {
		NL_SET_ERR_MSG(extack, "no process has that PID");
		return -ESRCH;
	}
	scope->pids = kvcalloc(BITS_TO_LONGS(PID_MAX_LIMIT), sizeof(long), GFP_KERNEL);
	if (!scope->pids)
		goto put_root;
	if (new_children)
		scope->parent = get_pid(root);

	err = fncost_tracepoint_start(&scope->new_task, "task_newtask", on_new_task, scope);
	if (err || new_children)
		goto put_root;

	/*
	 * A fork that is under way can find its parent not yet marked, and
	 * clear the bit that the walk has just set. Let those finish.
	 */
	mark_tree(scope, root);
	tracepoint_synchronize_unregister();
	synchronize_rcu();
	mark_tree(scope, root);

put_root:
	put_pid(root);
	return err;
}

int fncost_scope_set_cgroup(struct fncost_scope *scope, int fd, struct netlink_ext_ack *extack)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = cgroup_get_from_fd(fd);

	if (IS_ERR(cgroup)) {
		NL_SET_ERR_MSG(extack, "the cgroup must be a directory of the cgroup2 file system");
		return PTR_ERR(cgroup);
	}
	scope->cgroup = cgroup;
	return 0;
#else
	NL_SET_ERR_MSG(extack, "this kernel was built without CONFIG_CGROUPS");
	return -EOPNOTSUPP;
#endif
}

void fncost_scope_free(struct fncost_scope *scope)
{
	fncost_tracepoint_stop(&scope->new_task);
	put_pid(scope->parent);
	kvfree(scope->pids);
#ifdef CONFIG_CGROUPS
	if (scope->cgroup)
		cgroup_put(scope->cgroup);
#endif
	free_cpumask_var(scope->cpus);
}
