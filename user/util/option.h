/* SPDX-License-Identifier: GPL-2.0 */
/* Tables of options. Parsing, help, man pages, completion and settings files all read them. */
#ifndef FNCOST_UTIL_OPTION_H
#define FNCOST_UTIL_OPTION_H

#include <stdbool.h>

#include "util/strlist.h"

/* For the arguments that a parser does not need. */
#define UNUSED __attribute__((unused))

/* A row of a table, which ends with an empty one. */
struct opt {
	const char *name;
	int letter;		/* or 0 */
	const char *value;	/* its name in the help, as in "FILE"; NULL if it takes none */
	const char *help;	/* gets wrapped, and "\n" starts a line */
	/* Puts @text in @opt->to. It is NULL if no value was given, and outlives the result. */
	int (*parse)(const struct opt *opt, const char *text, struct error *err);
	void *to;
	size_t offset;		/* in place of @to, in a table for any struct of one type */
	double min, max;
	int constant;		/* for opt_constant() */
	bool optional;		/* the value may be left out */
	bool input;		/* the value is a file that will be read */
	const struct opt *from;	/* see OPT_FROM() */
};

/*
 * A row that stands for some rows of @table: those in @names, between spaces, or
 * all for NULL. Their offsets count from its .to. Its .help replaces theirs, and
 * so does its .parse, which then gets its .to.
 */
#define OPT_FROM(table, names)	.from = (table), .name = (names)

/* What follows the help in a row. The compiler checks the type of @var. */
#define OPT_TO(type, var)	.to = (1 ? &(var) : (type *)0)
#define OPT_FLAG(var)		opt_flag, OPT_TO(bool, var)
#define OPT_TEXT(var)		opt_text, OPT_TO(const char *, var)
#define OPT_LIST(var)		opt_list, OPT_TO(struct strlist, var)
#define OPT_UINT(var)		opt_uint, OPT_TO(unsigned int, var)
#define OPT_NUMBER(var)		opt_number, OPT_TO(double, var)
#define OPT_SECONDS(var)	opt_seconds, OPT_TO(double, var)

int opt_flag(const struct opt *opt, const char *text, struct error *err);
/* Into an enum. */
int opt_constant(const struct opt *opt, const char *text, struct error *err);
int opt_text(const struct opt *opt, const char *text, struct error *err);
int opt_list(const struct opt *opt, const char *text, struct error *err);
/* Into a struct cpulist. */
int opt_cpus(const struct opt *opt, const char *text, struct error *err);
/* These two refuse a value outside min..max. */
int opt_uint(const struct opt *opt, const char *text, struct error *err);
int opt_number(const struct opt *opt, const char *text, struct error *err);
/* Seconds, or a number followed by ms, s, m or h; no less than min. */
int opt_seconds(const struct opt *opt, const char *text, struct error *err);

/* A table for free(), with no OPT_FROM() left, and each offset turned into a place in @base. */
struct opt *opt_expand(const struct opt *table, void *base);
/* In an expanded table; or NULL. */
const struct opt *opt_find(const struct opt *table, const char *name);

#endif
