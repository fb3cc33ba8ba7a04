/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_SELFTESTS_UPROBE_WORKLOAD_H
#define FNCOST_SELFTESTS_UPROBE_WORKLOAD_H

/* Self costs, where an instruction takes a nanosecond. */
#define LEAF_NS		2000
#define JUMPER_NS	3000
#define PARENT_NS	5000
#define SLEEP_NS	5000000
#define THREADS		4

static inline __attribute__((always_inline)) void spin(long instructions)
{
	long turns = instructions / 2;

#ifdef __x86_64__
	__asm__ volatile("1: dec %0; jnz 1b" : "+r" (turns) : : "cc");
#elif defined(__aarch64__)
	__asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r" (turns) : : "cc");
#else
	while (turns--)
		__asm__ volatile("");
#endif
}

#endif
