// SPDX-License-Identifier: GPL-2.0
/* The "bulletproof" flavour of RCU, since the readers are a library's threads. */
#include <stdlib.h>
#include <urcu/urcu-bp.h>

#include "daemon/board.h"
#include "util/alloc.h"

struct snapshot {
	struct rcu_head rcu;
	struct status status;
};

static void free_snapshot(struct rcu_head *rcu)
{
	free(caa_container_of(rcu, struct snapshot, rcu));
}

void board_post(struct board *board, const struct status *status)
{
	struct snapshot *old = board->latest, *new = xreallocarray(NULL, 1, sizeof(*new));

	new->status = *status;
	rcu_set_pointer(&board->latest, new);
	if (old)
		urcu_bp_call_rcu(&old->rcu, free_snapshot);
}

void board_read(struct board *board, struct status *status)
{
	urcu_bp_read_lock();
	*status = rcu_dereference(board->latest)->status;
	urcu_bp_read_unlock();
}

void board_clear(struct board *board)
{
	urcu_bp_barrier();
	free(board->latest);
	board->latest = NULL;
}
