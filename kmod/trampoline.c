// SPDX-License-Identifier: GPL-2.0
/*
 * Adds one to this CPU's counters[return address / FNCOST_GRANULE & gate]->calls.
 * It runs before a function's prologue and in any context, so it uses no stack, and
 * only registers that hold no argument. The addition is one operation, as in count.c.
 *
 * The sampled trampoline then makes the callback's test. For the few calls that
 * pass it, it saves the arguments and calls fncost_direct_sample().
 */
#include <linux/build_bug.h>
#include <linux/linkage.h>

#include "compat.h"
#include "sample.h"
#include "session.h"
#include "trampoline.h"

#ifdef FNCOST_DIRECT

static_assert(offsetof(struct fncost_index, counters) == 8);
static_assert(offsetof(struct fncost_index, discarded) == 16);
static_assert(offsetof(struct fncost_index, sampler) == 24);
static_assert(offsetof(struct fncost_counter, calls) == 0);
static_assert(offsetof(struct fncost_counter, next) == 8);
static_assert(offsetof(struct fncost_sampler_cpu, hits) == 0);
static_assert(offsetof(struct fncost_sampler_cpu, direct_hits) == 8);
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

/* Leaves the counter in r11. */
#define COUNT							\
	ASM_ENDBR						\
	CALL_DEPTH_ACCOUNT					\
	"	movq (%rsp), %r11\n"				\
	"	shrq $4, %r11\n"				\
	"	andq fncost_index(%rip), %r11\n"		\
	"	movq fncost_index+8(%rip), %r10\n"		\
	"	movq (%r10, %r11, 8), %r11\n"			\
	"	incq " THIS_CPU "(%r11)\n"

#define RETURN ASM_RET

#define SAMPLE							\
	"	cmpq fncost_index+16(%rip), %r11\n"		\
	"	je 3f\n"					\
	"	movq fncost_index+24(%rip), %r10\n"		\
	"	incq " THIS_CPU "8(%r10)\n"			\
	"	cmpq $0, " THIS_CPU "(%r10)\n"			\
	"	js 4f\n"					\
	"	movq " THIS_CPU "(%r11), %r10\n"		\
	"	cmpq " THIS_CPU "8(%r11), %r10\n"		\
	"	jae 4f\n"					\
	"3:" RETURN						\
	"4:	pushq %rbp\n"					\
	"	movq %rsp, %rbp\n"				\
	"	.irp reg, rax, rdi, rsi, rdx, rcx, r8, r9\n"	\
	"	pushq %\\reg\n"					\
	"	.endr\n"					\
	"	movq 8(%rbp), %rdi\n"				\
	"	movq %r11, %rsi\n"				\
	"	leaq 16(%rbp), %rdx\n"				\
	"	call fncost_direct_sample\n"			\
	"	.irp reg, r9, r8, rcx, rdx, rsi, rdi, rax, rbp\n"	\
	"	popq %\\reg\n"					\
	"	.endr\n"					\
	RETURN

#elif defined(CONFIG_ARM64)

#include <asm/alternative.h>

#ifdef CONFIG_ARM64_BTI_KERNEL
#define LANDING_PAD "	hint 34\n"	/* bti c */
#else
#define LANDING_PAD ""
#endif

#define INCREMENT(address, value)				\
	"1:	ldxr " value ", [" address "]\n"		\
	"	add " value ", " value ", 1\n"			\
	"	stxr w12, " value ", [" address "]\n"		\
	"	cbnz w12, 1b\n"

/* Leaves the counter in x14, its address in x10, its value in x15 and this CPU's offset in x11. */
#define COUNT								\
	LANDING_PAD							\
	"	adrp x13, fncost_index\n"				\
	"	ldp x11, x10, [x13]\n"					\
	"	and x11, x11, x30, lsr 4\n"				\
	"	ldr x14, [x10, x11, lsl 3]\n"				\
	ALTERNATIVE("mrs x11, tpidr_el1", "mrs x11, tpidr_el2",		\
		    ARM64_HAS_VIRT_HOST_EXTN)				\
	"	add x10, x14, x11\n"					\
	INCREMENT("x10", "x15")

/* x30 leads back into the function, and x9 holds the function's own return address. */
#define RETURN			\
	"	mov x10, x30\n"	\
	"	mov x30, x9\n"	\
	"	ret x10\n"

#define SAMPLE					\
	"	ldp x12, x13, [x13, 16]\n"	\
	"	cmp x14, x12\n"			\
	"	b.eq 3f\n"			\
	"	add x13, x13, x11\n"		\
	"	add x11, x13, 8\n"		\
	INCREMENT("x11", "x16")			\
	"	ldr x13, [x13]\n"		\
	"	tbnz x13, 63, 4f\n"		\
	"	ldr x10, [x10, 8]\n"		\
	"	cmp x15, x10\n"			\
	"	b.hs 4f\n"			\
	"3:" RETURN				\
	"4:	stp x29, x9, [sp, -96]!\n"	\
	"	mov x29, sp\n"			\
	"	stp x0, x1, [sp, 16]\n"		\
	"	stp x2, x3, [sp, 32]\n"		\
	"	stp x4, x5, [sp, 48]\n"		\
	"	stp x6, x7, [sp, 64]\n"		\
	"	stp x8, x30, [sp, 80]\n"	\
	"	mov x0, x30\n"			\
	"	mov x1, x14\n"			\
	"	add x2, sp, 8\n"		\
	"	bl fncost_direct_sample\n"	\
	"	ldp x0, x1, [sp, 16]\n"		\
	"	ldp x2, x3, [sp, 32]\n"		\
	"	ldp x4, x5, [sp, 48]\n"		\
	"	ldp x6, x7, [sp, 64]\n"		\
	"	ldp x8, x30, [sp, 80]\n"	\
	"	ldp x29, x9, [sp], 96\n"	\
	RETURN

#endif

/* An odd address would ask newer kernels for a jump, which leaves no return address. */
#define TRAMPOLINE(name, body)						\
	asm("	.pushsection .text, \"ax\", @progbits\n"		\
	    "	.balign 16\n"						\
	    "	.globl " name "\n"					\
	    "	.type " name ", @function\n"				\
	    name ":\n"							\
	    body							\
	    "	.size " name ", . - " name "\n"				\
	    "	.popsection\n")

TRAMPOLINE("fncost_trampoline", COUNT RETURN);
TRAMPOLINE("fncost_trampoline_sampled", COUNT SAMPLE);

/* The hook reads no other register. */
__visible void fncost_direct_sample(unsigned long resume, struct fncost_counter __percpu *counter,
				    unsigned long *return_slot)
{
	typeof(*arch_ftrace_regs((struct ftrace_regs *)NULL)) regs __uninitialized;
	struct fncost_session *session = fncost_index.session;
	const struct fncost_slot *slot;

	if (!fncost_table_find(&session->table, resume - MCOUNT_INSN_SIZE, &slot) ||
	    slot->counter != counter)
		return;
#ifdef CONFIG_X86_64
	regs.regs.sp = (unsigned long)return_slot;
#else
	regs.fp = return_slot[-1];
	regs.lr = *return_slot;
#endif
	fncost_sample_call(session, slot, (struct ftrace_regs *)&regs, FNCOST_FROM_TRAMPOLINE);
#ifndef CONFIG_X86_64
	*return_slot = regs.lr;
#endif
}

#endif /* FNCOST_DIRECT */
