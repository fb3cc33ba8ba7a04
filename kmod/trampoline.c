// SPDX-License-Identifier: GPL-2.0
/*
 * Adds one to this CPU's counters[return address / FNCOST_GRANULE & gate]->calls.
 * It runs before a function's prologue and in any context, so it uses no stack, and
 * only registers that hold no argument. The addition is one operation, as in count.c.
 */
#include <linux/build_bug.h>
#include <linux/cache.h>
#include <linux/linkage.h>
#include <linux/sizes.h>

#include "compat.h"
#include "trampoline.h"

#ifdef FNCOST_DIRECT

/* At the start of 4 KiB, arm64's adrp alone gives its address. */
__visible struct fncost_index fncost_index __read_mostly __aligned(SZ_4K);

static_assert(offsetof(struct fncost_index, counters) == 8);
static_assert(offsetof(struct fncost_counter, calls) == 0);
static_assert(FNCOST_GRANULE == 1 << 4);

#if defined(CONFIG_X86_64)

#include <asm/ibt.h>
#include <asm/nospec-branch.h>

/* Came with call depth tracking, in 6.2. */
#ifndef CALL_DEPTH_ACCOUNT
#define CALL_DEPTH_ACCOUNT ""
#endif

#ifdef CONFIG_SMP
#define THIS_CPU "%gs:"
#else
#define THIS_CPU ""
#endif

#define BODY						\
	ASM_ENDBR					\
	CALL_DEPTH_ACCOUNT				\
	"	movq (%rsp), %r11\n"			\
	"	shrq $4, %r11\n"			\
	"	andq fncost_index(%rip), %r11\n"	\
	"	movq fncost_index+8(%rip), %r10\n"	\
	"	movq (%r10, %r11, 8), %r11\n"		\
	"	incq " THIS_CPU "(%r11)\n"		\
	ASM_RET

#elif defined(CONFIG_ARM64)

#include <asm/alternative.h>

#ifdef CONFIG_ARM64_BTI_KERNEL
#define LANDING_PAD "	hint 34\n"	/* bti c */
#else
#define LANDING_PAD ""
#endif

/* x30 leads back into the function, and x9 holds the function's own return address. */
#define BODY								\
	LANDING_PAD							\
	"	adrp x10, fncost_index\n"				\
	"	ldp x11, x10, [x10]\n"					\
	"	and x11, x11, x30, lsr 4\n"				\
	"	ldr x10, [x10, x11, lsl 3]\n"				\
	ALTERNATIVE("mrs x11, tpidr_el1", "mrs x11, tpidr_el2",		\
		    ARM64_HAS_VIRT_HOST_EXTN)				\
	"	add x10, x10, x11\n"					\
	"1:	ldxr x11, [x10]\n"					\
	"	add x11, x11, 1\n"					\
	"	stxr w12, x11, [x10]\n"					\
	"	cbnz w12, 1b\n"						\
	"	mov x10, x30\n"						\
	"	mov x30, x9\n"						\
	"	ret x10\n"

#endif

/* An odd address would ask newer kernels for a jump, which leaves no return address. */
asm(
"	.pushsection .text, \"ax\", @progbits\n"
"	.balign 16\n"
"	.globl fncost_trampoline\n"
"	.type fncost_trampoline, @function\n"
"fncost_trampoline:\n"
	BODY
"	.size fncost_trampoline, . - fncost_trampoline\n"
"	.popsection\n"
);

#endif /* FNCOST_DIRECT */
