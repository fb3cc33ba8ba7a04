/* SPDX-License-Identifier: GPL-2.0 */
/* The load that hot code puts on each set of an instruction cache. */
#ifndef FNCOST_ANALYSIS_LAYOUT_PRESSURE_H
#define FNCOST_ANALYSIS_LAYOUT_PRESSURE_H

#include "analysis/layout/icache.h"

/* One function's use of one line. */
struct fetch {
	uint64_t line;		/* the address over the line size */
	double visits;
	size_t owner;
};

struct set_load {
	size_t lines;
	double visits;
	double misses;		/* predicted, in the unit of the visits */
	const struct fetch *fetches;	/* by line, then owner */
	size_t nr_fetches;
};

struct pressure {
	struct set_load *sets;	/* icache_sets() of them, once finished */
	size_t lines;
	double visits;
	double misses;
	struct fetch *fetches;
	size_t nr_fetches;
};

/* Start from all zeros, add the code, and then finish. @size is at least 1. */
void pressure_add(struct pressure *pressure, const struct icache *icache, uint64_t address,
		  uint64_t size, double visits, size_t owner);
void pressure_finish(struct pressure *pressure, const struct icache *icache);
void pressure_clear(struct pressure *pressure);

/* Whether it has more hot lines than ways, and those in excess are not a mere trickle. */
bool set_conflicts(const struct set_load *set, const struct icache *icache);
/* The busiest use of @line by a function other than @owner, or NULL. */
const struct fetch *pressure_other(const struct pressure *pressure, const struct icache *icache,
				   uint64_t line, size_t owner);

#endif
