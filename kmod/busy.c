// SPDX-License-Identifier: GPL-2.0
#include <linux/atomic.h>
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/smp.h>
#include <linux/tick.h>
#include <linux/timekeeping.h>
#include <trace/events/power.h>

#include "busy.h"
#include "compat.h"
#include "tracepoint.h"

/*
 * Where the tick samples idle time, each wake-up is out by up to a tick, which is more than a
 * light load takes. There we time the idle states ourselves, while there is a session.
 *
 * One word, so that another CPU can read it without a lock. With IDLE set it is the busy time.
 * Otherwise it is the busy time less the clock.
 */
#define IDLE 1
static DEFINE_PER_CPU(atomic64_t, busy_word);
static struct fncost_tracepoint idle_probe;
static DEFINE_MUTEX(users_lock);
static unsigned int nr_users;

/* A CPU that is offline is not idle either, so its raw busy time runs on. */
static DEFINE_PER_CPU(u64, offline_ns);
static enum cpuhp_state hotplug_state;

static u64 even_clock(void)
{
	return ktime_get_mono_fast_ns() & ~(u64)IDLE;
}

static void on_cpu_idle(void *data, unsigned int state, unsigned int cpu)
{
	atomic64_t *word = this_cpu_ptr(&busy_word);
	u64 old = atomic64_read(word);

	if (state != (unsigned int)PWR_EVENT_EXIT && !(old & IDLE))
		atomic64_set(word, old + even_clock() + IDLE);
	else if (state == (unsigned int)PWR_EVENT_EXIT && (old & IDLE))
		atomic64_set(word, old - even_clock() - IDLE);
}

static bool probed_busy_ns(int cpu, u64 *ns)
{
	u64 word = atomic64_read(per_cpu_ptr(&busy_word, cpu));

	*ns = word & IDLE ? word : word + even_clock();
	return READ_ONCE(nr_users);
}

static bool nohz_busy_ns(int cpu, u64 *ns)
{
	u64 idle_us, iowait_us;

	/* When a sleeping CPU's last I/O ends, the sleep so far moves from iowait to idle. */
	do {
		iowait_us = get_cpu_iowait_time_us(cpu, NULL);
		idle_us = get_cpu_idle_time_us(cpu, NULL);
		*ns = ktime_get_ns() - (idle_us + iowait_us) * NSEC_PER_USEC;
	} while (get_cpu_iowait_time_us(cpu, NULL) < iowait_us);
	return idle_us != U64_MAX;
}

static bool raw_busy_ns(int cpu, u64 *ns)
{
	bool known;

	/* Any delay before the clock is read would count as busy. */
	preempt_disable();
	if (__is_defined(FNCOST_HAVE_TICKED_IDLE))
		known = probed_busy_ns(cpu, ns);
	else
		known = nohz_busy_ns(cpu, ns);
	preempt_enable();
	return known;
}

bool fncost_busy_ns(int cpu, u64 *ns)
{
	if (!raw_busy_ns(cpu, ns))
		return false;
	*ns -= per_cpu(offline_ns, cpu);
	return true;
}

static int on_cpu_offline(unsigned int cpu)
{
	u64 ns;

	if (raw_busy_ns(cpu, &ns))
		per_cpu(offline_ns, cpu) -= ns;
	return 0;
}

static int on_cpu_online(unsigned int cpu)
{
	u64 ns;

	if (raw_busy_ns(cpu, &ns))
		per_cpu(offline_ns, cpu) += ns;
	return 0;
}

static int start_probe(void)
{
	int cpu, err;

	for_each_possible_cpu(cpu)
		atomic64_set(per_cpu_ptr(&busy_word, cpu), 0);
	err = fncost_tracepoint_start(&idle_probe, "cpu_idle", on_cpu_idle, NULL);
	/* A CPU that is idle already would count as busy until it next woke. */
	if (!err)
		wake_up_all_idle_cpus();
	return err;
}

int fncost_busy_get(void)
{
	int err = 0;

	mutex_lock(&users_lock);
	if (__is_defined(FNCOST_HAVE_TICKED_IDLE) && !nr_users)
		err = start_probe();
	if (!err)
		WRITE_ONCE(nr_users, nr_users + 1);
	mutex_unlock(&users_lock);
	return err;
}

void fncost_busy_put(void)
{
	mutex_lock(&users_lock);
	WRITE_ONCE(nr_users, nr_users - 1);
	if (!nr_users)
		fncost_tracepoint_stop(&idle_probe);
	mutex_unlock(&users_lock);
}

int fncost_busy_module_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "fncost:busy", on_cpu_online,
					      on_cpu_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void fncost_busy_module_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
