// SPDX-License-Identifier: GPL-2.0
#include <linux/atomic.h>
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
 * light load takes. There we time the idle states ourselves.
 *
 * One word, so that another CPU can read it without a lock. With IDLE set it is the busy time.
 * Otherwise it is the busy time less the clock.
 */
#define IDLE 1
static DEFINE_PER_CPU(atomic64_t, busy_word);
static struct fncost_tracepoint idle_probe;
static DEFINE_MUTEX(idle_probe_lock);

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
	u64 word;

	preempt_disable();
	word = atomic64_read(per_cpu_ptr(&busy_word, cpu));
	if (!(word & IDLE))
		word += even_clock();
	preempt_enable();
	return word;
}

bool fncost_busy_ns(int cpu, u64 *ns)
{
	u64 idle_us;

	if (__is_defined(FNCOST_HAVE_TICKED_IDLE)) {
		*ns = probed_busy_ns(cpu);
		return true;
	}
	idle_us = get_cpu_idle_time_us(cpu, NULL);
	if (idle_us == U64_MAX)
		return false;
	idle_us += get_cpu_iowait_time_us(cpu, NULL);
	*ns = ktime_get_ns() - idle_us * NSEC_PER_USEC;
	return true;
}

int fncost_busy_start(void)
{
	int err = 0;

	if (!__is_defined(FNCOST_HAVE_TICKED_IDLE))
		return 0;
	mutex_lock(&idle_probe_lock);
	if (!idle_probe.tracepoint) {
		err = fncost_tracepoint_start(&idle_probe, "cpu_idle", on_cpu_idle, NULL);
		/* A CPU that is idle already would count as busy until it next woke. */
		if (!err)
			wake_up_all_idle_cpus();
	}
	mutex_unlock(&idle_probe_lock);
	return err;
}

void fncost_busy_module_exit(void)
{
	fncost_tracepoint_stop(&idle_probe);
}
