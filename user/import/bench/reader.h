/* SPDX-License-Identifier: GPL-2.0 */
/* Applies a benchmark's rules to each line of an output. */
#ifndef FNCOST_IMPORT_BENCH_READER_H
#define FNCOST_IMPORT_BENCH_READER_H

#include "import/bench/definition.h"
#include "import/bench/results.h"
#include "import/bench/transcript.h"

/*
 * Add to @results what @def finds in @t, and return NULL. If the benchmark is there but its
 * output cannot be trusted, add nothing, and return why.
 */
const char *reader_run(const struct definition *def, const struct transcript *t,
		       struct results *results);

#endif
