/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where most windows show no user time, what little there is has been learnt as
 * the kernel's. A tick that happens to fall in it is then no work of its own.
 */
#ifndef FNCOST_ANALYSIS_WATCH_USER_TICKS_H
#define FNCOST_ANALYSIS_WATCH_USER_TICKS_H

#include <stdbool.h>
#include <stdint.h>

/* Starts as zeros. */
struct user_ticks {
	uint32_t without;	/* a bit for each recent window, set if it had no user time */
	bool little;		/* the latest had some, but no more than a tick */
};

/* Call this for each window in turn. */
bool user_tick_is_isolated(struct user_ticks *history, double user_s, double tick_s);
/* The most user time that can have passed for the kernel's, where the ticks showed @user_s. */
double user_ticks_most_missed_s(double user_s, double tick_s);

#endif
