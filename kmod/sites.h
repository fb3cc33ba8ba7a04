/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a session, numbered in the order in which they were added. */
#ifndef FNCOST_SITES_H
#define FNCOST_SITES_H

#include <linux/ftrace.h>

#include "../uapi/fncost.h"
#include "table.h"

/* One per-CPU allocation can hold no more than 32 KiB. */
#define FNCOST_CHUNK_SITES 1024

enum fncost_role {
	FNCOST_ROLE_PLAIN,
	FNCOST_ROLE_IRQ_ENTER,
	FNCOST_ROLE_IRQ_EXIT,
	FNCOST_ROLE_UPROBE,	/* has a number, counters and a state, but no address */
};

struct fncost_site {
	unsigned long ip;	/* as requested at first; once located, ftrace's */
	u8 state;		/* enum fncost_site_state */
	u8 role;		/* enum fncost_role */
	bool returns_size;
	bool callee_only;	/* it is timed only for a sample that calls it */
};

struct fncost_sites {
	struct fncost_site *site;
	u32 nr;
	u32 nr_requested;	/* the calibration targets follow these */
	u32 capacity;
	struct fncost_counter __percpu **chunks;
};

/* By the ftrace callback. */
static inline bool fncost_site_counted(const struct fncost_site *site)
{
	return site->role != FNCOST_ROLE_UPROBE &&
	       (site->state == FNCOST_SITE_STATE_ATTACHED ||
		site->state == FNCOST_SITE_STATE_UNSAMPLED);
}

static inline bool fncost_site_timed(const struct fncost_site *site)
{
	return site->state == FNCOST_SITE_STATE_ATTACHED || site->state == FNCOST_SITE_STATE_DIRECT;
}

static inline struct fncost_counter __percpu *
fncost_sites_counter(const struct fncost_sites *sites, u32 site)
{
	return sites->chunks[site / FNCOST_CHUNK_SITES] + site % FNCOST_CHUNK_SITES;
}

int fncost_sites_add(struct fncost_sites *sites, const void *addresses, u32 nr);
int fncost_sites_add_uprobes(struct fncost_sites *sites, u32 nr);
/* @numbers ascend. A site that is not among them is never drawn as a sample again. */
int fncost_sites_sample_only(struct fncost_sites *sites, const u32 *numbers, u32 nr);
void fncost_site_locate(struct fncost_site *site);
int fncost_sites_locate(struct fncost_sites *sites, struct ftrace_ops *ops);
int fncost_sites_filter(struct fncost_sites *sites, struct ftrace_ops *ops);
int fncost_sites_drop_targets(const struct fncost_sites *sites, struct ftrace_ops *ops);
int fncost_sites_alloc_counters(struct fncost_sites *sites);
void fncost_sites_zero_counters(struct fncost_sites *sites);
u64 fncost_sites_calls(const struct fncost_sites *sites, u32 site, const struct cpumask *cpus);
void fncost_sites_free(struct fncost_sites *sites);

#endif
