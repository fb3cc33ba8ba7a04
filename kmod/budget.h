/* SPDX-License-Identifier: GPL-2.0 */
/* A limit on the memory that grows with the number of CPUs, over all sessions. */
#ifndef FNCOST_BUDGET_H
#define FNCOST_BUDGET_H

#include <linux/netlink.h>

struct fncost_session;

/* Before a session allocates its counters. */
int fncost_budget_charge(struct fncost_session *session, struct netlink_ext_ack *extack);
void fncost_budget_refund(struct fncost_session *session);

#endif
