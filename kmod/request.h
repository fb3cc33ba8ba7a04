/* SPDX-License-Identifier: GPL-2.0 */
/* What commands and dumps both ask of a netlink request. */
#ifndef FNCOST_REQUEST_H
#define FNCOST_REQUEST_H

#include <net/genetlink.h>

#include "session.h"

#define FNCOST_CPUS_POLICY { .type = NLA_NUL_STRING, .len = FNCOST_MAX_CPUS_LEN }

extern const struct nla_policy fncost_read_policy[FNCOST_A_READ_KEY + 1];

int fncost_request_permit(const struct sk_buff *request, struct netlink_ext_ack *extack);
/* The CPUs that @attr lists, or without it every possible one. */
int fncost_request_cpus(const struct nlattr *attr, struct cpumask *cpus,
			struct netlink_ext_ack *extack);
int fncost_request_session_id(struct nlattr **attrs, u32 *id, struct netlink_ext_ack *extack);
/*
 * Lock the session that @attrs name, if it is at @stage. Returns an error
 * pointer. To read, @attrs must follow fncost_read_policy.
 */
struct fncost_session *fncost_request_session(const struct sk_buff *request, struct nlattr **attrs,
					      enum fncost_stage stage, bool write,
					      struct netlink_ext_ack *extack);
/* Give a refusal that has no message yet the one that goes with @err. */
int fncost_request_explain(int err, struct netlink_ext_ack *extack);

#endif
