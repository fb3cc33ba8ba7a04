// SPDX-License-Identifier: GPL-2.0
/*
 * A kretprobe on a function makes every call of it pay. So we register one,
 * disabled, on a function that is never called, and run its entry half by hand
 * for the calls that we want. The kernel's trampoline does the rest, and knows
 * how to unwind through such a call and to outlive the probe.
 *
 * This is all that we know of kprobes' internals. Each session proves that it
 * still holds before it samples anything: see calibrate.c. ppc64le shares only
 * the walk of a task's frames: see hook_plain.c.
 */
#include <linux/slab.h>

#include "compat.h"
#include "hook.h"

#if defined(FNCOST_HOOK_BY_HAND) || defined(FNCOST_HOOK_PLAIN)

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
#define hooks_of(task)		((task)->rethooks.first)
#define LINK			node.llist
#else
#define hooks_of(task)		((task)->kretprobe_instances.first)
#define LINK			llist
#endif
#define instance_of(entry)	container_of(entry, struct kretprobe_instance, LINK)

#ifdef FNCOST_HOOK_BY_HAND

/*
 * A call takes its frame from a small pool, and from the large one only when that is empty. So
 * the frames stay in the cache, although a pool hands out its oldest. Where a kretprobe has one
 * list for all CPUs, they would fight over it, so there each has a small pool of its own.
 */
#define POOL_PER_CPU	__is_defined(FNCOST_HAVE_FRAME_FREELIST)
#define FRAMES_PER_CPU	64U
#define LARGE_POOL	0
#define SMALL_POOL(cpu)	(POOL_PER_CPU ? 1 + (cpu) : 1)
#define NR_POOLS	(SMALL_POOL(nr_cpu_ids - 1) + 1)

struct fncost_pool {
	struct kretprobe kretprobe;
} ____cacheline_aligned;

static noinline int fncost_hook_anchor(void)
{
	return -ENOEXEC;
}

static bool is_registered(const struct fncost_pool *pool)
{
	return pool->kretprobe.kp.pre_handler;
}

static int register_pool(struct fncost_hook *hook, unsigned int pool,
			 const struct fncost_hook_ops *ops, size_t frame_bytes,
			 unsigned int nr_frames)
{
	struct kretprobe *rp = &hook->pools[pool].kretprobe;
	int err;

	rp->kp.addr = (kprobe_opcode_t *)fncost_hook_anchor;
	rp->kp.flags = KPROBE_FLAG_DISABLED;
	rp->handler = ops->on_return;
	rp->data_size = frame_bytes;
	rp->maxactive = nr_frames;
	err = register_kretprobe(rp);
	if (!err)
		hook->registered[hook->nr++] = rp;
	return err;
}

int fncost_hook_register(struct fncost_hook *hook, const struct fncost_hook_ops *ops,
			 size_t frame_bytes, unsigned int nr_frames)
{
	unsigned int nr_small = FRAMES_PER_CPU * (POOL_PER_CPU ? 1 : num_possible_cpus());
	int cpu, err;

	hook->pools = kvcalloc(NR_POOLS, sizeof(*hook->pools), GFP_KERNEL);
	hook->registered = kcalloc(NR_POOLS, sizeof(*hook->registered), GFP_KERNEL);
	if (!hook->pools || !hook->registered)
		return -ENOMEM;
	err = register_pool(hook, LARGE_POOL, ops, frame_bytes, nr_frames);
	for_each_present_cpu(cpu)
		if (!err && !is_registered(&hook->pools[SMALL_POOL(cpu)]))
			err = register_pool(hook, SMALL_POOL(cpu), ops, frame_bytes,
					    min(nr_small, nr_frames));
	return err;
}

void fncost_hook_unregister(struct fncost_hook *hook)
{
	if (hook->nr)
		unregister_kretprobes(hook->registered, hook->nr);
	kfree(hook->registered);
	kvfree(hook->pools);
	*hook = (struct fncost_hook){};
}

/* Give the kretprobe the registers that hold and identify the return address. */
static unsigned long divert_return(struct kprobe *kp, struct ftrace_regs *fregs)
{
#if defined(CONFIG_X86_64)
	struct pt_regs *regs = &arch_ftrace_regs(fregs)->regs;

	kp->pre_handler(kp, regs);
	return regs->sp;
#elif defined(CONFIG_ARM64)
	struct pt_regs regs __uninitialized;

	regs.regs[29] = arch_ftrace_regs(fregs)->fp;
	regs.regs[30] = arch_ftrace_regs(fregs)->lr;
	kp->pre_handler(kp, &regs);
	arch_ftrace_regs(fregs)->lr = regs.regs[30];
	return regs.regs[29];
#endif
}

static struct fncost_frame *take_frame(struct fncost_pool *pool, struct ftrace_regs *fregs,
				       unsigned long *stack)
{
	struct llist_node *before = hooks_of(current);

	*stack = divert_return(&pool->kretprobe.kp, fregs);
	if (hooks_of(current) == before)
		return NULL;
	return (struct fncost_frame *)instance_of(hooks_of(current))->data;
}

struct fncost_frame *fncost_hook_call(struct fncost_hook *hook, struct ftrace_regs *fregs,
				      unsigned long *stack)
{
	struct fncost_pool *small = &hook->pools[SMALL_POOL(raw_smp_processor_id())];
	/* A CPU that was plugged in since may have none. */
	struct fncost_frame *frame = is_registered(small) ? take_frame(small, fregs, stack) : NULL;

	return frame ?: take_frame(&hook->pools[LARGE_POOL], fregs, stack);
}

/* An instance can outlive its kretprobe, so that is only an address until it proves to be ours. */
static bool fncost_hook_owns(struct fncost_hook *hook, struct kretprobe_instance *ri)
{
	unsigned long pool = ((unsigned long)get_kretprobe(ri) - (unsigned long)hook->pools) /
			     sizeof(*hook->pools);

	return pool < NR_POOLS && fncost_instance_is_of(ri, &hook->pools[pool].kretprobe);
}

#endif /* FNCOST_HOOK_BY_HAND */

static struct fncost_frame *first_of_ours(struct fncost_hook *hook, struct llist_node *entry)
{
	for (; entry; entry = entry->next) {
		struct kretprobe_instance *ri = instance_of(entry);

		if (fncost_hook_owns(hook, ri))
			return (struct fncost_frame *)ri->data;
	}
	return NULL;
}

struct fncost_frame *fncost_hook_innermost(struct fncost_hook *hook, struct task_struct *task)
{
	return first_of_ours(hook, hooks_of(task));
}

struct fncost_frame *fncost_hook_next(struct fncost_hook *hook, struct fncost_frame *frame)
{
	struct kretprobe_instance *ri = container_of((void *)frame, struct kretprobe_instance, data);

	return first_of_ours(hook, ri->LINK.next);
}

#else /* no hook */

int fncost_hook_register(struct fncost_hook *hook, const struct fncost_hook_ops *ops,
			 size_t frame_bytes, unsigned int nr_frames)
{
	return -EOPNOTSUPP;
}

void fncost_hook_unregister(struct fncost_hook *hook)
{
}

struct fncost_frame *fncost_hook_call(struct fncost_hook *hook, struct ftrace_regs *fregs,
				      unsigned long *stack)
{
	return NULL;
}

struct fncost_frame *fncost_hook_innermost(struct fncost_hook *hook, struct task_struct *task)
{
	return NULL;
}

struct fncost_frame *fncost_hook_next(struct fncost_hook *hook, struct fncost_frame *frame)
{
	return NULL;
}

#endif
