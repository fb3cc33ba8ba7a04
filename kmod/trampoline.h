/* SPDX-License-Identifier: GPL-2.0 */
/* The code that a direct call enters. */
#ifndef FNCOST_TRAMPOLINE_H
#define FNCOST_TRAMPOLINE_H

#include "index.h"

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
