/* SPDX-License-Identifier: GPL-2.0 */
/* The latest status, which one thread posts and any may read. Neither waits for the other. */
#ifndef FNCOST_DAEMON_BOARD_H
#define FNCOST_DAEMON_BOARD_H

#include "analysis/watch/status.h"

/* All zeros is an empty board. */
struct board {
	struct snapshot *latest;
};

void board_post(struct board *board, const struct status *status);
/* Something has to have been posted. */
void board_read(struct board *board, struct status *status);
/* Once the readers are gone. */
void board_clear(struct board *board);

#endif
