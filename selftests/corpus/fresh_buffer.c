// SPDX-License-Identifier: GPL-2.0
/* A buffer is mapped for each request, instead of once. */
#include <sys/mman.h>

#include "corpus.h"

#define BYTES (256 << 10)

static char *buffer;

static __apart uint64_t format_reply(void)
{
	for (int i = 0; i < BYTES; i += 16)
		buffer[i] = (char)input[i % INPUT_SIZE];
	return buffer[16];
}

static void prepare(void)
{
	buffer = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (buffer == MAP_FAILED)
		abort();
}

static uint64_t step(void)
{
	if (BAD) {
		munmap(buffer, BYTES);
		prepare();
	}
	return format_reply();
}
