// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "unwind.h"

#ifdef CONFIG_PPC64

/* The kernel's own walk leaves out the interrupted address, so follow the back chain. */
static unsigned long *walk(struct pt_regs *regs, unsigned long *trace, unsigned int *nr)
{
	const unsigned long *frame = (const unsigned long *)regs->gpr[1];

	trace[0] = regs->nip;
	for (*nr = 1; *nr < FNCOST_TRACE_ROOM; (*nr)++) {
		unsigned long next, *ip = &trace[*nr];

		if (copy_from_kernel_nofault(&next, frame, sizeof(next)) || !is_kernel_addr(next))
			break;
		frame = (const unsigned long *)next;
		if (copy_from_kernel_nofault(ip, frame + STACK_FRAME_LR_SAVE, sizeof(*ip)) ||
		    !is_kernel_addr(*ip))
			break;
	}
	return trace;
}

#else

/* stack_trace_save_regs() is not exported, so walk from here, and drop our own frames. */
static unsigned long *walk(struct pt_regs *regs, unsigned long *trace, unsigned int *nr)
{
	unsigned int all = stack_trace_save(trace, FNCOST_TRACE_ROOM, 0);

	for (unsigned int first = 0; first < all; first++) {
		*nr = all - first;
		if (trace[first] == instruction_pointer(regs))
			return trace + first;
	}
	*nr = 1;
	trace[0] = instruction_pointer(regs);
	return trace;
}

#endif

/* It alone has the caller of a function with no frame. In any other it leads back into that. */
static unsigned long link_register(const struct pt_regs *regs)
{
#if defined(CONFIG_ARM64)
	/* Without its pointer authentication code. */
	return procedure_link_pointer(regs) | GENMASK(63, VA_BITS_MIN);
#elif defined(CONFIG_PPC64)
	return regs->link;
#else
	return 0;
#endif
}

const unsigned long *fncost_unwind(struct pt_regs *regs, unsigned long trace[FNCOST_TRACE_ROOM],
				   unsigned int *depth)
{
	const unsigned long *first = walk(regs, trace, depth);
	unsigned long link = link_register(regs);

	*depth = min_t(unsigned int, *depth, FNCOST_MAX_STACK_DEPTH);
	if (!link || *depth < 2 || first[1] == link)
		return first;

	*depth = min_t(unsigned int, *depth + 1, FNCOST_MAX_STACK_DEPTH);
	memmove(trace + 2, first + 1, (*depth - 2) * sizeof(*trace));
	trace[0] = instruction_pointer(regs);
	trace[1] = link;
	return trace;
}

bool fncost_follows_syscall(struct pt_regs *regs)
{
	size_t size = IS_ENABLED(CONFIG_X86_64) ? sizeof(u16) : sizeof(u32);
	u32 insn = 0;

	if (copy_from_user_nofault(&insn, (const void __user *)(instruction_pointer(regs) - size), size))
		return false;
	if (IS_ENABLED(CONFIG_X86_64))
		return insn == 0x050f;				/* syscall */
	if (IS_ENABLED(CONFIG_ARM64))
		return insn == 0xd4000001;			/* svc 0 */
	return insn == 0x44000002 || insn == 0x44000001;	/* sc, scv 0 */
}
