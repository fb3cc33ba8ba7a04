// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "compat.h"
#include "frame.h"

/*
 * A probe that lands in the middle of perf reloading a counter reads a jump of
 * a whole period. No real event comes near this rate.
 */
static bool is_plausible(u64 events, s64 ns)
{
	return events <= 256 * (u64)ns + BIT(20);
}

/* Charge @frame for having been on top between two stamps of one CPU. */
void fncost_frame_charge(const struct fncost_sampler *sampler, struct fncost_frame *frame,
			 const struct fncost_stamp *from, const struct fncost_stamp *to)
{
	s64 ns = to->value[FNCOST_QUANTITY_CPU_NS] - from->value[FNCOST_QUANTITY_CPU_NS];

	if (unlikely(ns < 0)) {		/* the clock was reset, as by a suspend */
		fncost_frame_lose(frame, FNCOST_LOSS_UNSAFE_CONTEXT);
		return;
	}
	frame->quantity[FNCOST_QUANTITY_CPU_NS].own += ns;

	for (unsigned int q = FNCOST_QUANTITY_EVENT; q < sampler->nr_quantities; q++) {
		if (likely(from->valid && to->valid &&
			   is_plausible(to->value[q] - from->value[q], ns)))
			frame->quantity[q].own += to->value[q] - from->value[q];
		else
			fncost_frame_lose(frame, FNCOST_LOSS_PMU);
	}
}

/* The task may come back on another CPU, so these use the scheduler's own clock. */
void fncost_frame_switch_out(struct fncost_frame *frame, struct task_struct *task, bool runnable)
{
	frame->switched_out_ns = local_clock();
	frame->run_delay_ns = fncost_run_delay(task, 0);
	frame->preempted = runnable;
}

void fncost_frame_switch_in(struct fncost_frame *frame, struct task_struct *task)
{
	u64 now = local_clock();
	s64 away = max_t(s64, now - frame->switched_out_ns, 0);
	s64 wait = away;

	if (!frame->preempted)
		wait = clamp_t(s64, fncost_run_delay(task, now) - frame->run_delay_ns, 0, away);
	frame->quantity[FNCOST_QUANTITY_SLEEP_NS].own += away - wait;
	frame->quantity[FNCOST_QUANTITY_WAIT_NS].own += wait;
}

/* @dither rounds at random, which keeps the fractions of a cost in the mean. */
static s64 probe_cost(const struct fncost_sampler *sampler, const struct fncost_frame *frame,
		      unsigned int q, u32 dither)
{
	s64 cost = dither;

	if (q == FNCOST_QUANTITY_SLEEP_NS || q == FNCOST_QUANTITY_WAIT_NS)
		return 0;
	for (int i = 0; i < FNCOST_NR_OVERHEADS; i++)
		cost += (s64)frame->probes[i] * sampler->overhead[i][q];
	return cost >> FNCOST_COST_SHIFT;
}

/* The trampoline runs once for a chain of tail calls, and frees their frames at its end. */
static void charge_probes_to_parent(struct fncost_frame *frame)
{
	struct fncost_frame *parent = frame->parent;

	parent->probes[FNCOST_OVERHEAD_DIRECT_CALLEE] += frame->probes[FNCOST_OVERHEAD_DIRECT_FRAME];
	if (frame->probes[FNCOST_OVERHEAD_JUMPED_TO]) {
		parent->probes[FNCOST_OVERHEAD_JUMP]++;
		parent->jumps = frame->jumps + 1;
	} else {
		parent->probes[FNCOST_OVERHEAD_CALLEE]++;
		parent->probes[FNCOST_OVERHEAD_CALLEE_JUMP] += frame->jumps;
	}
}

static void record(struct fncost_sampler_cpu *cpu, struct fncost_frame *frame,
		   struct fncost_cost *cost)
{
	struct fncost_frame *parent = frame->parent;

	if (frame->is_callee && parent->loss == FNCOST_NOT_LOST &&
	    !fncost_tally_add_edge(&cpu->tally, parent->site, frame->site, parent->weight,
				   cost->inclusive))
		fncost_frame_lose(parent, FNCOST_LOSS_NO_MEMORY);
	if (!frame->weight)
		return;
	if (unlikely(frame->is_mispriced)) {
		fncost_tally_add_missed(&cpu->tally, frame->site, frame->weight);
		return;
	}

	cost->latency_ns = 0;
	for (int q = 0; q < FNCOST_NR_TIMES; q++)
		cost->latency_ns += cost->inclusive[q];
	for (unsigned int q = 0; q < cost->nr_quantities; q++)
		cost->inclusive[q] -= frame->quantity[q].nested;
	if (!fncost_tally_add_sample(&cpu->tally, frame->site, cost)) {
		fncost_frame_lose(frame, FNCOST_LOSS_NO_MEMORY);
		fncost_tally_add_missed(&cpu->tally, frame->site, frame->weight);
	}
}

/* The call has returned: hand its cost to the calls around it, and to the totals. */
void fncost_frame_settle(const struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
			 struct fncost_frame *frame)
{
	u32 dither = fncost_random(&cpu->random) >> (32 - FNCOST_COST_SHIFT);
	struct fncost_frame *parent = frame->parent;
	struct fncost_cost cost __uninitialized;

	if (unlikely(frame->loss != FNCOST_NOT_LOST)) {
		if (parent)
			fncost_frame_lose(parent, frame->loss);
		/* A call that did not both begin and end in the run has no cost to miss. */
		if (frame->loss != FNCOST_LOSS_SPANNED && frame->loss != FNCOST_LOSS_TASK_EXITED)
			fncost_tally_add_missed(&cpu->tally, frame->site, frame->weight);
		return;
	}

	cost.weight = frame->weight;
	cost.bytes = frame->bytes;
	cost.nr_quantities = sampler->nr_quantities;
	for (unsigned int q = 0; q < cost.nr_quantities; q++) {
		cost.self[q] = frame->quantity[q].own - probe_cost(sampler, frame, q, dither);
		cost.inclusive[q] = cost.self[q] + frame->quantity[q].below;
		if (parent)
			parent->quantity[q].below += cost.inclusive[q];
		if (frame->outer)
			frame->outer->quantity[q].nested += cost.inclusive[q];
	}
	if (parent)
		charge_probes_to_parent(frame);
	record(cpu, frame, &cost);
}
