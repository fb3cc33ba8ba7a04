/* SPDX-License-Identifier: GPL-2.0 */
/* --metric NAME=REGEX: a figure that the user points out in a command's output. */
#ifndef FNCOST_IMPORT_BENCH_SCORE_PATTERN_H
#define FNCOST_IMPORT_BENCH_SCORE_PATTERN_H

#include <regex.h>

#include "import/bench/scores.h"

struct score_pattern {
	char *spelling;		/* as for metric_parse() */
	char *name;
	regex_t regex;
};

struct score_patterns {
	struct score_pattern *items;
	size_t nr;
};

/* @specs has one on each line, or is NULL. Clear @patterns even if this fails. */
int score_patterns_parse(struct score_patterns *patterns, const char *specs, struct error *err);
/* The value is the first number in the first group, or in the match, of the last line to match. */
void score_patterns_read(const struct score_patterns *patterns, const char *output,
			 struct scores *scores);
void score_patterns_clear(struct score_patterns *patterns);

#endif
