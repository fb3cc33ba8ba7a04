/* SPDX-License-Identifier: GPL-2.0 */
/* Where an interrupt came in. Both functions are safe in an NMI. */
#ifndef FNCOST_UNWIND_H
#define FNCOST_UNWIND_H

#include <linux/ptrace.h>

#include "../uapi/fncost.h"

/* A stack, and the frames of the interrupt on top of it. */
#define FNCOST_TRACE_ROOM (FNCOST_MAX_STACK_DEPTH + 32)

/* Returns the kernel stack of @regs, which is somewhere in @trace, and at least its first frame. */
const unsigned long *fncost_unwind(struct pt_regs *regs, unsigned long trace[FNCOST_TRACE_ROOM],
				   unsigned int *depth);
/*
 * Whether a system call has just returned to @regs, in user space. The kernel's way
 * out runs with interrupts off, so one that fell due meanwhile comes in there.
 */
bool fncost_follows_syscall(struct pt_regs *regs);

#endif
