/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options of the commands that measure. They go into a recipe as text, and
 * are checked on their way out of it, whether typed or read from a file.
 */
#ifndef FNCOST_MEASURE_SETTINGS_H
#define FNCOST_MEASURE_SETTINGS_H

#include "import/bench/api.h"
#include "measure/meter.h"
#include "util/api.h"

struct settings {
	struct meter_options meter;
	bool count_only;
	bool no_direct;
	bool sched;
	unsigned int runs;		/* 0 unless given, like the next three */
	unsigned int survey_runs;
	double max_time_s;
	double timeout_s;
	unsigned int warmup;
	double budget_pct;
	struct score_patterns metrics;
};

extern const struct opt settings_options[];

/* A parser that only keeps the text, in the struct recipe at @opt->to. */
int recipe_keep(const struct opt *opt, const char *text, struct error *err);
/* The same for a file of benchmarks, whose lines are kept as --rule, and hold from now on. */
int recipe_keep_benchmarks(const struct opt *opt, const char *path, struct error *err);
/* Parse those options of @table that @recipe has kept, into the struct at @base. */
int recipe_parse(const struct recipe *recipe, const struct opt *table, void *base,
		 struct error *err);
/* Give @recipe whatever @base has, and it does not have or contradict. */
void recipe_inherit(struct recipe *recipe, const struct recipe *base);
/* The first of @names, which ends with NULL, whose value differs; or NULL. */
const char *recipe_find_change(const struct recipe *a, const struct recipe *b,
			       const char *const *names);

/* Clear the settings even if this fails. They point into @recipe. */
int settings_parse(struct settings *settings, const struct recipe *recipe, struct error *err);
void settings_clear(struct settings *settings);

#endif
