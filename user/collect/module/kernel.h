/* SPDX-License-Identifier: GPL-2.0 */
/* Reaching the module, and asking what it can do on this kernel. */
#ifndef FNCOST_COLLECT_MODULE_KERNEL_H
#define FNCOST_COLLECT_MODULE_KERNEL_H

#include "collect/module/netlink.h"

/* What the module found when it tried its probes out. */
struct kernel_info {
	double count_ns;	/* the cost of counting a call */
	double sample_ns;	/* what timing it adds; NAN without sampling */
	double direct_ns;	/* the cost of counting by a direct call; NAN if no site has one */
	double error_ns;	/* of each price that is taken out of a timed call, or NAN */
	bool no_wait_time;	/* waiting for a CPU cannot be told from sleep */
	bool no_cpu_time;	/* nor a call's own work from its uprobes' */
	bool no_sharing_check;	/* the module does not notice another tracer on a function */
	char no_sampling[128];	/* why calls cannot be timed, or "" */
};

/*
 * Connect, after loading the module if it is installed. Returns -EPERM without
 * the privilege, and -ENOENT without the module. Close with netlink_close().
 */
int kernel_open(struct netlink **link, struct error *err);
int kernel_info(struct netlink *link, struct kernel_info *info, struct error *err);
/* Send a request whose reply is a struct kernel_info. */
int kernel_call_for_info(struct netlink *link, struct nl_msg *request, struct kernel_info *info,
			 struct error *err);

#endif
