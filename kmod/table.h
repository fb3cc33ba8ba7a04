/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A perfect hash from a call site's address to its counter. Every lookup runs
 * the same instructions, so one calibrated cost is right for every function.
 */
#ifndef FNCOST_TABLE_H
#define FNCOST_TABLE_H

#include <linux/compiler.h>
#include <linux/hash.h>
#include <linux/limits.h>
#include <linux/types.h>

#include "../uapi/fncost.h"

#define FNCOST_TABLE_BUCKET_BITS 18

#define FNCOST_NEVER U64_MAX

struct fncost_counter {
	u64 calls;
	u64 next;	/* the sampler wants to see the calls from this one on */
};

struct fncost_slot {
	unsigned long ip;
	struct fncost_counter __percpu *counter;
};

struct fncost_table {
	unsigned long bucket_mask;
	u64 *bucket_seeds;
	/* In bytes. While it is 0 every lookup lands on slot 0, which stays empty. */
	unsigned long gate;
	struct fncost_slot *slots;
	u32 *sites;		/* the site of each slot */
	unsigned long slot_mask;
};

static __always_inline unsigned long fncost_table_bucket(const struct fncost_table *table,
							 unsigned long ip)
{
	return hash_32(ip, FNCOST_TABLE_BUCKET_BITS) & table->bucket_mask;
}

static __always_inline struct fncost_slot *fncost_table_slot(const struct fncost_table *table,
							     unsigned long ip, unsigned long mask)
{
	u64 seed = table->bucket_seeds[fncost_table_bucket(table, ip)];

	return (void *)table->slots + ((ip * seed) >> 32 & mask);
}

/*
 * Find the only slot that can hold @ip, and return whether it does. The gate
 * and the address can change meanwhile, and either value is right. Each is used
 * once, and READ_ONCE() would cost an instruction for keeping it out of an operand.
 */
static __always_inline bool fncost_table_find(const struct fncost_table *table, unsigned long ip,
					      const struct fncost_slot **slot)
{
	/* Races with opening and closing. */
	*slot = fncost_table_slot(table, ip, data_race(table->gate));
	/* Races with fncost_table_retire(). */
	return data_race((*slot)->ip) == ip;
}

static inline u32 fncost_table_site(const struct fncost_table *table,
				    const struct fncost_slot *slot)
{
	return table->sites[slot - table->slots];
}

static inline void fncost_table_open(struct fncost_table *table)
{
	WRITE_ONCE(table->gate, table->slot_mask);
}

static inline void fncost_table_close(struct fncost_table *table)
{
	WRITE_ONCE(table->gate, 0);
}

struct fncost_site;
struct fncost_sites;

int fncost_table_build(struct fncost_table *table, struct fncost_sites *sites);
/* Stop counting a site. Safe in any context. */
void fncost_table_retire(struct fncost_table *table, struct fncost_site *site,
			 enum fncost_site_state why);
void fncost_table_free(struct fncost_table *table);

#endif
