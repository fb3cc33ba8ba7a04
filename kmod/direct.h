/* SPDX-License-Identifier: GPL-2.0 */
/* Counting by a direct call to the trampoline, for one session at a time. */
#ifndef FNCOST_DIRECT_H
#define FNCOST_DIRECT_H

#include "compat.h"
#include "sites.h"

struct fncost_direct {
	struct ftrace_ops ops;
	struct ftrace_ops keeper;	/* keeps ftrace from being switched off meanwhile */
	unsigned long mask;		/* the index's gate, when it is open */
	bool has_index;			/* until ftrace has let go of both ops */
};

/* Also after a registration in which ftrace shut down, with some sites patched. */
static inline bool fncost_direct_registered(const struct fncost_direct *direct)
{
	return direct->ops.flags & FTRACE_OPS_FL_ENABLED;
}

/* Counts fncost_target_direct(). */
DECLARE_PER_CPU(struct fncost_counter, fncost_direct_target_counter);

#ifdef FNCOST_DIRECT

/*
 * Take over those of @sites that can have a direct call, which may be none, and
 * change their state. They need their counters, and no duplicate may be left.
 */
int fncost_direct_attach(struct fncost_direct *direct, struct fncost_sites *sites);
void fncost_direct_enable(struct fncost_direct *direct, bool on);
/* Waits for every call, even a preempted one. If ftrace has shut down, has_index stays set. */
void fncost_direct_detach(struct fncost_direct *direct);

#else

static inline int fncost_direct_attach(struct fncost_direct *direct, struct fncost_sites *sites)
{
	return 0;
}

static inline void fncost_direct_enable(struct fncost_direct *direct, bool on)
{
}

static inline void fncost_direct_detach(struct fncost_direct *direct)
{
}

#endif

#endif
