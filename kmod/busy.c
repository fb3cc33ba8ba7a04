// SPDX-License-Identifier: GPL-2.0
#include <linux/atomic.h>
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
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
 * light load takes. There we time the idle states ourselves.
 *
 * One word, so that another CPU can read it without a lock. With IDLE set it is the busy time.
 * Otherwise it is the busy time less the clock.
 */
#define IDLE 1
static DEFINE_PER_CPU(atomic64_t, busy_word);
static struct fncost_tracepoint idle_probe;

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

static u64 probed_busy_ns(int cpu)
{
	u64 word = atomic64_read(per_cpu_ptr(&busy_word, cpu));

	return word & IDLE ? word : word + even_clock();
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
	bool known = true;

	/* Any delay before the clock is read would count as busy. */
	preempt_disable();
	if (__is_defined(FNCOST_HAVE_TICKED_IDLE))
		*ns = probed_busy_ns(cpu);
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

int fncost_busy_module_init(void)
{
	int ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "fncost:busy", on_cpu_online,
					    on_cpu_offline);

	if (ret < 0)
		return ret;
	hotplug_state = ret;
	if (!__is_defined(FNCOST_HAVE_TICKED_IDLE))
		return 0;

	ret = fncost_tracepoint_start(&idle_probe, "cpu_idle", on_cpu_idle, NULL);
	if (ret) {
		cpuhp_remove_state_nocalls(hotplug_state);
		return ret;
	}
	/* A CPU that is idle already would count as busy until it next woke. */
	wake_up_all_idle_cpus();
	return 0;
}

void fncost_busy_module_exit(void)
{
	fncost_tracepoint_stop(&idle_probe);
	cpuhp_remove_state_nocalls(hotplug_state);
}
