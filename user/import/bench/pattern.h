/* SPDX-License-Identifier: GPL-2.0 */
/* A line of output with its changing parts in braces, as in "Time: {seconds}". */
#ifndef FNCOST_IMPORT_BENCH_PATTERN_H
#define FNCOST_IMPORT_BENCH_PATTERN_H

#include "util/api.h"

#define PATTERN_MAX_TOKENS 96
#define PATTERN_MAX_LINE 4096

struct pattern {
	struct token *tokens;
	size_t nr;
};

struct match {
	struct field {
		size_t variable;
		const char *text;	/* NULL for a number */
		size_t length;
		double number;		/* NAN for "1,234", which could be either */
	} fields[PATTERN_MAX_TOKENS];
	size_t nr;
	bool ends_in_field;	/* so that the line may have gone on */
	bool ran_out;		/* of a failure: it began well, and then the line ended */
	bool decimal_comma;	/* one of its numbers has one */
	bool point_in_doubt;	/* one is like "1.234" */
};

/* Adds the names of its fields to @variables. Clear @pattern even if this fails. */
int pattern_parse(struct pattern *pattern, const char *text, struct names *variables,
		  struct error *err);
/* Whether the whole of @line fits. @match points into both. It takes linear time. */
bool pattern_match(const struct pattern *pattern, const char *line, struct match *match);
/* Whether @line has other text, and then what fits. @pattern must start with fixed text. */
bool pattern_ends_line(const struct pattern *pattern, const char *line);
void pattern_clear(struct pattern *pattern);

#endif
