/* SPDX-License-Identifier: GPL-2.0 */
/* A hook on the return of one call, which no other call pays for. */
#ifndef FNCOST_HOOK_H
#define FNCOST_HOOK_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

struct fncost_frame;

struct fncost_hook {
	struct kretprobe kretprobe;
	bool registered;
};

/* A hooked call that returns gets its frame passed to fncost_sample_return(). */
int fncost_hook_register(struct fncost_hook *hook, size_t frame_bytes, unsigned int nr_frames);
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
