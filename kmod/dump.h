/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DUMP_H
#define FNCOST_DUMP_H

#include <linux/netlink.h>

int fncost_dump_sites(struct sk_buff *skb, struct netlink_callback *cb);
int fncost_dump_counts(struct sk_buff *skb, struct netlink_callback *cb);
int fncost_dump_samples_start(struct netlink_callback *cb);
int fncost_dump_samples(struct sk_buff *skb, struct netlink_callback *cb);
int fncost_dump_edges(struct sk_buff *skb, struct netlink_callback *cb);

#endif
