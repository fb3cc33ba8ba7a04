// SPDX-License-Identifier: GPL-2.0
/*
 * A uprobe is a breakpoint at an offset in a file, in every process that maps
 * it and passes the filter. The handlers run in that process, and may sleep.
 */
#include <linux/file.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "session.h"
#include "uprobe_compat.h"
#include "usample.h"

struct probe {
	struct uprobe_consumer consumer;
	struct fncost_session *session;
	struct uprobe *handle;
	struct inode *inode;		/* under any overlay */
	struct probe *same_offset;	/* an earlier one, in another file */
	struct fncost_uprobe request;
	u32 site;
	bool registered;
};

/* The probes of one request. */
struct batch {
	struct list_head node;
	struct file *file;
	u32 nr;
	struct probe probe[];
};

static struct probe *probe_of(struct uprobe_consumer *consumer)
{
	return container_of(consumer, struct probe, consumer);
}

/*
 * The threads of a process are all inside a tree, or all outside. The memory of
 * a fork that is under way has no owner yet, or one whose bit is still to be set.
 * It may be inside; if not, its first hit takes the breakpoint out again.
 */
static bool tree_may_have_mm(const struct fncost_scope *scope, const struct mm_struct *mm)
{
	bool inside = false, outside = mm == current->mm;
	struct task_struct *process, *thread;

	if (mm == current->mm && test_bit(current->pid, scope->pids))
		return true;
	/* Every exec on the machine asks about every probe in the files that it maps. */
	if (mm == current->mm && atomic_read(&mm->mm_users) == 1)
		return false;
	rcu_read_lock();
	for_each_process(process) {
		/* Pairs with the barrier in on_new_task(). */
		if (smp_load_acquire(&process->__state) == TASK_NEW)
			continue;
		if (!test_bit(process->pid, scope->pids)) {
			outside |= READ_ONCE(process->mm) == mm;
			continue;
		}
		for_each_thread(process, thread)
			inside |= READ_ONCE(thread->mm) == mm;
		if (inside)
			break;
	}
	rcu_read_unlock();
	return inside || !outside;
}

/* Any process may yet move into a cgroup, so only a tree keeps breakpoints out of the rest. */
static bool wants_mm(const struct fncost_session *session, const struct mm_struct *mm)
{
	/* The kernel only vets an instruction that it patches, so the client maps the file. */
	if (mm == READ_ONCE(session->uprobes.attacher))
		return true;
	return !session->scope.pids || tree_may_have_mm(&session->scope, mm);
}

static bool filter(struct uprobe_consumer *consumer, FNCOST_UPROBE_MM)
{
	return wants_mm(probe_of(consumer)->session, mm);
}

static int on_entry(struct uprobe_consumer *consumer, FNCOST_UPROBE_REGS)
{
	const struct probe *probe = probe_of(consumer);
	struct fncost_session *session = probe->session;
	struct fncost_ucall call = {
		.site = probe->site,
		.opener = probe->request.opener,
		.is_shared = fncost_uprobe_is_shared(consumer),
		.sp = user_stack_pointer(regs),
	};

	if (fncost_scope_by_task(&session->scope) && !fncost_scope_has_current(&session->scope))
		return wants_mm(session, current->mm) ? FNCOST_UPROBE_NO_RETURN :
							UPROBE_HANDLER_REMOVE;
	if (!READ_ONCE(session->table.gate))
		return FNCOST_UPROBE_NO_RETURN;

	this_cpu_inc(fncost_sites_counter(&session->sites, probe->site)->calls);
	if (consumer->ret_handler)
		return fncost_usample_enter(session, &call) ? 0 : FNCOST_UPROBE_NO_RETURN;
	if (session->sampling)
		fncost_usample_pass(session, &call);
	return 0;
}

static int on_return(struct uprobe_consumer *consumer, unsigned long function, FNCOST_UPROBE_REGS)
{
	const struct probe *probe = probe_of(consumer);

	fncost_usample_return(probe->session, probe->site,
			      user_stack_pointer(regs) - FNCOST_RETURN_ADDRESS_BYTES);
	return 0;
}

/* New contents under the old breakpoints would be corrupted, so nobody may write meanwhile. */
static struct file *get_file_to_probe(int fd, struct netlink_ext_ack *extack)
{
	struct file *file = fget(fd);
	int err;

	if (!file) {
		NL_SET_ERR_MSG(extack, "the file descriptor is not open");
		return ERR_PTR(-EBADF);
	}
	if (!S_ISREG(file_inode(file)->i_mode) || !(file->f_mode & FMODE_READ)) {
		NL_SET_ERR_MSG(extack, "give a regular file that is open for reading");
		err = -EINVAL;
	} else {
		err = deny_write_access(file);
		if (!err)
			return file;
		NL_SET_ERR_MSG(extack, "the file is being written: wait for that to finish");
	}
	fput(file);
	return ERR_PTR(err);
}

static void free_batch(struct batch *batch)
{
	allow_write_access(batch->file);
	fput(batch->file);
	kvfree(batch);
}

static int fill_batch(struct batch *batch, struct fncost_session *session, const void *requests,
		      struct netlink_ext_ack *extack)
{
	for (u32 i = 0; i < batch->nr; i++) {
		struct probe *probe = &batch->probe[i];
		struct fncost_uprobe *request = &probe->request;

		memcpy(request, requests + i * sizeof(*request), sizeof(*request));
		probe->inode = d_real_inode(batch->file->f_path.dentry);
		if (request->offset >= i_size_read(probe->inode)) {
			NL_SET_ERR_MSG(extack, "an offset is past the end of the file");
			return -EINVAL;
		}
		if (request->opener > FNCOST_OPENER_HINT || request->timed > 1) {
			NL_SET_ERR_MSG(extack, "a uprobe has an unknown opener or flag");
			return -EINVAL;
		}
		probe->session = session;
		probe->site = session->sites.nr + i;
	}
	return fncost_sites_add_uprobes(&session->sites, batch->nr);
}

int fncost_uprobes_add(struct fncost_session *session, int fd, const void *requests, u32 nr,
		       struct netlink_ext_ack *extack)
{
	struct batch *batch;
	int err;

	lockdep_assert_held_write(&session->lock);
	if (!IS_ENABLED(CONFIG_UPROBES)) {
		NL_SET_ERR_MSG(extack, "this kernel was built without CONFIG_UPROBES");
		return -EOPNOTSUPP;
	}
	batch = kvzalloc(struct_size(batch, probe, nr), GFP_KERNEL);
	if (!batch)
		return -ENOMEM;
	batch->file = get_file_to_probe(fd, extack);
	err = PTR_ERR_OR_ZERO(batch->file);
	if (err) {
		kvfree(batch);
		return err;
	}
	batch->nr = nr;

	err = fill_batch(batch, session, requests, extack);
	if (err)
		free_batch(batch);
	else
		list_add_tail(&batch->node, &session->uprobes.batches);
	return err;
}

/* @by_offset has the probes before it. Two paths may lead to one file, as through an overlay. */
static int register_probe(struct probe *probe, struct xarray *by_offset)
{
	struct fncost_session *session = probe->session;
	struct fncost_site *site = &session->sites.site[probe->site];

	probe->same_offset = xa_load(by_offset, probe->request.offset);
	for (const struct probe *other = probe->same_offset; other; other = other->same_offset) {
		if (other->inode == probe->inode) {
			site->state = FNCOST_SITE_STATE_DUPLICATE;
			return 0;
		}
	}
	if (xa_is_err(xa_store(by_offset, probe->request.offset, probe, GFP_KERNEL)))
		return -ENOMEM;

	probe->consumer.handler = on_entry;
	probe->consumer.filter = filter;
	if (session->sampling && probe->request.timed)
		probe->consumer.ret_handler = on_return;
	else if (session->sampling)
		site->state = FNCOST_SITE_STATE_UNSAMPLED;

	probe->handle = fncost_uprobe_register(probe->inode, probe->request.offset, &probe->consumer);
	probe->registered = !IS_ERR(probe->handle);
	if (!probe->registered)
		site->state = FNCOST_SITE_STATE_UNTRACEABLE;
	return PTR_ERR(probe->handle) == -ENOMEM ? -ENOMEM : 0;
}

struct patching {
	struct work_struct work;
	struct fncost_uprobes *uprobes;
	struct task_struct *client;
	int err;
};

static struct patching *patching_of(struct work_struct *work)
{
	return container_of(work, struct patching, work);
}

/*
 * A task that is being killed cannot restore an instruction. The kernel would
 * leak the uprobe and leave its breakpoints, so a worker does all the patching.
 */
static int patch_in_worker(struct fncost_uprobes *uprobes, work_func_t patch)
{
	struct patching patching = { .uprobes = uprobes, .client = current };

	INIT_WORK_ONSTACK(&patching.work, patch);
	queue_work(system_long_wq, &patching.work);
	flush_work(&patching.work);
	destroy_work_on_stack(&patching.work);
	return patching.err;
}

static void register_all(struct work_struct *work)
{
	struct patching *patching = patching_of(work);
	struct xarray by_offset;
	struct batch *batch;

	xa_init(&by_offset);
	list_for_each_entry(batch, &patching->uprobes->batches, node) {
		for (u32 i = 0; i < batch->nr && !patching->err; i++) {
			patching->err = fatal_signal_pending(patching->client) ? -EINTR :
					register_probe(&batch->probe[i], &by_offset);
			cond_resched();
		}
	}
	xa_destroy(&by_offset);
}

int fncost_uprobes_register(struct fncost_session *session)
{
	int err;

	lockdep_assert_held_write(&session->lock);
	if (!fncost_has_uprobes(&session->uprobes))
		return 0;
	WRITE_ONCE(session->uprobes.attacher, current->mm);
	err = patch_in_worker(&session->uprobes, register_all);
	WRITE_ONCE(session->uprobes.attacher, NULL);
	return err;
}

static void unregister_all(struct work_struct *work)
{
	struct batch *batch;

	list_for_each_entry(batch, &patching_of(work)->uprobes->batches, node) {
		for (struct probe *probe = batch->probe; probe < batch->probe + batch->nr; probe++) {
			if (probe->registered)
				fncost_uprobe_unregister(probe->handle, probe->inode,
							 probe->request.offset, &probe->consumer);
			cond_resched();
		}
	}
	fncost_uprobe_wait_for_handlers();
}

void fncost_uprobes_free(struct fncost_uprobes *uprobes)
{
	struct batch *batch, *next;

	if (!fncost_has_uprobes(uprobes))
		return;
	patch_in_worker(uprobes, unregister_all);
	list_for_each_entry_safe(batch, next, &uprobes->batches, node)
		free_batch(batch);
	INIT_LIST_HEAD(&uprobes->batches);
}
