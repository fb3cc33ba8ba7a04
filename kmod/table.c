// SPDX-License-Identifier: GPL-2.0
/*
 * Hash and displace: a first hash spreads the addresses over buckets, and each
 * bucket gets a multiplier that sends all of its addresses to free slots.
 */
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "sites.h"
#include "table.h"

/* With half the slots free, even a bucket of ten needs only 1,000 on average. */
#define BUCKET_TRIES	1000000
#define END		U32_MAX

/* Each bucket is a list of site numbers. */
struct buckets {
	u32 *first;
	u32 *next;
};

static void fill_buckets(const struct fncost_table *table, struct fncost_sites *sites,
			 struct buckets *buckets)
{
	memset32(buckets->first, END, table->bucket_mask + 1);

	/* The targets go first, so that no request can displace one as a duplicate. */
	for (u32 n = 0; n < sites->nr; n++) {
		u32 i = (n + sites->nr_requested) % sites->nr;
		struct fncost_site *site = &sites->site[i];
		u32 *first, other;

		if (!fncost_site_counted(site))
			continue;
		first = &buckets->first[fncost_table_bucket(table, site->ip)];
		for (other = *first; other != END; other = buckets->next[other])
			if (sites->site[other].ip == site->ip)
				break;
		if (other != END) {
			site->state = FNCOST_SITE_STATE_DUPLICATE;
			continue;
		}
		buckets->next[i] = *first;
		*first = i;
	}
}

static void clear_slot(struct fncost_table *table, unsigned long ip)
{
	struct fncost_slot *slot = fncost_table_slot(table, ip, table->slot_mask);

	if (slot->ip == ip)
		WRITE_ONCE(slot->ip, 0);
}

static bool place_bucket(struct fncost_table *table, const struct fncost_sites *sites,
			 const u32 *next, u32 first)
{
	u32 i;

	for (i = first; i != END; i = next[i]) {
		unsigned long ip = sites->site[i].ip;
		struct fncost_slot *slot = fncost_table_slot(table, ip, table->slot_mask);

		if (slot == table->slots || slot->ip)
			break;
		slot->ip = ip;
		slot->counter = fncost_sites_counter(sites, i);
		table->sites[slot - table->slots] = i;
	}
	if (i == END)
		return true;

	for (u32 placed = first; placed != i; placed = next[placed])
		clear_slot(table, sites->site[placed].ip);
	return false;
}

static int place_buckets(struct fncost_table *table, const struct fncost_sites *sites,
			 const struct buckets *buckets)
{
	for (unsigned long b = 0; b <= table->bucket_mask; b++) {
		unsigned int tries = 0;

		if (buckets->first[b] == END)
			continue;
		do {
			if (++tries > BUCKET_TRIES)
				return -E2BIG;
			table->bucket_seeds[b] = get_random_u64() | 1;
		} while (!place_bucket(table, sites, buckets->next, buckets->first[b]));
		cond_resched();
	}
	return 0;
}

int fncost_table_build(struct fncost_table *table, struct fncost_sites *sites)
{
	size_t nr_slots = 2 * roundup_pow_of_two(max(sites->nr, 128U));
	size_t nr_buckets = min_t(size_t, nr_slots / 2, BIT(FNCOST_TABLE_BUCKET_BITS));
	struct buckets buckets;
	int err = -ENOMEM;

	table->bucket_mask = nr_buckets - 1;
	table->slot_mask = (nr_slots - 1) * sizeof(*table->slots);
	table->bucket_seeds = kvcalloc(nr_buckets, sizeof(u64), GFP_KERNEL);
	table->slots = kvcalloc(nr_slots, sizeof(*table->slots), GFP_KERNEL);
	table->sites = kvcalloc(nr_slots, sizeof(u32), GFP_KERNEL);
	buckets.first = kvcalloc(nr_buckets, sizeof(u32), GFP_KERNEL);
	buckets.next = kvcalloc(sites->nr, sizeof(u32), GFP_KERNEL);
	if (!table->bucket_seeds || !table->slots || !table->sites ||
	    !buckets.first || !buckets.next)
		goto free_buckets;

	fill_buckets(table, sites, &buckets);
	err = place_buckets(table, sites, &buckets);

free_buckets:
	kvfree(buckets.next);
	kvfree(buckets.first);
	return err;
}

/* Safe in any context, and against lookups. */
void fncost_table_retire(struct fncost_table *table, struct fncost_site *site,
			 enum fncost_site_state why)
{
	clear_slot(table, site->ip);
	WRITE_ONCE(site->state, why);
}

void fncost_table_free(struct fncost_table *table)
{
	kvfree(table->sites);
	kvfree(table->slots);
	kvfree(table->bucket_seeds);
}
