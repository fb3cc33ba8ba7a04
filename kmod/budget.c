// SPDX-License-Identifier: GPL-2.0
/* An allocation that is too large would not fail, but have the OOM killer make room for it. */
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>

#include "budget.h"
#include "session.h"
#include "target.h"

static unsigned int memory_mb;
module_param(memory_mb, uint, 0644);
MODULE_PARM_DESC(memory_mb, "MiB that all sessions' per-CPU totals may take (0: half of RAM)");

static atomic64_t charged;

static u64 bytes_for(const struct fncost_session *session)
{
	u32 nr_sites = session->sites.nr + FNCOST_NR_TARGETS;
	u64 bytes = (u64)num_possible_cpus() * nr_sites * sizeof(struct fncost_counter);
	int cpu;

	for_each_cpu_and(cpu, session->scope.cpus, cpu_present_mask) {
		bytes += session->sampling ? fncost_tally_bytes(nr_sites) : 0;
		bytes += session->stacks.interval_ns ? FNCOST_STACKS_BYTES : 0;
	}
	return bytes;
}

int fncost_budget_charge(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	u64 limit = (u64)READ_ONCE(memory_mb) * SZ_1M ?: (u64)totalram_pages() * PAGE_SIZE / 2;

	session->charged = bytes_for(session);
	if (atomic64_add_return(session->charged, &charged) <= limit)
		return 0;
	fncost_budget_refund(session);
	NL_SET_ERR_MSG(extack,
		       "over the memory limit: select fewer functions or CPUs, end a session, or raise /sys/module/fncost/parameters/memory_mb");
	return -E2BIG;
}

void fncost_budget_refund(struct fncost_session *session)
{
	atomic64_sub(session->charged, &charged);
	session->charged = 0;
}
