// SPDX-License-Identifier: GPL-2.0
/* A list's nodes no longer lie in their order. The function that suffers is unchanged. */
#include "corpus.h"

#define NODES 32768

static struct node {
	struct node *next;
	uint64_t value;
} nodes[NODES];

static __apart uint64_t walk_list(void)
{
	const struct node *node = nodes;
	uint64_t sum = 0;

	for (int i = 0; i < NODES; i++, node = node->next)
		sum += node->value;
	return sum;
}

static void prepare(void)
{
	uint32_t stride = BAD ? 1001 + draw() % 500 * 2 : 1;

	for (uint32_t i = 0; i < NODES; i++)
		nodes[i].next = &nodes[(i + stride) % NODES];
}

static uint64_t step(void)
{
	return walk_list();
}
