// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's return trampoline asserts rcu_read_lock_any_held() before it
 * calls our handler, and again when it frees the frame. That searches the locks
 * that the task holds, so its cost differs from call to call. We run and time
 * it once more. What the stamps add is constant, and calibration takes it out.
 */
#include <linux/lockdep.h>
#include <linux/rcupdate.h>

#include "handler.h"
#include "rcu_check.h"

static void time_check(const struct fncost_sampler *sampler, struct fncost_stamp *from,
		       struct fncost_stamp *to)
{
	/* Handlers turn interrupts off behind lockdep's back, which it would notice. */
	bool were_on = lockdep_hardirqs_enabled();

	if (were_on)
		lockdep_hardirqs_off(_THIS_IP_);
	fncost_stamp_start(&sampler->pmu, from);
	lockdep_on();
	rcu_read_lock_any_held();
	lockdep_off();
	fncost_stamp_stop(&sampler->pmu, to);
	if (were_on) {
		lockdep_hardirqs_on_prepare();
		lockdep_hardirqs_on(_THIS_IP_);
	}
}

void fncost_rcu_check_deduct(const struct fncost_sampler *sampler, struct fncost_frame *frame)
{
	/* The frames of a chain of tail calls are freed together, after the outermost. */
	int freed = frame->probes[FNCOST_OVERHEAD_JUMPED_TO] ? 0 : 1 + frame->jumps;
	struct fncost_stamp from = {}, to = {};

	time_check(sampler, &from, &to);
	if (!from.valid || !to.valid)
		fncost_frame_lose(frame, FNCOST_LOSS_PMU);
	for (unsigned int q = 0; q < sampler->nr_quantities; q++) {
		s64 cost = to.value[q] - from.value[q];

		frame->quantity[q].own -= cost;
		if (frame->parent)
			frame->parent->quantity[q].own -= freed * cost;
	}
}
