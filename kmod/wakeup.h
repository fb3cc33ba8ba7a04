/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram, for each CPU, of the time from a task's wake-up until it runs. */
#ifndef FNCOST_WAKEUP_H
#define FNCOST_WAKEUP_H

#include <linux/netlink.h>

struct fncost_session;
struct fncost_wakeups;

/* Needs the session's lock, for writing. Until then, the session has no such probes. */
int fncost_wakeups_start(struct fncost_session *session, struct netlink_ext_ack *extack);
/* Before the session's scope is freed. @wakeups may be NULL. */
void fncost_wakeups_free(struct fncost_wakeups *wakeups);

/* Adds the next buckets to a dump. Returns -EMSGSIZE if there are more. @wakeups may be NULL. */
int fncost_wakeups_put(struct sk_buff *skb, struct netlink_callback *cb,
		       const struct fncost_wakeups *wakeups);

#endif
