/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers that time calls. */
#ifndef FNCOST_SAMPLE_H
#define FNCOST_SAMPLE_H

#include "sampler.h"
#include "table.h"

#define FNCOST_FROM_TRAMPOLINE ULONG_MAX

/* In any context, after the call was counted. @from is where the ftrace callback returns to. */
void fncost_sample_call(struct fncost_session *session, const struct fncost_slot *slot,
			struct ftrace_regs *fregs, unsigned long from);
/* The kretprobe's handler. */
int fncost_sample_return(struct kretprobe_instance *ri, struct pt_regs *regs);
/* A probe for the sched_switch tracepoint; @data is the session. */
void fncost_sample_switch(void *data, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state);

#endif
