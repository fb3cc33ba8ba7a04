/* SPDX-License-Identifier: GPL-2.0 */
/* A call that is being timed, and the arithmetic that turns it into a cost. */
#ifndef FNCOST_FRAME_H
#define FNCOST_FRAME_H

#include "sampler.h"

#define FNCOST_NOT_LOST U8_MAX

struct fncost_frame {
	struct fncost_session *session;
	struct fncost_frame *parent;	/* the next timed call out, in the same context */
	struct fncost_frame *outer;	/* the next timed call of the same function */
	unsigned long stack;
	u32 site;
	u32 weight;		/* the calls that it stands for; 0 if it is not a sample */
	u32 epoch;
	u32 depth;
	u32 jumps;		/* the timed tail calls that follow from it */
	u32 bytes;		/* that it returned, if its function returns a size */
	u8 loss;		/* enum fncost_loss, or FNCOST_NOT_LOST */
	bool is_interrupt;	/* irq_exit_rcu(), whose return resumes @parent */
	bool in_hardirq;
	bool is_callee;		/* called by @parent itself, which is a sample */
	bool is_open;		/* counted in its function's pace on this CPU */
	bool is_mispriced;	/* it or a callee shares its function with another tracer */
	bool preempted;
	u64 switched_out_ns;
	u64 run_delay_ns;
	u64 probes[FNCOST_NR_OVERHEADS];
	struct {
		s64 own;	/* while it was on top, probes included */
		s64 below;	/* the timed calls under it */
		s64 nested;	/* those of them that were calls of the same function */
	} quantity[];
};

static inline size_t fncost_frame_bytes(const struct fncost_sampler *sampler)
{
	struct fncost_frame *frame;

	return struct_size(frame, quantity, sampler->nr_quantities);
}

/* The first reason is the one that counts. */
static inline void fncost_frame_lose(struct fncost_frame *frame, enum fncost_loss loss)
{
	if (frame->loss == FNCOST_NOT_LOST)
		frame->loss = loss;
}

/* The innermost call of @site, from @frame outwards. */
static inline struct fncost_frame *fncost_frame_find(struct fncost_frame *frame, u32 site)
{
	while (frame && frame->site != site)
		frame = frame->parent;
	return frame;
}

void fncost_frame_charge(const struct fncost_sampler *sampler, struct fncost_frame *frame,
			 const struct fncost_stamp *from, const struct fncost_stamp *to);
void fncost_frame_switch_out(struct fncost_frame *frame, struct task_struct *task, bool runnable);
void fncost_frame_switch_in(struct fncost_frame *frame, struct task_struct *task);
void fncost_frame_settle(const struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
			 struct fncost_frame *frame);

#endif
