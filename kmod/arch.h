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

#define fncost_cpu_inc(var)		this_cpu_inc(var)
#define fncost_cpu_inc_return(var)	this_cpu_inc_return(var)

static inline bool fncost_in_debug_exception(void)
{
	return false;	/* in_nmi() covers these */
}

#elif defined(CONFIG_ARM64)

#include <asm/sysreg.h>

/* ftrace's call follows "mov x9, x30", which may follow a BTI. */
#define FNCOST_SITE_STEP	4
#define FNCOST_SITE_MAX_OFFSET	8

static inline bool fncost_is_site(unsigned long ip)
{
	__le32 insn;

	return !copy_from_kernel_nofault(&insn, (void *)(ip - sizeof(insn)), sizeof(insn)) &&
	       le32_to_cpu(insn) == 0xaa1e03e9;
}

/*
 * this_cpu_inc() is an atomic operation here too, with preemption turned off
 * around it. Without that, a task that migrates just now adds to the counter
 * of the CPU that it left, and the total is as exact.
 */
#define fncost_cpu_atomic(var)		((atomic64_t *)raw_cpu_ptr(&(var)))
#define fncost_cpu_inc(var)		arch_atomic64_add(1, fncost_cpu_atomic(var))
#define fncost_cpu_inc_return(var)	arch_atomic64_add_return_relaxed(1, fncost_cpu_atomic(var))

/* The return trampoline is a breakpoint, whose handler must not nest. */
static inline bool fncost_in_debug_exception(void)
{
	return read_sysreg(daif) & PSR_D_BIT;
}

#else
#error "fncost supports x86-64 and arm64"
#endif

#endif
