/* SPDX-License-Identifier: GPL-2.0 */
/* The different things that were measured in one run, each with figures of its own. */
#ifndef FNCOST_IMPORT_BENCH_SUBTESTS_H
#define FNCOST_IMPORT_BENCH_SUBTESTS_H

#include "import/bench/results.h"

struct subtests {
	struct subtest *items;
	size_t nr;
};

/* Returns which subtest @result is of, or -1 if there are too many. It must outlive @subtests. */
int subtests_add(struct subtests *subtests, const struct result *result);
/*
 * Put them all into @scores, and clear @subtests. Of several, the figures are named
 * SUBTEST.FIGURE, and the main score is the geometric mean of theirs if those are of one kind.
 */
void subtests_finish(struct subtests *subtests, struct scores *scores);

#endif
