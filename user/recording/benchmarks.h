/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the output of well-known benchmarks. Documentation/scores.rst lists their metrics. */
#ifndef FNCOST_RECORDING_BENCHMARKS_H
#define FNCOST_RECORDING_BENCHMARKS_H

#include "recording/scores.h"

/*
 * Returns the name of the benchmark that @output is of, or NULL. @command, the
 * line that was run, helps where the output alone is not telling.
 */
const char *benchmark_read(const char *output, const char *command, struct scores *scores);

/* The readers. Each gets the lines without their ends and leading blanks. */
void read_hackbench(const struct strlist *lines, struct scores *scores);
void read_perf_bench(const struct strlist *lines, struct scores *scores);
void read_schbench(const struct strlist *lines, struct scores *scores);
void read_cyclictest(const struct strlist *lines, struct scores *scores);
void read_stress_ng(const struct strlist *lines, struct scores *scores);
void read_will_it_scale(const struct strlist *lines, struct scores *scores);
void read_sysbench(const struct strlist *lines, struct scores *scores);
void read_tbench(const struct strlist *lines, struct scores *scores);
void read_netperf(const struct strlist *lines, struct scores *scores);

/*
 * Whether @line starts like @pattern, in which a space stands for any blanks,
 * '*' for a word, and '#' for a number, which goes into the next of @numbers.
 */
bool line_matches(const char *line, const char *pattern, double *numbers);

#endif
