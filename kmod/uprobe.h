/* SPDX-License-Identifier: GPL-2.0 */
/* The sites of a session that are in programs and libraries. */
#ifndef FNCOST_UPROBE_H
#define FNCOST_UPROBE_H

#include <linux/list.h>
#include <linux/netlink.h>

/*
 * The kernel allocates for each hooked return, outside our handlers. These then
 * save stack traces and search tables, for a time that no price can stand for.
 */
#define FNCOST_UPROBE_COST_VARIES (IS_ENABLED(CONFIG_KASAN) || IS_ENABLED(CONFIG_DEBUG_KMEMLEAK))

struct fncost_session;

struct fncost_uprobes {
	struct list_head batches;
	const struct mm_struct *attacher;	/* the client's, during registration */
};

static inline bool fncost_has_uprobes(const struct fncost_uprobes *uprobes)
{
	return !list_empty(&uprobes->batches);
}

/* These need the session's lock, for writing. @requests need not be aligned. */
int fncost_uprobes_add(struct fncost_session *session, int fd, const void *requests, u32 nr,
		       struct netlink_ext_ack *extack);
/* Marks the sites that the kernel refuses. The gate is closed. */
int fncost_uprobes_register(struct fncost_session *session);
/* Also undoes a failed registration. No handler is running when this returns. */
void fncost_uprobes_free(struct fncost_uprobes *uprobes);

#endif
