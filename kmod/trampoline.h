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
};

extern struct fncost_index fncost_index;

/* Never call it from C. */
void fncost_trampoline(void);

#endif
