// SPDX-License-Identifier: GPL-2.0
/* A hash function loses bits, so lookups walk long chains. */
#include "corpus.h"

#define BUCKETS 256
#define KEYS 512

static struct entry {
	struct entry *next;
	uint32_t key;
} entries[KEYS], *buckets[BUCKETS];

static inline uint32_t hash(uint32_t key)
{
	return key & (BAD ? 0x0f : 0xff);
}

static __apart uint64_t look_up(void)
{
	uint64_t found = 0;

	for (int i = 0; i < INPUT_SIZE; i++)
		for (const struct entry *e = buckets[hash(input[i])]; e; e = e->next)
			found += e->key == input[i];
	return found;
}

static void prepare(void)
{
	for (struct entry *e = entries; e < entries + KEYS; e++) {
		e->key = draw();
		e->next = buckets[hash(e->key)];
		buckets[hash(e->key)] = e;
	}
}

static uint64_t step(void)
{
	return look_up();
}
