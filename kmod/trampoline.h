/* SPDX-License-Identifier: GPL-2.0 */
/* The code that a direct call enters, and the index by which it finds a counter. */
#ifndef FNCOST_TRAMPOLINE_H
#define FNCOST_TRAMPOLINE_H

#include <linux/ftrace.h>

#include "table.h"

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

/* Never call these from C. */
void fncost_trampoline(void);
void fncost_trampoline_sampled(void);

/*
 * From the second, for a call that the sampler wants to see. The function goes on at
 * @resume, and will return to the address in @return_slot.
 */
void fncost_direct_sample(unsigned long resume, struct fncost_counter __percpu *counter,
			  unsigned long *return_slot);

#endif
