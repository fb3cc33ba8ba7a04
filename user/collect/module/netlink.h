/* SPDX-License-Identifier: GPL-2.0 */
/* Requests to the module, with the kernel's own words for each refusal. */
#ifndef FNCOST_COLLECT_MODULE_NETLINK_H
#define FNCOST_COLLECT_MODULE_NETLINK_H

#include <netlink/attr.h>
#include <netlink/msg.h>
#include <stdbool.h>

#include "uapi/fncost.h"
#include "util/api.h"

/* An attribute's length has 16 bits. */
#define NETLINK_MAX_PAYLOAD 64000

struct netlink;

/* Called for each top-level attribute of each reply. */
typedef void netlink_attr_fn(const struct nlattr *attr, void *data);

/* Returns -ENOENT if the module is not loaded. Closing ends the socket's sessions. */
int netlink_open(struct netlink **link, struct error *err);
void netlink_close(struct netlink *link);

/* A request with room for NETLINK_MAX_PAYLOAD and a little more. */
struct nl_msg *netlink_request(const struct netlink *link, uint8_t command, bool dump);
/* Send @request, free it, and wait for the end of the answer. @on_attr may be NULL. */
int netlink_call(struct netlink *link, struct nl_msg *request, netlink_attr_fn *on_attr,
		 void *data, struct error *err);

/* Copy out a struct, which a newer kernel may have extended. */
bool netlink_get_struct(const struct nlattr *attr, void *out, size_t size);

#endif
