/* SPDX-License-Identifier: GPL-2.0 */
/* A result is the figures that one subtest printed once. They may take several lines. */
#ifndef FNCOST_IMPORT_BENCH_RESULTS_H
#define FNCOST_IMPORT_BENCH_RESULTS_H

#include "import/bench/scores.h"

struct result {
	const char *benchmark;
	char *name;		/* of the subtest; may be empty */
	char *setup;		/* tells subtests of one name apart */
	struct scores figures;	/* at least one, and the main score first */
};

struct results {
	struct result *items;
	size_t nr;
	/* Of the result that is being read. */
	struct names keys;
	struct part *parts;
};

/*
 * Add @figure to the result that is being read. Those of one name and @key give way to the
 * @last, or else are combined. Those of different keys are combined later, @how it says.
 */
void results_put(struct results *results, const struct score *figure, const char *key, bool last,
		 enum combining how);
/* The result that is being read is complete. Nothing is added if it has no figure. */
void results_complete(struct results *results, const char *benchmark, const char *name,
		      const char *setup);
/* Keep only the first @nr, and nothing of the one being read. With 0, nothing is left to free. */
void results_truncate(struct results *results, size_t nr);

#endif
