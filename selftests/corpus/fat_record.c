// SPDX-License-Identifier: GPL-2.0
/* A record gains a name, so that a scan reads one to a cache line instead of eight. */
#include "corpus.h"

#define RECORDS 20000

static struct {
	uint32_t balance;
	char name[BAD ? 60 : 4];
} records[RECORDS];

static __apart uint64_t total_balance(void)
{
	uint64_t sum = 0;

	for (int i = 0; i < RECORDS; i++)
		sum += records[i].balance;
	return sum;
}

static void prepare(void)
{
	records[draw() % RECORDS].balance = 1;
}

static uint64_t step(void)
{
	return total_balance();
}
