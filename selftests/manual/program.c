// SPDX-License-Identifier: GPL-2.0
/* Stands in for the manual's programs and kernel images. GROWN moves its hot code. */
#include <stdlib.h>

#ifndef GROWN
#define GROWN "0"
#endif

static volatile long sink;

__attribute__((noinline)) void set_up(void)
{
	asm volatile(".fill " GROWN ", 1, 0x90");
}

__attribute__((noinline)) void parse_request(void)
{
	for (int i = 0; i < 100000; i++)
		sink += i;
}

__attribute__((noinline)) void kfree(void *volatile block)
{
	free(block);
}

int main(int argc, char **argv)
{
	int requests = 1 + argv[argc - 1][0] % 8;

	set_up();
	while (requests--) {
		parse_request();
		kfree(malloc(16));
	}
	return 0;
}
