// SPDX-License-Identifier: GPL-2.0
#include <nettle/base16.h>
#include <stdlib.h>
#include <string.h>

#include "recording/frames.h"

uint32_t frames_add(struct frames *frames, int parent, const char *name, uint32_t offset)
{
	const uint32_t place[] = { (uint32_t)parent, offset };
	const size_t name_at = BASE16_ENCODE_LENGTH(sizeof(place));
	char *key = xreallocarray(NULL, name_at + strlen(name) + 1, 1);
	unsigned int depth = parent < 0 ? 0 : frames->items[parent].depth + 1;
	size_t index;

	base16_encode_update(key, sizeof(place), (const uint8_t *)place);
	index = names_add_n(&frames->keys, key, (size_t)(stpcpy(key + name_at, name) - key));
	if (index == frames->nr)
		*array_push(frames->items, frames->nr) = (struct call_frame){
			parent, depth, offset, frames->keys.list.items[index] + name_at,
		};
	free(key);
	return (uint32_t)index;
}

const char *frames_name_at(const struct frames *frames, uint32_t frame, unsigned int depth)
{
	const struct call_frame *at = &frames->items[frame];

	while (at->depth > depth)
		at = &frames->items[at->parent];
	return at->name;
}

void frames_clear(struct frames *frames)
{
	names_clear(&frames->keys);
	free(frames->items);
	*frames = (struct frames){};
}

size_t stack_totals_normalize(struct stack_total *totals, size_t nr)
{
	size_t left = 0;

	if (nr)
		qsort(totals, nr, sizeof(*totals), order_u32);
	for (size_t i = 0; i < nr; i++) {
		if (!left || totals[left - 1].frame != totals[i].frame) {
			totals[left++] = totals[i];
			continue;
		}
		totals[left - 1].samples += totals[i].samples;
		totals[left - 1].weight += totals[i].weight;
	}
	return left;
}
