// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "collect/module/api.h"
#include "measure/settings.h"
#include "util/api.h"

#define MAX_RUNS 100000
#define AT(member) .offset = offsetof(struct settings, member)

static int parse_cgroup(const struct opt *opt, const char *text, struct error *err)
{
	return scope_set_cgroup(opt->to, text, err);
}

static int parse_metrics(const struct opt *opt, const char *text, struct error *err)
{
	return score_patterns_parse(opt->to, text, err);
}

static int parse_rules(const struct opt *opt UNUSED, const char *text, struct error *err)
{
	int ret = benchmarks_define(text, err);

	return ret ? error_set(err, ret, "the rules of --benchmarks and --rule: %s", err->msg) : 0;
}

/* Those with no parser are read from the recipe itself. */
const struct opt settings_options[] = {
	{ "filter", 'f', "GLOB",
	  .help = "these functions (default: all), or with FILE:GLOB those of a program or library" },
	{ "event", 'e', "EVENT,...", .help = "count these perf events in each timed call" },
	{ "param", 0, "K=V1,V2", .help = "put each value in turn where COMMAND has {K}" },
	{ "metric", 0, "NAME=REGEX",
	  "take a score from the output; those of hackbench, schbench, stress-ng and others are found without it",
	  parse_metrics, AT(metrics) },
	{ "rule", 0, "LINE", "one line of a file for --benchmarks; may be repeated", .parse = parse_rules },
	{ "duration", 0, "TIME", "watch for this long instead of running a command",
	  opt_seconds, AT(meter.duration_s) },
	{ "runs", 'r', "N", "model runs (default: up to 30)", opt_uint, AT(runs), .min = 1,
	  MAX_RUNS },
	{ "survey-runs", 0, "N", "runs with every function counted (default: up to 20)",
	  opt_uint, AT(survey_runs), .min = 1, MAX_RUNS },
	{ "warmup", 0, "N", "runs to throw away first (default: 1)",
	  opt_uint, AT(warmup), .max = MAX_RUNS },
	{ "max-time", 0, "TIME", "make fewer runs rather than take longer, as in 10m",
	  opt_seconds, AT(max_time_s) },
	{ "timeout", 0, "TIME",
	  "a run that takes this long has hung (default: 10 s and 20 times what earlier runs suggest)",
	  opt_seconds, AT(timeout_s) },
	{ "budget", 0, "PCT",
	  "overhead allowed in the model runs (default: 1, or up to 1.8 if that makes a much better model)",
	  opt_number, AT(budget_pct), .min = 0.001, 100 },
	{ "profile-event", 0, "EVENT", "total the stacks by this event (default: cycles, or else cpu-clock)",
	  opt_text, AT(meter.profile_event) },
	{ "sched", 0, NULL, "turn the kernel's scheduler statistics on meanwhile",
	  opt_flag, AT(sched) },
	{ "count-only", 0, NULL, "time no calls", opt_flag, AT(count_only) },
	{ "no-direct", 0, NULL, "count by ftrace's callback alone, which never blocks BPF or a live patch",
	  opt_flag, AT(no_direct) },
	{ "sample-every", 0, "N", "time one call in N, on average (1: every call)",
	  opt_uint, AT(meter.sample_every), .min = 1, FNCOST_MAX_SAMPLE_EVERY },
	{ "per-cpu", 0, NULL, "keep each CPU's totals apart", opt_flag, AT(meter.per_cpu) },
	{ "all-cpus", 'a', .help = "count the whole system (the default)" },
	{ "cpu", 'C', "LIST", "count only on these CPUs", opt_cpus, AT(meter.scope.cpus) },
	{ "tree", 0, NULL, "count only the command and its descendants",
	  opt_flag, AT(meter.scope.children) },
	{ "pid", 'p', "PID", "count only this process and its descendants",
	  opt_uint, AT(meter.scope.pid), .min = 1, INT_MAX },
	{ "cgroup", 'G', "PATH", "count only this cgroup and those below it",
	  parse_cgroup, AT(meter.scope) },
	{ "threads", 0, "SPEC",
	  "readers: one for each cpu, core, package or numa node, N of them, or CPUS/AFFINITY[:...]",
	  opt_text, AT(meter.threads) },
	{}
};

int recipe_keep(const struct opt *opt, const char *text, struct error *err UNUSED)
{
	struct recipe *recipe = opt->to;
	const char *old = facts_get(&recipe->options, opt->name);

	if (!strcmp(opt->name, "filter")) {
		strlist_add(&recipe->filters, text);
	} else if (!strcmp(opt->name, "event")) {
		strlist_add(&recipe->events, text);
	} else if (!strcmp(opt->name, "param")) {
		strlist_add(&recipe->params, text);
	} else if ((!strcmp(opt->name, "metric") || !strcmp(opt->name, "rule")) && old) {
		char *lines = xasprintf("%s\n%s", old, text);

		facts_set(&recipe->options, opt->name, lines);
		free(lines);
	} else {
		facts_set(&recipe->options, opt->name, text ?: "yes");
	}
	return 0;
}

int recipe_keep_benchmarks(const struct opt *opt, const char *path, struct error *err)
{
	const struct opt rule = { "rule", .to = opt->to };
	const struct recipe *recipe = opt->to;
	struct strlist lines = {};
	int ret = benchmarks_load(path, &lines, err);

	for (size_t i = 0; i < lines.nr; i++)
		recipe_keep(&rule, lines.items[i], err);
	strlist_clear(&lines);
	return ret ?: parse_rules(&rule, facts_get(&recipe->options, "rule"), err);
}

int recipe_parse(const struct recipe *recipe, const struct opt *table, void *base,
		 struct error *err)
{
	struct opt *all = opt_expand(table, base);
	int ret = 0;

	for (const struct opt *opt = all; !ret && opt->name; opt++) {
		const char *text = facts_get(&recipe->options, opt->name);

		if (text && opt->parse)
			ret = opt->parse(opt, text, err);
	}
	free(all);
	return ret;
}

const char *recipe_find_change(const struct recipe *a, const struct recipe *b,
			       const char *const *names)
{
	while (*names && same_text(facts_get(&a->options, *names), facts_get(&b->options, *names)))
		names++;
	return *names;
}

/* Options that exclude each other; "" is a command, and "event" any -e. */
static const char *const conflicts[][2] = {
	{ "all-cpus", "cpu" }, { "all-cpus", "tree" }, { "all-cpus", "pid" },
	{ "all-cpus", "cgroup" }, { "tree", "pid" }, { "tree", "cgroup" }, { "pid", "cgroup" },
	{ "count-only", "sample-every" }, { "count-only", "event" }, { "duration", "tree" },
	{ "duration", "" }, { "duration", "metric" }, { "duration", "timeout" },
};

static bool has(const struct recipe *recipe, const char *name)
{
	if (!*name)
		return recipe->command.nr;
	if (!strcmp(name, "event"))
		return recipe->events.nr;
	return facts_get(&recipe->options, name);
}

static const char *find_conflict(const struct recipe *recipe, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(conflicts); i++)
		for (int side = 0; side < 2; side++)
			if (!strcmp(conflicts[i][side], name) && has(recipe, conflicts[i][!side]))
				return conflicts[i][!side];
	return NULL;
}

static bool is_open(const struct recipe *recipe, const char *name)
{
	return !has(recipe, name) && !find_conflict(recipe, name);
}

void recipe_inherit(struct recipe *recipe, const struct recipe *base)
{
	if (is_open(recipe, ""))
		strlist_extend(&recipe->command, &base->command);
	if (is_open(recipe, "event"))
		strlist_extend(&recipe->events, &base->events);
	if (!recipe->params.nr && recipe->command.nr)
		strlist_extend(&recipe->params, &base->params);
	if (!recipe->filters.nr)
		strlist_extend(&recipe->filters, &base->filters);
	/* The readers suit a machine, and are no part of what is measured. */
	for (size_t i = 0; i < base->options.nr; i++)
		if (is_open(recipe, base->options.items[i].key) &&
		    strcmp(base->options.items[i].key, "threads"))
			facts_set(&recipe->options, base->options.items[i].key,
				  base->options.items[i].value);
}

static int check_conflicts(const struct recipe *recipe, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(conflicts); i++)
		if (has(recipe, conflicts[i][0]) && has(recipe, conflicts[i][1]))
			return error_set(err, -EINVAL, "give --%s or %s%s, not both",
					 conflicts[i][0], *conflicts[i][1] ? "--" : "a command",
					 conflicts[i][1]);
	return 0;
}

static int check_threads(const struct meter_options *meter, struct error *err)
{
	struct threads plan = {};
	int ret = meter->threads ? threads_plan(&plan, meter->threads, &meter->scope.cpus, err) : 0;

	threads_clear(&plan);
	return ret;
}

int settings_parse(struct settings *settings, const struct recipe *recipe, struct error *err)
{
	*settings = (struct settings){ .warmup = 1, .budget_pct = 1 };
	return check_conflicts(recipe, err) ?:
	       recipe_parse(recipe, settings_options, settings, err) ?:
	       check_threads(&settings->meter, err);
}

void settings_clear(struct settings *settings)
{
	scope_clear(&settings->meter.scope);
	score_patterns_clear(&settings->metrics);
}
