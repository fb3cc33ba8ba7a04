/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the output of the benchmarks in builtin.rules, and of those that the user defines. */
#ifndef FNCOST_IMPORT_BENCH_BENCHMARKS_H
#define FNCOST_IMPORT_BENCH_BENCHMARKS_H

#include "import/bench/scores.h"

/*
 * Read every benchmark in @output, and return the name of one, or NULL. @command,
 * the line that was run, helps where the output alone is not telling. If the output of
 * any cannot be trusted, there are no scores, and @scores->refusal says why.
 */
const char *benchmark_read(const char *output, const char *command, struct scores *scores);
/*
 * The same, but each repeat of the subtests is a run of its own, as with "go test -count".
 * There are as many @runs as the subtest with the fewest has. Clear each, and free them.
 * There is one even if nothing was found.
 */
const char *benchmark_read_runs(const char *output, struct scores **runs, size_t *nr);

/* From now on, try the definitions in @text first, in place of any given before. NULL for none. */
int benchmarks_define(const char *text, struct error *err);
/* Check the definitions in a file, and add their lines to @lines, without the comments. */
int benchmarks_load(const char *path, struct strlist *lines, struct error *err);

#endif
