// SPDX-License-Identifier: GPL-2.0
/*
 * Timing every call of the tick can stretch it to its own period. Nothing else
 * then runs on that CPU, not even the task that would end the session.
 */
#include <linux/minmax.h>
#include <linux/sched/clock.h>

#include "throttle.h"

/* One part in this many of a CPU's time, as perf allows its own interrupts. */
#define SHARE		4
#define BURST_NS	(10 * NSEC_PER_MSEC)
#define MAX_SPAN_NS	(100 * NSEC_PER_MSEC)
/* The clock can jump, as over a suspend or when a hypervisor takes the CPU. */
#define MAX_PAUSE_NS	NSEC_PER_SEC

DEFINE_PER_CPU(struct fncost_throttle, fncost_throttle);

void fncost_throttle_begin(struct fncost_span *span)
{
	span->start_ns = sched_clock();
	span->total_ns = raw_cpu_read(fncost_throttle.total_ns);
}

void fncost_throttle_end(const struct fncost_span *span)
{
	struct fncost_throttle *throttle = raw_cpu_ptr(&fncost_throttle);
	u64 now = sched_clock();
	s64 spent_ns, pause_ns;

	/* Where the spans of several sessions overlap, this counts the time once. */
	throttle->total_ns = max(throttle->total_ns, span->total_ns + (s64)(now - span->start_ns));
	spent_ns = throttle->total_ns - throttle->judged_ns;
	if (spent_ns < BURST_NS)
		return;

	pause_ns = SHARE * spent_ns - (s64)(now - throttle->window_ns);
	pause_ns = clamp_t(s64, pause_ns, 0, MAX_PAUSE_NS);
	if (pause_ns)
		throttle->resume_jiffies = get_jiffies_64() + DIV_ROUND_UP(pause_ns, TICK_NSEC);
	throttle->window_ns = now + pause_ns;
	throttle->judged_ns = throttle->total_ns;
}

/* Some handlers, as GICv2's, loop for as long as an interrupt is pending. */
bool fncost_throttle_overrun(struct fncost_span *span)
{
	if ((s64)(sched_clock() - span->start_ns) < MAX_SPAN_NS)
		return false;
	fncost_throttle_end(span);
	fncost_throttle_begin(span);
	return fncost_throttled();
}

void fncost_throttle_softirq(s64 *paid_ns, u32 cost_ns)
{
	s64 now = sched_clock();

	*paid_ns = clamp(*paid_ns, now - SHARE * BURST_NS, now + SHARE * BURST_NS) +
		   (s64)SHARE * cost_ns;
}

bool fncost_softirq_throttled(s64 paid_ns)
{
	return paid_ns > (s64)sched_clock();
}
