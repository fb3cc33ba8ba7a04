/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DUMP_H
#define FNCOST_DUMP_H

#include <linux/netlink.h>

int fncost_dump_samples_start(struct netlink_callback *cb);
/* Adds to @skb what comes next in the dump @cmd. Returns -EMSGSIZE if there is more. */
int fncost_dump_fill(struct sk_buff *skb, struct netlink_callback *cb, u8 cmd);

#endif
