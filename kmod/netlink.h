/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_NETLINK_H
#define FNCOST_NETLINK_H

#include <net/genetlink.h>

#include "session.h"

extern struct genl_family fncost_family;
extern const struct nla_policy fncost_read_policy[FNCOST_A_READ_KEY + 1];

int fncost_netlink_permit(const struct sk_buff *request, struct netlink_ext_ack *extack);
/* The CPUs that @attr lists, or without it every possible one. */
int fncost_netlink_cpus(const struct nlattr *attr, struct cpumask *cpus,
			struct netlink_ext_ack *extack);
/*
 * Lock the session that @attrs name, if it is at @stage. Returns an error
 * pointer. To read, @attrs must follow fncost_read_policy.
 */
struct fncost_session *fncost_netlink_session(const struct sk_buff *request, struct nlattr **attrs,
					      enum fncost_stage stage, bool write,
					      struct netlink_ext_ack *extack);
/* Give a refusal that has no message yet the one that goes with @err. */
int fncost_netlink_explain(int err, struct netlink_ext_ack *extack);

#endif
