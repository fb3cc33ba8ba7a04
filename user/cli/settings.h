/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options of the commands that measure. They go into a recipe as text, and
 * are checked on their way out of it, whether typed or read from a recording.
 */
#ifndef FNCOST_CLI_SETTINGS_H
#define FNCOST_CLI_SETTINGS_H

#include <getopt.h>

#include "cli/supervisor.h"
#include "import/bench/score_pattern.h"
#include "measure/meter.h"

enum {
	OPT_RECIPE = 256,	/* kept in the recipe under its long name */
	OPT_PARAM,
	OPT_METRIC,
	OPT_FIRST_FREE,
};

#define SETTINGS_SHORT_OPTIONS "f:e:r:aC:p:G:"
#define SETTINGS_OPTIONS					\
	{ "filter", required_argument, NULL, 'f' },		\
	{ "event", required_argument, NULL, 'e' },		\
	{ "runs", required_argument, NULL, 'r' },		\
	{ "all-cpus", no_argument, NULL, 'a' },			\
	{ "cpu", required_argument, NULL, 'C' },		\
	{ "pid", required_argument, NULL, 'p' },		\
	{ "cgroup", required_argument, NULL, 'G' },		\
	{ "tree", no_argument, NULL, OPT_RECIPE },		\
	{ "count-only", no_argument, NULL, OPT_RECIPE },	\
	{ "sample-every", required_argument, NULL, OPT_RECIPE },\
	{ "per-cpu", no_argument, NULL, OPT_RECIPE },		\
	{ "timeout", required_argument, NULL, OPT_RECIPE },	\
	{ "threads", required_argument, NULL, OPT_RECIPE },	\
	{ "duration", required_argument, NULL, OPT_RECIPE }

#define SETTINGS_HELP									\
	SUPERVISOR_HELP									\
	"  -e, --event EVENT,...  count these perf events in each timed call\n"		\
	"      --count-only       time no calls\n"					\
	"      --sample-every N   time one call in N, on average (1: every call)\n"	\
	"      --per-cpu          keep each CPU's totals apart\n"			\
	"  -a, --all-cpus         count the whole system (the default)\n"		\
	"  -C, --cpu LIST         count only on these CPUs\n"				\
	"      --tree             count only the command and its descendants\n"		\
	"  -p, --pid PID          count only this process and its descendants\n"	\
	"  -G, --cgroup PATH      count only this cgroup and those below it\n"		\
	SETTINGS_THREADS_HELP

#define SETTINGS_THREADS_HELP								\
	"      --threads SPEC     readers: one for each cpu, core, package or numa node,\n" \
	"                         N of them, or CPUS/AFFINITY[:...]\n"

struct settings {
	struct meter_options meter;
	bool count_only;
	unsigned int runs;		/* 0 unless given, like the next three */
	unsigned int survey_runs;
	double max_time_s;
	double timeout_s;
	unsigned int warmup;
	double budget_pct;
	struct score_patterns metrics;
};

/* Take what getopt_long() returned, if it is one of these. @name is the long option's, or NULL. */
bool settings_take_option(struct recipe *recipe, int opt, const char *name);
/* Give @recipe whatever @base has, and it does not have or contradict. */
void settings_inherit(struct recipe *recipe, const struct recipe *base);
int settings_parse(struct settings *settings, const struct recipe *recipe, struct error *err);
void settings_clear(struct settings *settings);

#endif
