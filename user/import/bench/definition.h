/* SPDX-License-Identifier: GPL-2.0 */
/* How to read one benchmark's output. Documentation/benchmarks.rst describes the format. */
#ifndef FNCOST_IMPORT_BENCH_DEFINITION_H
#define FNCOST_IMPORT_BENCH_DEFINITION_H

#include "import/bench/pattern.h"
#include "import/bench/scores.h"

#define DEFINITIONS_MAX_KIB 64

enum keyword {
	KEY_BENCHMARK, KEY_SIGN, KEY_READ,
	/* Those that start a rule, */
	KEY_COMMAND, KEY_LINE, KEY_REFUSE, KEY_STRAY, KEY_OR,
	/* and its actions. */
	KEY_METRIC, KEY_SUBTEST, KEY_SETUP, KEY_RESULT, KEY_BEGIN, KEY_END,
	KEY_SET, KEY_LET, KEY_IF, KEY_EXPECT, KEY_FOR,
	NR_KEYWORDS
};

/* The variables that every definition starts with. */
enum { VARIABLE_LINE, VARIABLE_LINE_NUMBER, VARIABLE_PREVIOUS, VARIABLE_REST };

/* KEYWORD LEFT RELATION RIGHT, of which the later parts may be missing. */
struct action {
	enum keyword keyword;
	size_t line;		/* in its file */
	char *left;
	char relation;		/* '=', '>' or 0 */
	char *right;
	struct pattern pattern;	/* @right, for a condition and a loop */
	size_t index;		/* of the variable that it sets, or among the setups */
	/* A metric's options. */
	enum combining combining;
	bool last;
	bool nonzero;
	char *per;
	char *weight;
};

struct rule {
	enum keyword keyword;
	struct pattern *patterns;
	size_t nr_patterns;
	struct action *actions;
	size_t nr_actions;
	bool has_result, has_begin;
};

struct definition {
	char *name;
	size_t line;
	struct strlist signs;
	enum { FORM_LINES, FORM_JSON, FORM_TABLES } form;
	struct rule *rules;
	size_t nr_rules;
	size_t nr_setups;
	struct names variables;
};

struct definitions {
	struct definition *items;
	size_t nr;
};

/* An error starts with "line N: ". Clear @definitions even if this fails. */
int definitions_parse(struct definitions *definitions, const char *text, struct error *err);
void definitions_clear(struct definitions *definitions);
bool definition_has_sign(const struct definition *def, const char *text);

#endif
