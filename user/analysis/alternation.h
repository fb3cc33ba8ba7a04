/* SPDX-License-Identifier: GPL-2.0 */
/* In which order two kernels are booted, and when that has gone on long enough. */
#ifndef FNCOST_ANALYSIS_ALTERNATION_H
#define FNCOST_ANALYSIS_ALTERNATION_H

#include "analysis/compare.h"

/* With more looks, their level would let over 5% of false alarms through. */
#define ALTERNATION_MAX_BOOTS 16

/* BASE, NEW, NEW, BASE and so on, so that a drift of the machine cancels. */
static inline enum side alternation_side(size_t boot)
{
	return (boot + 1) / 2 % 2 ? NEW : BASE;
}

/* Ask after each pair, of a comparison with the option "sequential". */
static inline bool alternation_is_over(const struct comparison *c)
{
	if (c->decision.verdict == VERDICT_INCONCLUSIVE)
		return c->decision.doubt == DOUBT_NONE;
	return c->same_boot || c->sides[NEW].boots > 1;
}

#endif
