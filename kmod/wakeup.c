// SPDX-License-Identifier: GPL-2.0
/*
 * A wake-up leaves a stamp in a table that is indexed by PID, and the context
 * switch to that task takes it out again. The wait goes to the CPU that runs
 * the task. It starts at sched_waking rather than sched_wakeup, so it includes
 * the IPI, and the time that an idle CPU takes to come back.
 */
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/threads.h>
#include <linux/timekeeping.h>
#include <net/netlink.h>

#include "session.h"
#include "wakeup.h"

/*
 * A stamp is one word, so it needs no lock. From the top: the time, the bits
 * of the PID that the slot does not give, and a 1. A free slot is 0.
 */
#define SLOT_BITS	16
#define TAG_BITS	7
#define TAG_MASK	GENMASK_ULL(TAG_BITS - 1, 0)

static_assert(PID_MAX_LIMIT <= 1 << (SLOT_BITS + TAG_BITS - 1));

/* Only this CPU writes, with interrupts off. */
struct wakeups_cpu {
	struct {
		u64 wakeups;
		u64 ns;
	} bucket[FNCOST_NR_BUCKETS];
	u64 lost;	/* stamps that another task's overwrote */
};

struct fncost_wakeups {
	u64 *stamps;
	struct wakeups_cpu __percpu *cpu;
	const struct fncost_scope *scope;
	struct fncost_tracepoint sched_switch;
	struct fncost_tracepoint waking;
	struct fncost_tracepoint wakeup_new;
};

/* Tasks that were forked together get cache lines of their own. */
static u64 *slot_of(const struct fncost_wakeups *wakeups, const struct task_struct *task)
{
	return &wakeups->stamps[rol16((u16)task->pid, 3)];
}

static u64 tag_of(const struct task_struct *task)
{
	return (task->pid >> SLOT_BITS) << 1 | 1;
}

/* The two ends of a wait are on different CPUs, so the scheduler's clock will not do. */
static u64 stamp_of(const struct task_struct *task)
{
	return ktime_get_mono_fast_ns() << TAG_BITS | tag_of(task);
}

static bool in_scope(const struct fncost_scope *scope, struct task_struct *task)
{
	if (scope->pids)
		return test_bit(task->pid, scope->pids);
	return !scope->cgroup || fncost_in_cgroup(task, scope->cgroup);
}

static void on_wakeup(void *data, struct task_struct *task)
{
	struct fncost_wakeups *wakeups = data;
	u64 old;

	if (task == current || !in_scope(wakeups->scope, task))
		return;
	old = xchg(slot_of(wakeups, task), stamp_of(task));
	if (unlikely(old && (old & TAG_MASK) != tag_of(task)))
		this_cpu_inc(wakeups->cpu->lost);
}

/* Returns 0 if @task has none. */
static u64 take_stamp(struct fncost_wakeups *wakeups, const struct task_struct *task)
{
	u64 *slot = slot_of(wakeups, task);
	u64 stamp = READ_ONCE(*slot);

	if ((stamp & TAG_MASK) != tag_of(task) || cmpxchg(slot, stamp, 0) != stamp)
		return 0;
	return stamp;
}

static void on_switch(void *data, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	struct fncost_wakeups *wakeups = data;
	struct wakeups_cpu *cpu = this_cpu_ptr(wakeups->cpu);
	unsigned int i;
	u64 stamp;
	s64 ns;

	/*
	 * A task can be woken before it has gone to sleep, and then runs on
	 * with a stamp. Only one that goes to sleep now keeps that: it may be
	 * of a wake-up that is waiting for this very switch, and if not, the
	 * next wake-up replaces it.
	 */
	if (preempt || task_is_running(prev) || prev_state == TASK_DEAD)
		take_stamp(wakeups, prev);

	stamp = take_stamp(wakeups, next);
	/* A task that left the scope in its sleep has an old stamp, or none. */
	if (!stamp || !in_scope(wakeups->scope, next))
		return;
	/* This clock can step back a little while it is being adjusted. */
	ns = max_t(s64, (s64)(stamp_of(next) - stamp) >> TAG_BITS, 0);
	i = fncost_bucket_of(ns);
	WRITE_ONCE(cpu->bucket[i].wakeups, cpu->bucket[i].wakeups + 1);
	WRITE_ONCE(cpu->bucket[i].ns, cpu->bucket[i].ns + ns);
}

void fncost_wakeups_free(struct fncost_wakeups *wakeups)
{
	if (!wakeups)
		return;
	fncost_tracepoint_stop(&wakeups->wakeup_new);
	fncost_tracepoint_stop(&wakeups->waking);
	fncost_tracepoint_stop(&wakeups->sched_switch);
	free_percpu(wakeups->cpu);
	kvfree(wakeups->stamps);
	kfree(wakeups);
}

/* The switch comes first, or a stamp could outlive the wait that it began. */
static int start_probes(struct fncost_wakeups *wakeups)
{
	return fncost_tracepoint_start(&wakeups->sched_switch, "sched_switch", on_switch,
				       wakeups) ?:
	       fncost_tracepoint_start(&wakeups->waking, "sched_waking", on_wakeup, wakeups) ?:
	       fncost_tracepoint_start(&wakeups->wakeup_new, "sched_wakeup_new", on_wakeup,
				       wakeups);
}

int fncost_wakeups_start(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	struct fncost_wakeups *wakeups;
	int err;

	lockdep_assert_held_write(&session->lock);
	if (session->wakeups) {
		NL_SET_ERR_MSG(extack, "the session is timing wake-ups already");
		return -EBUSY;
	}
	wakeups = kzalloc(sizeof(*wakeups), GFP_KERNEL);
	if (!wakeups)
		return -ENOMEM;
	wakeups->scope = &session->scope;
	wakeups->stamps = kvcalloc(BIT(SLOT_BITS), sizeof(*wakeups->stamps), GFP_KERNEL);
	wakeups->cpu = alloc_percpu(struct wakeups_cpu);
	err = wakeups->stamps && wakeups->cpu ? start_probes(wakeups) : -ENOMEM;
	if (err == -EOPNOTSUPP)
		NL_SET_ERR_MSG(extack, "this kernel lacks the scheduler's tracepoints");
	if (err)
		fncost_wakeups_free(wakeups);
	else
		session->wakeups = wakeups;
	return err;
}

/* All that a dump keeps between two messages. */
struct position {
	u32 cpu;
	u32 index;
	bool lost_sent;
};

/* A stamp is lost on the waker's CPU, which says nothing of where the task ran. */
static int put_lost(struct sk_buff *skb, const struct fncost_wakeups *wakeups, struct position *at)
{
	u64 lost = 0;
	int cpu;

	if (at->lost_sent)
		return 0;
	for_each_possible_cpu(cpu)
		lost += READ_ONCE(per_cpu_ptr(wakeups->cpu, cpu)->lost);
	if (lost && nla_put_u64_64bit(skb, FNCOST_A_WAKEUPS_LOST, lost, FNCOST_A_PAD))
		return -EMSGSIZE;
	at->lost_sent = true;
	return 0;
}

static int put_buckets(struct sk_buff *skb, const struct fncost_wakeups *wakeups,
		       struct position *at)
{
	for_each_set_bit_from(at->cpu, cpumask_bits(wakeups->scope->cpus), nr_cpu_ids) {
		const struct wakeups_cpu *cpu = per_cpu_ptr(wakeups->cpu, at->cpu);

		for (; at->index < FNCOST_NR_BUCKETS; at->index++) {
			struct fncost_wakeup_bucket bucket = {
				.cpu = at->cpu,
				.index = at->index,
				.wakeups = READ_ONCE(cpu->bucket[at->index].wakeups),
				.ns = READ_ONCE(cpu->bucket[at->index].ns),
			};

			if (bucket.wakeups &&
			    nla_put(skb, FNCOST_A_WAKEUP_BUCKET, sizeof(bucket), &bucket))
				return -EMSGSIZE;
		}
		at->index = 0;
	}
	return 0;
}

int fncost_wakeups_put(struct sk_buff *skb, struct netlink_callback *cb,
		       const struct fncost_wakeups *wakeups)
{
	struct position *at = (struct position *)cb->ctx;

	BUILD_BUG_ON(sizeof(*at) > sizeof(cb->ctx));
	if (!wakeups) {
		NL_SET_ERR_MSG(cb->extack, "the session does not time wake-ups: start that first");
		return -EINVAL;
	}
	return put_lost(skb, wakeups, at) ?: put_buckets(skb, wakeups, at);
}
