/* SPDX-License-Identifier: GPL-2.0 */
/* How the trampoline finds a counter from its return address. */
#ifndef FNCOST_INDEX_H
#define FNCOST_INDEX_H

#include <linux/ftrace.h>

#include "sites.h"

/* The index has one entry for this many bytes of code. */
#define FNCOST_GRANULE 16

struct fncost_index {
	/* A mask for the number of an entry. While it is 0, every call lands on the first. */
	unsigned long gate;
	struct fncost_counter __percpu **counters;
	struct fncost_counter __percpu *discarded;	/* takes the calls that do not count */
	struct fncost_sampler_cpu __percpu *sampler;
	struct fncost_session *session;
};

extern struct fncost_index fncost_index;

static inline unsigned long fncost_granule_of(unsigned long ip)
{
	return (ip + MCOUNT_INSN_SIZE) / FNCOST_GRANULE;
}

/* Stop counting a site, if it has a direct call. @mask is the open gate. Safe in any context. */
void fncost_index_retire(unsigned long mask, const struct fncost_site *site);

#endif
