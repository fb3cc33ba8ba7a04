/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between architectures, but for the return hook (hook.c). */
#ifndef FNCOST_ARCH_H
#define FNCOST_ARCH_H

#include <linux/atomic.h>
#include <linux/percpu.h>
#include <linux/uaccess.h>

#if defined(CONFIG_X86_64)

/* ftrace's call is a function's first instruction, or follows its ENDBR. */
#define FNCOST_SITE_STEP	4
#define FNCOST_SITE_MAX_OFFSET	4

static inline bool fncost_is_site(unsigned long ip)
{
	u8 op[3];

	if (copy_from_kernel_nofault(op, (void *)ip, sizeof(op)))
		return false;
	/* A call or a jump, a breakpoint while it is patched, or a five-byte NOP. */
	return op[0] == 0xe8 || op[0] == 0xe9 || op[0] == 0xcc ||
	       (op[0] == 0x0f && op[1] == 0x1f && op[2] == 0x44);
}

/* Of a site: no tracer is attached to it. */
static inline bool fncost_site_is_nop(unsigned long ip)
{
	u8 op;

	return !copy_from_kernel_nofault(&op, (void *)ip, sizeof(op)) && op == 0x0f;
}

/* sched_clock() does not wait for earlier instructions, and would miss the end of a short call. */
#define fncost_clock_fence()		barrier_nospec()

#define fncost_cpu_inc(var)		this_cpu_inc(var)
#define fncost_cpu_inc_return(var)	this_cpu_inc_return(var)

static inline bool fncost_in_debug_exception(void)
{
	return false;	/* in_nmi() covers these */
}

#elif defined(CONFIG_ARM64)

#include <asm/debug-monitors.h>
#include <asm/insn.h>
#include <asm/sysreg.h>

/* ftrace's call follows "mov x9, x30", which may follow a BTI. */
#define FNCOST_SITE_STEP	4
#define FNCOST_SITE_MAX_OFFSET	8
#define FNCOST_MOV_X9_X30	0xaa1e03e9
#define FNCOST_NOP		0xd503201f

static inline bool fncost_is_site(unsigned long ip)
{
	__le32 insn[2];

	if (copy_from_kernel_nofault(insn, (void *)(ip - sizeof(*insn)), sizeof(insn)))
		return false;
	/* A kprobe on the function takes the place of the move, or of the BTI before it. */
	if (le32_to_cpu(insn[0]) == BRK64_OPCODE_KPROBES)
		return le32_to_cpu(insn[1]) == FNCOST_NOP || aarch64_insn_is_bl(le32_to_cpu(insn[1]));
	return le32_to_cpu(insn[0]) == FNCOST_MOV_X9_X30;
}

static inline bool fncost_site_is_nop(unsigned long ip)
{
	__le32 insn;

	return !copy_from_kernel_nofault(&insn, (void *)ip, sizeof(insn)) &&
	       le32_to_cpu(insn) == FNCOST_NOP;
}

/* The return trampoline is a breakpoint, whose handler must not nest. */
static inline bool fncost_in_debug_exception(void)
{
	return read_sysreg(daif) & PSR_D_BIT;
}

#elif defined(CONFIG_PPC64) && defined(CONFIG_PPC64_ELF_ABI_V2)

#include <asm/mmu.h>
#include <asm/ppc-opcode.h>

/* The hash MMU maps a module and its memory on demand, in a fault whose handler can be traced. */
#define fncost_callback_can_fault()	(IS_ENABLED(CONFIG_PPC_64S_HASH_MMU) && !radix_enabled())

/* Two instructions may set up the TOC, and two more save the link register. */
#define FNCOST_SITE_STEP	4
#define FNCOST_SITE_MAX_OFFSET	16

static inline bool fncost_is_branch(u32 insn, bool link)
{
	return insn >> 26 == PPC_RAW_BRANCH(0) >> 26 && (insn & 1) == link;
}

static inline bool fncost_is_site(unsigned long ip)
{
	u32 insn[2];

	if (copy_from_kernel_nofault(insn, (void *)(ip - sizeof(u32)), sizeof(insn)))
		return false;
	/* From 6.13 the link register can be saved in a stub, and the site is a lone branch. */
	if (IS_ENABLED(CONFIG_PPC_FTRACE_OUT_OF_LINE))
		return insn[1] == PPC_RAW_NOP() || fncost_is_branch(insn[1], false) ||
		       fncost_is_branch(insn[1], true);
	if (insn[1] != PPC_RAW_NOP() && !fncost_is_branch(insn[1], true))
		return false;
	/* A kprobe puts a trap in the place of the save, or a branch once it is optimized. */
	return insn[0] == PPC_RAW_MFLR(_R0) || insn[0] == PPC_RAW_STD(_R0, _R1, PPC_LR_STKOFF) ||
	       insn[0] == PPC_RAW_TRAP() || fncost_is_branch(insn[0], false);
}

/* Only plain kretprobes time calls here, and they keep out of their own traps. */
static inline bool fncost_in_debug_exception(void)
{
	return false;
}

#else
#error "fncost supports x86-64, arm64 and ppc64le"
#endif

#ifndef fncost_cpu_inc
/*
 * this_cpu_inc() turns preemption or interrupts off around the operation. An
 * atomic one needs neither: a task that migrates just now adds to the counter
 * of the CPU that it left, and the total is as exact.
 *
 * Both take the result. Without one, arm64 uses STADD, which a Neoverse may carry out in the
 * interconnect, for tens of nanoseconds.
 */
#define fncost_cpu_atomic(var)		((atomic64_t *)raw_cpu_ptr(&(var)))
#define fncost_cpu_inc_return(var)	arch_atomic64_add_return_relaxed(1, fncost_cpu_atomic(var))
#define fncost_cpu_inc(var)		((void)fncost_cpu_inc_return(var))
#endif

/* arm64's clock has a barrier of its own, and POWER times a call between two traps. */
#ifndef fncost_clock_fence
#define fncost_clock_fence()		barrier()
#endif

#ifndef fncost_callback_can_fault
#define fncost_callback_can_fault()	false
#endif

#endif
