// SPDX-License-Identifier: GPL-2.0
/* A loop is unrolled until it no longer fits the instruction cache. */
#include "corpus.h"

#define OPERATIONS (1 << 17)
#if BAD
#define UNROLL 65536
#else
#define UNROLL 1024
#endif
#define TEXT(x) #x
#define NOPS(n) ".rept " TEXT(n) "\nnop\n.endr"

static __apart void run_kernel(void)
{
	for (int i = 0; i < OPERATIONS / UNROLL; i++)
		asm volatile(NOPS(UNROLL));
}

static void prepare(void)
{
}

static uint64_t step(void)
{
	run_kernel();
	return 0;
}
