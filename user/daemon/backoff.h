/* SPDX-License-Identifier: GPL-2.0 */
/* A wait, in windows, before something dear is tried again. All zeros is no wait. */
#ifndef FNCOST_DAEMON_BACKOFF_H
#define FNCOST_DAEMON_BACKOFF_H

#include <stdbool.h>
#include <stdint.h>

struct backoff {
	uint64_t length;
	uint64_t waited;
};

/* Twice as long as the last, unless that was over long ago. */
static inline void backoff_start(struct backoff *b, uint64_t least, uint64_t most)
{
	bool soon = b->waited < 4 * b->length;

	b->length = !soon ? least : 2 * b->length < most ? 2 * b->length : most;
	b->waited = 0;
}

static inline bool backoff_is_over(const struct backoff *b)
{
	return b->waited >= b->length;
}

#endif
