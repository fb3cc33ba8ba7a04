// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <math.h>

#include "analysis/watch/user_ticks.h"

#define ROUNDING_S 1e-6
#define MISSED_SDS 5

bool user_tick_is_isolated(struct user_ticks *history, double user_s, double tick_s)
{
	bool rare = __builtin_popcount(history->without) > (int)sizeof(history->without) * CHAR_BIT / 2;
	bool none = user_s < ROUNDING_S, again = history->little;

	history->without = history->without << 1 | none;
	history->little = !none && user_s < tick_s + ROUNDING_S;
	/* Twice in a row may be the start of work that lasts. */
	return rare && history->little && !again;
}

double user_ticks_most_missed_s(double user_s, double tick_s)
{
	return MISSED_SDS * sqrt(tick_s * (user_s + tick_s));
}
