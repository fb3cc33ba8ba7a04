/* SPDX-License-Identifier: GPL-2.0 */
/* Counting and sampling by a direct call to the trampoline, for one session at a time. */
#ifndef FNCOST_DIRECT_H
#define FNCOST_DIRECT_H

#include "compat.h"
#include "sites.h"

struct fncost_direct {
	struct ftrace_ops ops;
	unsigned long trampoline;
	unsigned long mask;		/* the index's gate, when it is open */
	bool has_index;			/* until ftrace has let go of the ops */
};

/* Also after a registration in which ftrace shut down, with some sites patched. */
static inline bool fncost_direct_registered(const struct fncost_direct *direct)
{
	return direct->ops.flags & FTRACE_OPS_FL_ENABLED;
}

struct fncost_session;

#ifdef FNCOST_DIRECT

/*
 * Take over the sites that can have a direct call, which may be none, and
 * change their state. The session needs its table, and its sampler if it samples.
 */
int fncost_direct_prepare(struct fncost_session *session);
/* Returns -EAGAIN if ftrace refuses, and the sites are then the callback's again. */
int fncost_direct_register(struct fncost_session *session);
void fncost_direct_enable(struct fncost_direct *direct, bool on);
/* Waits for every call, even a preempted one. If ftrace has shut down, the ops stays registered. */
void fncost_direct_unregister(struct fncost_direct *direct);
void fncost_direct_free(struct fncost_direct *direct);

#else

static inline int fncost_direct_prepare(struct fncost_session *session)
{
	return 0;
}

static inline int fncost_direct_register(struct fncost_session *session)
{
	return 0;
}

static inline void fncost_direct_enable(struct fncost_direct *direct, bool on)
{
}

static inline void fncost_direct_unregister(struct fncost_direct *direct)
{
}

static inline void fncost_direct_free(struct fncost_direct *direct)
{
}

#endif

#endif
