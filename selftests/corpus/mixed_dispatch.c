// SPDX-License-Identifier: GPL-2.0
/* Requests are no longer batched by type, so an indirect call keeps changing its target. */
#include "corpus.h"

#define REQUESTS 8192

static __apart uint64_t on_read(uint64_t x)
{
	return x + 3;
}

static __apart uint64_t on_write(uint64_t x)
{
	return x * 5;
}

static uint64_t (*const handlers[])(uint64_t) = { on_read, on_write };
static uint8_t types[REQUESTS];

static __apart uint64_t dispatch(void)
{
	uint64_t x = 0;

	for (int i = 0; i < REQUESTS; i++)
		x = handlers[types[i]](x);
	return x;
}

static void prepare(void)
{
	for (int i = 0; i < REQUESTS; i++) {
		uint32_t noise = draw();

		types[i] = BAD ? noise % 2 : i / 512 % 2 ^ !(noise % 100);
	}
}

static uint64_t step(void)
{
	return dispatch();
}
