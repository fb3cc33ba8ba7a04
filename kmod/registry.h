/* SPDX-License-Identifier: GPL-2.0 */
/* The sessions that exist, and the sockets that they belong to. */
#ifndef FNCOST_REGISTRY_H
#define FNCOST_REGISTRY_H

#include "session.h"

/* Give @session a number and the sender of @request as its owner. Takes its reference. */
int fncost_registry_add(struct fncost_session *session, const struct sk_buff *request, u32 *id,
			struct netlink_ext_ack *extack);
/*
 * Find and lock a session of the sender of @request or, to read, one whose key
 * is @read_key, which is 0 for none. Returns an error pointer.
 */
struct fncost_session *fncost_registry_lock(const struct sk_buff *request, u32 id, u64 read_key,
					    bool write, struct netlink_ext_ack *extack);
void fncost_registry_unlock(struct fncost_session *session, bool write);
int fncost_registry_delete(const struct sk_buff *request, u32 id, struct netlink_ext_ack *extack);

int fncost_registry_module_init(void);
void fncost_registry_module_exit(void);

#endif
