// SPDX-License-Identifier: GPL-2.0
/*
 * A direct call skips ftrace's own trampoline, and so most of the cost of a count.
 * Any site that cannot have one is left to the callback.
 */
#include <linux/kallsyms.h>
#include <linux/log2.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "arch.h"
#include "count.h"
#include "direct.h"
#include "index.h"
#include "session.h"
#include "target.h"
#include "trampoline.h"

#ifdef FNCOST_DIRECT

/* Of code. With less, a few sites would often share an entry with the target or the gate. */
#define MIN_SPAN SZ_1M

/* Takes the calls while the gate is closed, and those from no site. */
static DEFINE_PER_CPU(struct fncost_counter, discarded);

/* Bit 0 is set while a session has the trampoline and its index. */
static unsigned long in_use;

/* The first and the last address that are known to be in vmlinux. */
struct span {
	unsigned long first;
	unsigned long last;
};

/* ftrace does not drop a direct call when its module goes, and shuts down if that comes back. */
static bool is_in_vmlinux(struct span *known, unsigned long ip)
{
	char symbol[KSYM_SYMBOL_LEN];

	if (ip >= known->first && ip <= known->last)
		return true;
	sprint_symbol_no_offset(symbol, ip);
	if (str_has_prefix(symbol, "0x") || strchr(symbol, '['))
		return false;
	known->first = min(known->first, ip);
	known->last = max(known->last, ip);
	return true;
}

/* A function can have only one direct call, and one that has any tracer would gain little. */
static bool is_free(const struct fncost_site *site)
{
	return site->role == FNCOST_ROLE_PLAIN && site->state == FNCOST_SITE_STATE_ATTACHED &&
	       fncost_site_is_nop(site->ip);
}

/* Returns how much code lies between the first site that it marks and the last, or -1. */
static long mark_sites(struct fncost_sites *sites)
{
	u32 room = FNCOST_MAX_DIRECT - 1, nr = sites->nr_requested;
	struct span known = { .first = ULONG_MAX };

	/* The first, and then from the end: in a sorted list, few need their symbol looked up. */
	for (u32 i = 0; i < nr && room; i++) {
		struct fncost_site *site = &sites->site[(nr - i) % nr];

		cond_resched();
		if (!is_free(site) || !is_in_vmlinux(&known, site->ip))
			continue;
		site->state = FNCOST_SITE_STATE_DIRECT;
		room--;
	}
	return known.last ? known.last - known.first : -1;
}

/* Where functions are not aligned, two can share a granule. */
static bool claim_entry(const struct fncost_direct *direct, const struct fncost_sites *sites,
			u32 site)
{
	unsigned long entry = fncost_granule_of(sites->site[site].ip) & direct->mask;

	if (fncost_index.counters[entry])
		return false;
	fncost_index.counters[entry] = fncost_sites_counter(sites, site);
	return true;
}

/* Returns how many of @ips it has filled in. */
static u32 fill_index(const struct fncost_direct *direct, struct fncost_sites *sites,
		      unsigned long *ips)
{
	u32 target = sites->nr_requested + FNCOST_TARGET_DIRECT, nr = 0;

	fncost_index.counters[0] = &discarded;
	if (!is_free(&sites->site[target]) || !claim_entry(direct, sites, target))
		return 0;
	sites->site[target].state = FNCOST_SITE_STATE_DIRECT;
	ips[nr++] = sites->site[target].ip;

	for (u32 i = 0; i < sites->nr_requested; i++) {
		struct fncost_site *site = &sites->site[i];

		if (site->state != FNCOST_SITE_STATE_DIRECT)
			continue;
		if (claim_entry(direct, sites, i))
			ips[nr++] = site->ip;
		else
			site->state = FNCOST_SITE_STATE_ATTACHED;
	}

	/* For a call that a kprobe diverted before count_shared() was in place. */
	for (unsigned long entry = 0; entry <= direct->mask; entry++)
		if (!fncost_index.counters[entry])
			fncost_index.counters[entry] = &discarded;
	return nr;
}

/*
 * Once another tracer shares a site, ftrace calls this for it. Its own function would go on to
 * the trampoline, with the wrong return address if that tracer overrides the call's result.
 */
static void count_shared(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *fregs)
{
	struct fncost_session *session = container_of(ops, struct fncost_session, direct.ops);

	fncost_count_callback(session)(ip, parent_ip, &session->ops, fregs);
}

#ifdef FNCOST_OWN_TRAMPOLINE

static int register_trampoline(struct ftrace_ops *ops, unsigned long trampoline)
{
	ops->func = count_shared;
	ops->trampoline = trampoline;
	return register_ftrace_function(ops);
}

static void unregister_trampoline(struct ftrace_ops *ops, unsigned long trampoline)
{
	unregister_ftrace_function(ops);
}

#else

static int register_trampoline(struct ftrace_ops *ops, unsigned long trampoline)
{
	int err = register_ftrace_direct(ops, trampoline);

	if (!err)
		WRITE_ONCE(ops->func, count_shared);
	return err;
}

static void unregister_trampoline(struct ftrace_ops *ops, unsigned long trampoline)
{
	/* ftrace has cleared this, though it goes on calling it. */
	if (unregister_ftrace_direct(ops, trampoline, false))
		WRITE_ONCE(ops->func, count_shared);
}

#endif

static int build_index(struct fncost_direct *direct, struct fncost_sites *sites)
{
	long span = mark_sites(sites);
	unsigned long *ips;
	int err = -ENOMEM;
	u32 nr;

	if (span < 0)
		return -ENOENT;
	direct->mask = roundup_pow_of_two(max_t(long, span, MIN_SPAN)) / FNCOST_GRANULE - 1;
	fncost_index.counters = kvcalloc(direct->mask + 1, sizeof(void *), GFP_KERNEL);
	ips = kvcalloc(sites->nr_requested + 1, sizeof(*ips), GFP_KERNEL);
	if (!fncost_index.counters || !ips)
		goto free_ips;

	nr = fill_index(direct, sites, ips);
	err = nr ? ftrace_set_filter_ips(&direct->ops, ips, nr, 0, 1) : -ENOENT;

free_ips:
	kvfree(ips);
	return err;
}

static void leave_to_callback(struct fncost_session *session)
{
	struct fncost_sites *sites = &session->sites;

	for (u32 i = 0; i < sites->nr; i++)
		if (sites->site[i].state == FNCOST_SITE_STATE_DIRECT)
			sites->site[i].state = FNCOST_SITE_STATE_ATTACHED;
	fncost_direct_free(&session->direct);
}

int fncost_direct_prepare(struct fncost_session *session)
{
	int err;

	if (test_and_set_bit_lock(0, &in_use))
		return 0;
	session->direct.has_index = true;
	fncost_index.discarded = &discarded;
	fncost_index.sampler = session->sampler.cpu;
	fncost_index.session = session;
	err = build_index(&session->direct, &session->sites);
	if (err)
		leave_to_callback(session);
	return err == -ENOMEM ? err : 0;
}

int fncost_direct_register(struct fncost_session *session)
{
	struct fncost_direct *direct = &session->direct;
	int err;

	if (!direct->has_index)
		return 0;
	direct->trampoline = (unsigned long)(session->sampling ? fncost_trampoline_sampled :
								 fncost_trampoline);
	err = register_trampoline(&direct->ops, direct->trampoline);
	if (fncost_direct_registered(direct))
		return err;

	/* The ops may have been on ftrace's list, and it takes a refused one off without waiting. */
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
	if (err == -ENOMEM)
		return err;

	/* As when BPF has taken a site since we looked. The callback can share it. */
	leave_to_callback(session);
	return -EAGAIN;
}

void fncost_direct_enable(struct fncost_direct *direct, bool on)
{
	if (fncost_direct_registered(direct))
		WRITE_ONCE(fncost_index.gate, on ? direct->mask : 0);
}

void fncost_direct_unregister(struct fncost_direct *direct)
{
	fncost_direct_enable(direct, false);
	if (fncost_direct_registered(direct))
		unregister_trampoline(&direct->ops, direct->trampoline);
}

void fncost_direct_free(struct fncost_direct *direct)
{
	if (!direct->has_index || fncost_direct_registered(direct))
		return;
	ftrace_free_filter(&direct->ops);
	kvfree(fncost_index.counters);
	fncost_index.counters = NULL;
	direct->has_index = false;
	clear_bit_unlock(0, &in_use);
}

#endif /* FNCOST_DIRECT */
