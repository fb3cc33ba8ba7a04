/* SPDX-License-Identifier: GPL-2.0 */
/* What a benchmark's patterns have read, and the texts and formulas that use it. */
#ifndef FNCOST_IMPORT_BENCH_VARIABLES_H
#define FNCOST_IMPORT_BENCH_VARIABLES_H

#include "util/api.h"

struct variables {
	const struct names *names;
	char **values;		/* NULL where empty */
};

void variables_init(struct variables *variables, const struct names *names);
/* Takes over @value, which may be NULL. */
void variables_set(struct variables *variables, size_t index, char *value);
void variables_set_number(struct variables *variables, size_t index, double value);
/*
 * @text with the value for each {NAME} and {NAME:lower}, for free(). The @banned characters
 * of a value become '_'.
 */
char *variables_expand(const struct variables *variables, const char *text, const char *banned);
/* Of "{a} * 2 / {b}", from left to right. NAN if a variable is no number. */
double variables_compute(const struct variables *variables, const char *formula);
void variables_clear(struct variables *variables);

/* Whether the two above can take these, given that there are only @names. */
int variables_check_text(const struct names *names, const char *text, struct error *err);
int variables_check_formula(const struct names *names, const char *formula, struct error *err);

#endif
