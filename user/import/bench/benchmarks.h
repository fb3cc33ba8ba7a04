/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the output of well-known benchmarks. Documentation/comparing.rst lists their metrics. */
#ifndef FNCOST_IMPORT_BENCH_BENCHMARKS_H
#define FNCOST_IMPORT_BENCH_BENCHMARKS_H

#include "import/bench/subtests.h"
#include "import/bench/transcript.h"

/*
 * Read every benchmark in @output, and return the name of one, or NULL. @command,
 * the line that was run, helps where the output alone is not telling.
 */
const char *benchmark_read(const char *output, const char *command, struct scores *scores);

void read_hackbench(const struct transcript *t, struct subtests *subtests);
void read_perf_bench(const struct transcript *t, struct subtests *subtests);
void read_simple_perf_bench(const struct transcript *t, struct subtests *subtests);
void read_schbench(const struct transcript *t, struct subtests *subtests);
void read_cyclictest(const struct transcript *t, struct subtests *subtests);
void read_stress_ng(const struct transcript *t, struct subtests *subtests);
void read_will_it_scale(const struct transcript *t, struct subtests *subtests);
void read_sysbench(const struct transcript *t, struct subtests *subtests);
void read_tbench(const struct transcript *t, struct subtests *subtests);
void read_netperf(const struct transcript *t, struct subtests *subtests);

#endif
