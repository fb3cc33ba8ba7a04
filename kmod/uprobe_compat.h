/* SPDX-License-Identifier: GPL-2.0 */
/* What differs in the uprobe interface, between versions and architectures. */
#ifndef FNCOST_UPROBE_COMPAT_H
#define FNCOST_UPROBE_COMPAT_H

#include <linux/err.h>
#include <linux/fs.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/uprobes.h>

#include "compat.h"

#ifdef FNCOST_HAVE_UPROBE_COOKIE
#define FNCOST_UPROBE_REGS struct pt_regs *regs, __u64 *cookie
#else
#define FNCOST_UPROBE_REGS struct pt_regs *regs
#endif

/* 6.13 let a handler decline the return. */
#ifdef UPROBE_HANDLER_IGNORE
#define FNCOST_UPROBE_NO_RETURN UPROBE_HANDLER_IGNORE
#else
#define FNCOST_UPROBE_NO_RETURN 0
#endif

#ifdef FNCOST_HAVE_UPROBE_HANDLE

#define FNCOST_UPROBE_MM struct mm_struct *mm

static inline struct uprobe *fncost_uprobe_register(struct inode *inode, loff_t offset,
						    struct uprobe_consumer *consumer)
{
	return uprobe_register(inode, offset, 0, consumer);
}

static inline void fncost_uprobe_unregister(struct uprobe *handle, struct inode *inode,
					    loff_t offset, struct uprobe_consumer *consumer)
{
	uprobe_unregister_nosync(handle, consumer);
}

static inline void fncost_uprobe_wait_for_handlers(void)
{
	uprobe_unregister_sync();
}

/* For its handlers. Alone in the list, it has the head on both sides. */
static inline bool fncost_uprobe_is_shared(const struct uprobe_consumer *consumer)
{
	return READ_ONCE(consumer->cons_node.next) != READ_ONCE(consumer->cons_node.prev);
}

#else

#define FNCOST_UPROBE_MM enum uprobe_filter_ctx context, struct mm_struct *mm

struct uprobe;

static inline struct uprobe *fncost_uprobe_register(struct inode *inode, loff_t offset,
						    struct uprobe_consumer *consumer)
{
	return ERR_PTR(uprobe_register(inode, offset, consumer));
}

static inline void fncost_uprobe_unregister(struct uprobe *handle, struct inode *inode,
					    loff_t offset, struct uprobe_consumer *consumer)
{
	uprobe_unregister(inode, offset, consumer);
}

/* Handlers run under the lock that unregistering takes. */
static inline void fncost_uprobe_wait_for_handlers(void)
{
}

/* This list leads only to the consumers that came earlier. */
static inline bool fncost_uprobe_is_shared(const struct uprobe_consumer *consumer)
{
	return consumer->next;
}

#endif

/* What a return takes off the stack. */
#define FNCOST_RETURN_ADDRESS_BYTES (IS_ENABLED(CONFIG_X86_64) ? sizeof(u64) : 0)

#endif
