// SPDX-License-Identifier: GPL-2.0
/* A path is no longer tidied up, and the kernel walks all its parts. */
#include <unistd.h>

#include "corpus.h"

static void prepare(void)
{
}

static uint64_t step(void)
{
	uint64_t found = 0;

	for (int i = 0; i < 20; i++)
		found += !access(BAD ? "/././././././././././././dev" : "/dev", F_OK);
	return found;
}
