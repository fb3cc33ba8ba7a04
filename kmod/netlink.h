/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_NETLINK_H
#define FNCOST_NETLINK_H

#include <net/genetlink.h>

extern struct genl_family fncost_family;

#endif
