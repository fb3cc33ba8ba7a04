// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>

#include "arch.h"
#include "budget.h"
#include "busy.h"
#include "calibrate.h"
#include "count.h"
#include "known.h"
#include "session.h"
#include "target.h"

/* Held while a session has the calibration targets attached. Nests in a session's lock. */
static DEFINE_MUTEX(targets_lock);

struct fncost_session *fncost_session_create(void)
{
	struct fncost_session *session = kzalloc(sizeof(*session), GFP_KERNEL);

	if (!session)
		return NULL;
	if (fncost_scope_init(&session->scope))
		goto free_session;
	if (fncost_busy_get())
		goto free_scope;
	session->read_key = get_random_u64() | 1;
	INIT_LIST_HEAD(&session->uprobes.batches);
	init_rwsem(&session->lock);
	kref_init(&session->refs);
	/* Else ftrace_enabled=0 would stop the callback without a word. */
	session->ops.flags = FTRACE_OPS_FL_PERMANENT;
	if (fncost_callback_can_fault())
		session->ops.flags |= FTRACE_OPS_FL_RECURSION;
	return session;

free_scope:
	fncost_scope_free(&session->scope);
free_session:
	kfree(session);
	return NULL;
}

static void release(struct kref *refs)
{
	kfree(container_of(refs, struct fncost_session, refs));
}

void fncost_session_put(struct fncost_session *session)
{
	kref_put(&session->refs, release);
}

/* In the reverse order of register_probes(). ftrace waits for every call, even a preempted one. */
static void unregister_probes(struct fncost_session *session)
{
	fncost_table_close(&session->table);
	fncost_direct_unregister(&session->direct);
	if (session->registered && !unregister_ftrace_function(&session->ops))
		session->registered = false;
}

static void leave_ftrace(struct fncost_session *session)
{
	unregister_probes(session);
	fncost_direct_free(&session->direct);
}

void fncost_session_destroy(struct fncost_session *session)
{
	down_write(&session->lock);
	session->stage = FNCOST_STAGE_DEAD;
	leave_ftrace(session);
	fncost_uprobes_free(&session->uprobes);
	fncost_stacks_free(&session->stacks);
	fncost_busy_put();
	if (session->registered || session->direct.has_index) {
		/* After an error of its own ftrace detaches nothing, and goes on calling us. */
		pr_warn("fncost: ftrace has shut down, so a session has to stay in memory\n");
		__module_get(THIS_MODULE);
		up_write(&session->lock);
		return;
	}
	ftrace_free_filter(&session->ops);
	fncost_sampler_free(&session->sampler);
	fncost_wakeups_free(session->wakeups);
	fncost_scope_free(&session->scope);
	fncost_table_free(&session->table);
	fncost_sites_free(&session->sites);
	fncost_budget_refund(session);
	up_write(&session->lock);
	fncost_session_put(session);
}

static int filter_callback(struct fncost_session *session)
{
	struct fncost_site *target =
		&session->sites.site[session->sites.nr_requested + FNCOST_TARGET_DIRECT];

	/* It may be another session's. */
	if (target->state != FNCOST_SITE_STATE_DIRECT)
		fncost_table_retire(&session->table, target, FNCOST_SITE_STATE_UNTRACEABLE);
	return fncost_sites_filter(&session->sites, &session->ops);
}

/*
 * The callback goes first, since it is permanent and so keeps ftrace on. A direct call that
 * comes or goes while ftrace is off leaves a stale flag, on which ftrace later shuts down.
 */
static int register_probes(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	int err;

	session->ops.func = fncost_count_callback(session);
	err = register_ftrace_function(&session->ops);
	if (err == -EBUSY)
		NL_SET_ERR_MSG(extack, "ftrace is off: run 'sysctl kernel.ftrace_enabled=1'");
	/* Also if ftrace has just shut down, with some sites patched. */
	session->registered = session->ops.flags & FTRACE_OPS_FL_ENABLED;
	if (err)
		return err;

	err = fncost_direct_register(session);
	return err == -EAGAIN ? filter_callback(session) : err;
}

static int register_and_calibrate(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	int err = register_probes(session, extack);

	if (err)
		goto unregister;
	err = fncost_calibrate(session);
	fncost_hook_drop_targets(&session->sampler.hook);
	if (err == -ENODEV)
		NL_SET_ERR_MSG(extack, "none of the CPUs in scope is online");
	else if (err == -EIO)
		NL_SET_ERR_MSG(extack, "ftrace does not call our probe: see the kernel log");
	else if (err == -ENOSPC)
		NL_SET_ERR_MSG(extack, "an event lost its counter: stop other users of the PMU");
	if (!err)
		err = fncost_sites_drop_targets(&session->sites, &session->ops);

unregister:
	if (err)
		unregister_probes(session);
	return err;
}

static void count_only(struct fncost_session *session, const char *why)
{
	session->sampling = false;
	session->no_sampling = why;
}

static int start_sampler(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	int err = fncost_sampler_start(session, extack);

	if (err != -EOPNOTSUPP)
		return err;
	count_only(session, FNCOST_HOOK_NEEDS);
	return 0;
}

static int start_probes(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	int err;

	mutex_lock(&targets_lock);
	err = register_and_calibrate(session, extack);
	if (err == -EPROTO && !session->registered) {
		count_only(session, "the return hook failed its self-test, or another tracer is on fncost's own functions");
		err = register_and_calibrate(session, extack);
	}
	mutex_unlock(&targets_lock);
	if (err)
		return err;

	/*
	 * Forget what was counted while the gate was open for calibration. This
	 * waits for the sampler, but a preempted callback may yet add its call.
	 */
	synchronize_rcu_expedited();
	/* ftrace frees its old filters after a grace period, which the first run would pay for. */
	rcu_barrier();
	fncost_sites_zero_counters(&session->sites);
	if (session->sampling)
		fncost_sampler_run(&session->sampler);
	return 0;
}

/* The trampoline takes the calls of every task, and slows none. */
static bool can_be_direct(const struct fncost_session *session)
{
	return session->allow_direct && !session->dilate_ns && !fncost_scope_by_task(&session->scope);
}

static int attach_sites(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	int err;

	fncost_known_refuse(&session->sites);
	err = fncost_sites_locate(&session->sites, &session->ops);
	if (err == -ENODEV)
		NL_SET_ERR_MSG(extack, "ftrace has shut down after an error: see the kernel log");
	else if (err == -EOPNOTSUPP)
		NL_SET_ERR_MSG(extack, "ftrace cannot trace this module: rebuild it for this kernel");
	if (!err)
		err = fncost_sites_alloc_counters(&session->sites);
	if (!err)
		err = fncost_table_build(&session->table, &session->sites);
	if (!err && session->sampling)
		err = start_sampler(session, extack);
	if (!err && can_be_direct(session))
		err = fncost_direct_prepare(session);
	if (!err)
		err = filter_callback(session);
	if (!err)
		err = start_probes(session, extack);
	return err ?: fncost_uprobes_register(session);
}

int fncost_session_attach(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	int err;

	lockdep_assert_held_write(&session->lock);
	session->stage = FNCOST_STAGE_FAILED;

	err = fncost_budget_charge(session, extack);
	if (!err && !fncost_session_only_profiles(session))
		err = attach_sites(session, extack);
	/* Last, so that no sample spoils the calibration. */
	if (!err)
		err = fncost_stacks_start(&session->stacks, &session->scope, extack);
	if (err)
		leave_ftrace(session);
	else
		session->stage = FNCOST_STAGE_ATTACHED;
	return err;
}

/* A new epoch drops the samples that are open, since they missed some calls. */
void fncost_session_enable(struct fncost_session *session, bool on)
{
	lockdep_assert_held_write(&session->lock);
	WRITE_ONCE(session->stacks.enabled, on);
	if (on == !!session->table.gate)
		return;
	if (!on) {
		fncost_direct_enable(&session->direct, false);
		fncost_table_close(&session->table);
	}
	WRITE_ONCE(session->sampler.epoch, session->sampler.epoch + 1);
	if (on) {
		/* At worst a CPU that sees the gate first loses a sample, as spanned. */
		smp_wmb();
		fncost_table_open(&session->table);
		fncost_direct_enable(&session->direct, true);
	}
}

/*
 * ftrace keeps the addresses of code that is gone, and would attach to whatever
 * is loaded there next. Should removing them fail, those calls miss the table.
 */
void fncost_session_forget_module(struct fncost_session *session, const struct module *module,
				  bool init_only)
{
	struct fncost_sites *sites = &session->sites;
	unsigned long *ips = NULL;
	u32 nr = 0;

	lockdep_assert_held_write(&session->lock);
	if (session->stage != FNCOST_STAGE_NEW && session->stage != FNCOST_STAGE_ATTACHED)
		return;

	for (u32 i = 0; i < sites->nr_requested; i++) {
		struct fncost_site *site = &sites->site[i];

		if (!fncost_site_counted(site) ||
		    !(init_only ? within_module_init : within_module)(site->ip, module))
			continue;
		if (session->stage == FNCOST_STAGE_NEW) {
			site->state = FNCOST_SITE_STATE_UNLOADED;
			continue;
		}
		fncost_table_retire(&session->table, site, FNCOST_SITE_STATE_UNLOADED);
		if (!nr)
			ips = kvcalloc(sites->nr_requested - i, sizeof(*ips), GFP_KERNEL);
		if (ips)
			ips[nr++] = site->ip;
	}
	if (nr)
		ftrace_set_filter_ips(&session->ops, ips, nr, 1, 0);
	kvfree(ips);
}
