/* SPDX-License-Identifier: GPL-2.0 */
/* One client's set of probes, from its creation until its socket closes. */
#ifndef FNCOST_SESSION_H
#define FNCOST_SESSION_H

#include <linux/ftrace.h>
#include <linux/kref.h>
#include <linux/rwsem.h>

#include "direct.h"
#include "sampler.h"
#include "scope.h"
#include "sites.h"
#include "stacks.h"
#include "table.h"
#include "uprobe.h"
#include "wakeup.h"

enum fncost_stage {
	FNCOST_STAGE_NEW,	/* takes sites */
	FNCOST_STAGE_ATTACHED,
	FNCOST_STAGE_FAILED,	/* could not attach, and can only be deleted */
	FNCOST_STAGE_DEAD,
};

struct fncost_owner {
	const struct net *net;
	u32 portid;
	const struct sock *sk;	/* a port ID is reused before its release is announced */
};

struct fncost_session {
	/* What the callback reads. */
	struct fncost_table table;
	struct fncost_scope scope;
	unsigned int dilate_loops;
	struct ftrace_ops ops;
	struct fncost_sampler sampler;

	struct fncost_sites sites;
	struct fncost_direct direct;
	struct fncost_stacks stacks;
	struct fncost_uprobes uprobes;
	struct fncost_wakeups *wakeups;	/* NULL unless they are timed */
	unsigned int dilate_ns;
	bool allow_direct;
	bool sampling;
	const char *no_sampling;	/* why a session that asked to sample only counts */
	u64 count_ps;			/* the cost of counting a call */
	u64 sample_ps;			/* and what timing it adds */
	u64 direct_ps;			/* the cost of counting by a direct call */
	u64 error_ps;			/* of a price that is taken out of a timed call */
	u64 charged;			/* bytes, against the limit in budget.c */

	struct rw_semaphore lock;	/* readers dump, writers change the session */
	enum fncost_stage stage;
	bool registered;
	u32 id;
	u64 read_key;			/* lets the owner's other sockets read */
	struct fncost_owner owner;
	struct kref refs;
};

static inline bool fncost_session_only_profiles(const struct fncost_session *session)
{
	return session->stacks.interval_ns && !session->sampling && !session->sites.nr;
}

/* Returns NULL if there is no memory. The caller holds the one reference. */
struct fncost_session *fncost_session_create(void);
/* Detach and free everything, and drop the creator's reference. */
void fncost_session_destroy(struct fncost_session *session);
void fncost_session_put(struct fncost_session *session);

/* These need the lock, for writing. */
int fncost_session_attach(struct fncost_session *session, struct netlink_ext_ack *extack);
void fncost_session_enable(struct fncost_session *session, bool on);
void fncost_session_forget_module(struct fncost_session *session, const struct module *module,
				  bool init_only);

#endif
