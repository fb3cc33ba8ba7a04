/* SPDX-License-Identifier: GPL-2.0 */
/* A hook on the return of one call, which no other call pays for. */
#ifndef FNCOST_HOOK_H
#define FNCOST_HOOK_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

#include "compat.h"

struct fncost_frame;
struct fncost_session;
struct fncost_slot;

struct fncost_hook_ops {
	/* Used by hook_plain.c alone, where the kretprobe sees each call that could be timed. */
	void (*on_call)(struct fncost_session *session, const struct fncost_slot *slot,
			struct ftrace_regs *fregs, unsigned long from);
	/* The instance's data is the frame. */
	kretprobe_handler_t on_return;
};

#ifdef FNCOST_HOOK_PLAIN

/* Each takes a grace period to attach, and slows every call. */
#define FNCOST_HOOK_MAX_SITES 128
#define FNCOST_HOOK_NEEDS								\
	"timing calls needs 'echo 1 >/sys/module/fncost/parameters/kretprobes', and at most "	\
	__stringify(FNCOST_HOOK_MAX_SITES) " functions"

struct fncost_hook {
	const struct fncost_hook_ops *ops;
	struct fncost_retprobe *probes;
	struct kretprobe **registered;
	u32 nr;
	u32 nr_requested;	/* the calibration targets follow these */
};

/* A target that two sessions share costs more, and the second would price its probes by it. */
void fncost_hook_drop_targets(struct fncost_hook *hook);
bool fncost_hook_owns(struct fncost_hook *hook, struct kretprobe_instance *ri);

#else

#define FNCOST_HOOK_NEEDS \
	"timing calls needs working kretprobes, FUNCTION_GRAPH_TRACER and DYNAMIC_FTRACE_WITH_ARGS"

struct fncost_hook {
	struct fncost_pool *pools;
	struct kretprobe **registered;
	u32 nr;
};

static inline void fncost_hook_drop_targets(struct fncost_hook *hook)
{
}

#endif

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
#define fncost_instance_is_of(ri, rp)	((ri)->node.rethook == (rp)->rh)
#else
#define fncost_instance_is_of(ri, rp)	((ri)->rph == (rp)->rph)
#endif

int fncost_hook_register(struct fncost_hook *hook, const struct fncost_hook_ops *ops,
			 size_t frame_bytes, unsigned int nr_frames);
/* Calls that are still hooked return safely, even after the module is gone. */
void fncost_hook_unregister(struct fncost_hook *hook);

/*
 * Hook the call that ftrace stopped at, with interrupts off. Returns a frame
 * to fill in, or NULL if none is free. @stack is equal for a function and the
 * one that it jumps to in a tail call.
 */
struct fncost_frame *fncost_hook_call(struct fncost_hook *hook, struct ftrace_regs *fregs,
				      unsigned long *stack);

/* The innermost frame of @task, which must be neither running nor returning. */
struct fncost_frame *fncost_hook_innermost(struct fncost_hook *hook, struct task_struct *task);
/* The next frame out of the same task, or NULL. */
struct fncost_frame *fncost_hook_next(struct fncost_hook *hook, struct fncost_frame *frame);

#endif
