/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between kernel versions and configurations. The compile tests are in features/. */
#ifndef FNCOST_COMPAT_H
#define FNCOST_COMPAT_H

#include <linux/ftrace.h>
#include <linux/sched.h>
#include <linux/version.h>

#include "kernel_features.h"

#ifndef CONFIG_DYNAMIC_FTRACE
#error "fncost needs CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE"
#endif

/* The graph tracer is what tells us of a suspend: see fncost_returns_paused(). */
#if defined(CONFIG_KRETPROBES) && defined(CONFIG_PPC64)
#define FNCOST_HOOK_PLAIN 1
#elif defined(CONFIG_KRETPROBES) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && \
	defined(CONFIG_FUNCTION_GRAPH_TRACER)
#define FNCOST_HOOK_BY_HAND 1
#endif

#if defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && !defined(CONFIG_PPC64)
#define FNCOST_DIRECT 1
#endif

/* ftrace then walks its list for every function, shared or not: see way_of(). */
#define FNCOST_BLIND_TO_SHARING \
	(IS_ENABLED(CONFIG_ARM64) && !IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS))

/*
 * ftrace's hash of direct calls used to leak all but one of the tables that it outgrew in a
 * registration, and past 8,192 entries it outgrew one for each. 64 entries outgrow one at most.
 * No header shows the fix, which came late in 6.7. And where one ops serves all direct calls,
 * ftrace frees our entries with no grace period, while a function that BPF shares with any tracer
 * searches them. x86 can do without that hash: it calls an ops' own trampoline from any site
 * that has no other tracer.
 */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0) && !defined(CONFIG_HAVE_SINGLE_FTRACE_DIRECT_OPS)
#define FNCOST_MAX_DIRECT U32_MAX
#elif defined(CONFIG_X86_64)
#define FNCOST_MAX_DIRECT U32_MAX
#define FNCOST_OWN_TRAMPOLINE 1
#elif defined(CONFIG_HAVE_SINGLE_FTRACE_DIRECT_OPS)
#define FNCOST_MAX_DIRECT 1	/* the calibration's, and so none */
#else
#define FNCOST_MAX_DIRECT 64
#endif

/* From 6.7 to 6.11 each CPU's part of a kretprobe's instances is one kmalloc(), and has to be small. */
#define FNCOST_MAX_FRAMES							\
	(LINUX_VERSION_CODE >= KERNEL_VERSION(6, 7, 0) &&			\
	 LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0) ? min(512 * num_possible_cpus(), 4096U) : 16384U)

/* 6.13 made struct ftrace_regs opaque, and added this accessor. */
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(fregs) (fregs)
#endif

/* Added in 6.10, and backported to some stable kernels. */
#ifndef __uninitialized
#define __uninitialized
#endif

#ifdef FNCOST_HAVE_WIDE_CLONE_FLAGS
#define FNCOST_CLONE_FLAGS u64
#else
#define FNCOST_CLONE_FLAGS unsigned long
#endif

/* Suspend and resume set this around code that does not return as it was called. */
static inline bool fncost_returns_paused(void)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	return atomic_read(&current->tracing_graph_pause);
#else
	return false;
#endif
}

/* The time that @task has spent on run queues up to @now, by the scheduler's clock. */
static inline u64 fncost_run_delay(const struct task_struct *task, u64 now)
{
#ifdef CONFIG_SCHED_INFO
	u64 queued = task->sched_info.last_queued;

	return task->sched_info.run_delay + (queued && now > queued ? now - queued : 0);
#else
	return 0;
#endif
}

#endif
