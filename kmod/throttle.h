/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps timed calls in interrupts from starving a CPU. Interrupts are off throughout. */
#ifndef FNCOST_THROTTLE_H
#define FNCOST_THROTTLE_H

#include <linux/jiffies.h>
#include <linux/percpu.h>

/* All sessions share it, or each would fill the pauses of the others. */
struct fncost_throttle {
	s64 total_ns;		/* for which any session was timing an interrupt */
	s64 judged_ns;		/* that total, at the last decision */
	u64 window_ns;		/* when that decision's pause ends */
	u64 resume_jiffies;
};

/* A session's outermost timed call in an interrupt: the clock and the total at its start. */
struct fncost_span {
	u64 start_ns;
	s64 total_ns;
};

DECLARE_PER_CPU(struct fncost_throttle, fncost_throttle);

static inline bool fncost_throttled(void)
{
	return time_before64(get_jiffies_64(), raw_cpu_read(fncost_throttle.resume_jiffies));
}

void fncost_throttle_begin(struct fncost_span *span);
void fncost_throttle_end(const struct fncost_span *span);
/* Within a span: whether it has to be given up, because it does not seem to end. */
bool fncost_throttle_overrun(struct fncost_span *span);
/*
 * A softirq may be a task's own work, so only what timing adds to it counts. Charge @cost_ns for
 * each timed call there, and ask whether those have had their share. @paid_ns starts as 0.
 */
void fncost_throttle_softirq(s64 *paid_ns, u32 cost_ns);
bool fncost_softirq_throttled(s64 paid_ns);

#endif
