/* SPDX-License-Identifier: GPL-2.0 */
/* The different things that were measured in one run, each with figures of its own. */
#ifndef FNCOST_IMPORT_BENCH_SUBTESTS_H
#define FNCOST_IMPORT_BENCH_SUBTESTS_H

#include "import/bench/scores.h"

struct subtests {
	const char *benchmark;	/* that is being read */
	struct subtest *items;
	size_t nr;
};

/*
 * Take over @figures, which one subtest printed once, and leave them empty. Subtests of one
 * @name differ if their @setup does, or their units.
 */
void subtests_add(struct subtests *subtests, const char *name, const char *setup,
		  struct scores *figures);
/*
 * Put them all into @scores, and clear @subtests. Of several, the figures are named
 * SUBTEST.FIGURE, and the main score is the geometric mean of theirs if those are of one kind.
 */
void subtests_finish(struct subtests *subtests, struct scores *scores);

#endif
