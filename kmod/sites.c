// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "arch.h"
#include "sites.h"
#include "target.h"

/* Small enough that a bad address costs little to find. */
#define VET_BATCH 512U
#define FILTER_TRIES 4

static int make_room(struct fncost_sites *sites, u32 more)
{
	struct fncost_site *site;
	u32 capacity;

	if (sites->nr + more <= sites->capacity)
		return 0;
	capacity = roundup_pow_of_two(sites->nr + more);
	site = kvcalloc(capacity, sizeof(*site), GFP_KERNEL);
	if (!site)
		return -ENOMEM;
	if (sites->nr)
		memcpy(site, sites->site, sites->nr * sizeof(*site));
	kvfree(sites->site);
	sites->site = site;
	sites->capacity = capacity;
	return 0;
}

/* @addresses are 64 bits each, and need not be aligned. */
int fncost_sites_add(struct fncost_sites *sites, const void *addresses, u32 nr)
{
	int err = make_room(sites, nr);

	if (err)
		return err;
	for (u32 i = 0; i < nr; i++)
		memcpy(&sites->site[sites->nr++].ip, addresses + i * sizeof(u64), sizeof(u64));
	sites->nr_requested = sites->nr;
	return 0;
}

int fncost_sites_add_uprobes(struct fncost_sites *sites, u32 nr)
{
	int err = make_room(sites, nr);

	if (err)
		return err;
	while (nr--)
		sites->site[sites->nr++].role = FNCOST_ROLE_UPROBE;
	sites->nr_requested = sites->nr;
	return 0;
}

int fncost_sites_sample_only(struct fncost_sites *sites, const u32 *numbers, u32 nr)
{
	u32 next = 0;

	for (u32 i = 0; i < nr; i++)
		if (numbers[i] >= sites->nr_requested || (i && numbers[i] <= numbers[i - 1]))
			return -EINVAL;
	for (u32 site = 0; site < sites->nr_requested; site++) {
		if (next < nr && numbers[next] == site)
			next++;
		else
			WRITE_ONCE(sites->site[site].callee_only, true);
	}
	return 0;
}

static int add_targets(struct fncost_sites *sites)
{
	int err = make_room(sites, FNCOST_NR_TARGETS);

	if (err)
		return err;
	for (int i = 0; i < FNCOST_NR_TARGETS; i++)
		sites->site[sites->nr++].ip = (unsigned long)fncost_targets[i];
	return 0;
}

/* Collect the addresses of the sites from @first up to @end that are still in. */
static u32 gather(const struct fncost_sites *sites, u32 first, u32 end, unsigned long *ips)
{
	u32 nr = 0;

	for (u32 i = first; i < end; i++)
		if (fncost_site_counted(&sites->site[i]))
			ips[nr++] = sites->site[i].ip;
	return nr;
}

/*
 * Mark the addresses that ftrace refuses. It takes all of a batch or none, and
 * offers no other way to ask, so narrow a refused batch down by halving it.
 */
static int vet(struct fncost_sites *sites, struct ftrace_ops *ops, unsigned long *ips)
{
	u32 first = 0, batch = VET_BATCH;

	while (first < sites->nr) {
		u32 end = min(first + batch, sites->nr);
		u32 nr = gather(sites, first, end, ips);
		int err = nr ? ftrace_set_filter_ips(ops, ips, nr, 0, 1) : 0;

		if (!err) {
			first = end;
			batch = min(2 * batch, VET_BATCH);
		} else if (err != -EINVAL) {
			return err;
		} else if (batch > 1) {
			batch /= 2;
		} else {
			sites->site[first++].state = FNCOST_SITE_STATE_UNTRACEABLE;
		}
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return 0;
}

/* Move from a function's start, which ftrace has vouched for, to its call. */
void fncost_site_locate(struct fncost_site *site)
{
	for (int offset = 0; offset <= FNCOST_SITE_MAX_OFFSET; offset += FNCOST_SITE_STEP) {
		if (fncost_is_site(site->ip + offset)) {
			site->ip += offset;
			return;
		}
	}
	site->state = FNCOST_SITE_STATE_UNTRACEABLE;
}

/* Add the targets, and find ftrace's call in each site. This changes the filter of @ops. */
int fncost_sites_locate(struct fncost_sites *sites, struct ftrace_ops *ops)
{
	unsigned long *ips;
	int err;

	err = add_targets(sites);
	if (err)
		return err;
	ips = kvcalloc(VET_BATCH, sizeof(*ips), GFP_KERNEL);
	if (!ips)
		return -ENOMEM;

	err = vet(sites, ops, ips);
	if (err)
		goto free_ips;
	for (u32 i = 0; i < sites->nr; i++)
		if (fncost_site_counted(&sites->site[i]))
			fncost_site_locate(&sites->site[i]);
	if (gather(sites, sites->nr_requested, sites->nr, ips) != FNCOST_NR_TARGETS)
		err = -EOPNOTSUPP;

free_ips:
	kvfree(ips);
	return err;
}

/* A module that was already on its way out sends us no notice, and can go after it was vetted. */
static int set_filter(struct fncost_sites *sites, struct ftrace_ops *ops, unsigned long *ips)
{
	for (int tries = 1;; tries++) {
		int err = ftrace_set_filter_ips(ops, ips, gather(sites, 0, sites->nr, ips), 0, 1);

		if (err != -EINVAL || tries == FILTER_TRIES)
			return err;
		err = vet(sites, ops, ips);
		if (err)
			return err;
	}
}

/*
 * Point @ops, which counts nothing yet, at the sites that the callback counts. The
 * targets keep the filter from being empty, which would mean every function.
 */
int fncost_sites_filter(struct fncost_sites *sites, struct ftrace_ops *ops)
{
	unsigned long *ips = kvcalloc(sites->nr, sizeof(*ips), GFP_KERNEL);
	int err;

	if (!ips)
		return -ENOMEM;
	err = set_filter(sites, ops, ips);
	kvfree(ips);
	return err;
}

/* A target that two sessions share goes through ftrace's list walk, and is priced wrongly. */
int fncost_sites_drop_targets(const struct fncost_sites *sites, struct ftrace_ops *ops)
{
	unsigned long ips[FNCOST_TARGET_KEEPER];

	for (int i = 0; i < FNCOST_TARGET_KEEPER; i++)
		ips[i] = sites->site[sites->nr_requested + i].ip;
	return ftrace_set_filter_ips(ops, ips, ARRAY_SIZE(ips), 1, 0);
}

static u32 nr_chunks(const struct fncost_sites *sites)
{
	return DIV_ROUND_UP(sites->nr, FNCOST_CHUNK_SITES);
}

static size_t chunk_bytes(const struct fncost_sites *sites, u32 chunk)
{
	return min_t(u32, sites->nr - chunk * FNCOST_CHUNK_SITES, FNCOST_CHUNK_SITES) *
	       sizeof(struct fncost_counter);
}

int fncost_sites_alloc_counters(struct fncost_sites *sites)
{
	sites->chunks = kcalloc(nr_chunks(sites), sizeof(*sites->chunks), GFP_KERNEL);
	if (!sites->chunks)
		return -ENOMEM;
	for (u32 i = 0; i < nr_chunks(sites); i++) {
		sites->chunks[i] = __alloc_percpu(chunk_bytes(sites, i), SMP_CACHE_BYTES);
		if (!sites->chunks[i])
			return -ENOMEM;
	}
	return 0;
}

void fncost_sites_zero_counters(struct fncost_sites *sites)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		for (u32 i = 0; i < nr_chunks(sites); i++)
			memset(per_cpu_ptr(sites->chunks[i], cpu), 0, chunk_bytes(sites, i));
		cond_resched();
	}
}

u64 fncost_sites_calls(const struct fncost_sites *sites, u32 site, const struct cpumask *cpus)
{
	struct fncost_counter __percpu *counter = fncost_sites_counter(sites, site);
	u64 calls = 0;
	int cpu;

	for_each_cpu(cpu, cpus)
		calls += READ_ONCE(per_cpu_ptr(counter, cpu)->calls);
	return calls;
}

void fncost_sites_free(struct fncost_sites *sites)
{
	for (u32 i = 0; sites->chunks && i < nr_chunks(sites); i++)
		free_percpu(sites->chunks[i]);
	kfree(sites->chunks);
	kvfree(sites->site);
}
