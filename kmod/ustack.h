/* SPDX-License-Identifier: GPL-2.0 */
/* The frames of each thread's timed calls in user space. */
#ifndef FNCOST_USTACK_H
#define FNCOST_USTACK_H

#include <linux/sched.h>

/* As deep as the kernel hooks the returns of uprobes. */
#define FNCOST_USTACK_FRAMES 64

struct fncost_frame;
struct fncost_ustacks;

/* Only its own task uses a stack, or switches to or from that task, with interrupts off. */
struct fncost_ustack {
	struct hlist_node node;
	const struct task_struct *task;
	u64 exec_id;			/* of the program that made the calls */
	struct fncost_frame *top;
	u8 frames[] __aligned(8);
};

struct fncost_ustacks *fncost_ustacks_create(size_t frame_bytes);
void fncost_ustacks_destroy(struct fncost_ustacks *stacks);

/* The stack of the current task, which gets one if need be; or NULL. May sleep. */
struct fncost_ustack *fncost_ustack_get(struct fncost_ustacks *stacks);
/* These are safe under the scheduler's locks. */
struct fncost_ustack *fncost_ustack_find(struct fncost_ustacks *stacks,
					 const struct task_struct *task);
void fncost_ustack_release(struct fncost_ustacks *stacks, const struct task_struct *task);

#endif
