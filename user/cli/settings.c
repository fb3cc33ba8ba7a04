// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/settings.h"
#include "collect/module/threads.h"
#include "util/alloc.h"

#define MAX_RUNS 100000

/* An option that can be repeated has a value on each line. */
static void append_option(struct recipe *recipe, const char *name, const char *value)
{
	const char *old = facts_get(&recipe->options, name);
	char *all = xasprintf("%s%s%s", old ?: "", old ? "\n" : "", value);

	facts_set(&recipe->options, name, all);
	free(all);
}

bool settings_take_option(struct recipe *recipe, int opt, const char *name)
{
	switch (opt) {
	case 'f':
		strlist_add(&recipe->filters, optarg);
		return true;
	case 'e':
		strlist_add(&recipe->events, optarg);
		return true;
	case OPT_PARAM:
		strlist_add(&recipe->params, optarg);
		return true;
	case OPT_METRIC:
		append_option(recipe, "metric", optarg);
		return true;
	case 'r':
		name = "runs";
		break;
	case 'a':
		name = "all-cpus";
		break;
	case 'C':
		name = "cpu";
		break;
	case 'p':
		name = "pid";
		break;
	case 'G':
		name = "cgroup";
		break;
	case OPT_RECIPE:
		break;
	default:
		return false;
	}
	facts_set(&recipe->options, name, optarg ?: "yes");
	return true;
}

/* Options that exclude each other; "" is a command, and "event" any -e. */
static const char *const rivals[][2] = {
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

static const char *find_rival(const struct recipe *recipe, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(rivals); i++)
		for (int side = 0; side < 2; side++)
			if (!strcmp(rivals[i][side], name) && has(recipe, rivals[i][!side]))
				return rivals[i][!side];
	return NULL;
}

static bool is_open(const struct recipe *recipe, const char *name)
{
	return !has(recipe, name) && !find_rival(recipe, name);
}

void settings_inherit(struct recipe *recipe, const struct recipe *base)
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

static int check_rivals(const struct recipe *recipe, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(rivals); i++)
		if (has(recipe, rivals[i][0]) && has(recipe, rivals[i][1]))
			return error_set(err, -EINVAL, "give --%s or %s%s, not both", rivals[i][0],
					 *rivals[i][1] ? "--" : "a command", rivals[i][1]);
	return 0;
}

/* These take the option as it is typed, and leave @value alone if it is not there. */
static int get_uint(const struct recipe *recipe, const char *option, unsigned int min,
		    unsigned int max, unsigned int *value, struct error *err)
{
	const char *text = facts_get(&recipe->options, option + 2);

	return text ? cli_parse_uint(option, text, min, max, value, err) : 0;
}

static int get_seconds(const struct recipe *recipe, const char *option, double *value,
		       struct error *err)
{
	const char *text = facts_get(&recipe->options, option + 2);

	return text ? cli_parse_seconds(option, text, value, err) : 0;
}

static int parse_scope(struct scope *scope, const struct recipe *recipe, struct error *err)
{
	const char *cpus = facts_get(&recipe->options, "cpu");
	const char *cgroup = facts_get(&recipe->options, "cgroup");
	unsigned int pid = 0;
	int ret;

	ret = get_uint(recipe, "--pid", 1, INT_MAX, &pid, err);
	scope->pid = (pid_t)pid;
	scope->children = has(recipe, "tree");
	if (!ret && cpus)
		ret = cpulist_parse(&scope->cpus, cpus, err);
	if (!ret && cgroup)
		ret = scope_set_cgroup(scope, cgroup, err);
	return ret;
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
	const char *budget = facts_get(&recipe->options, "budget");
	struct meter_options *meter = &settings->meter;

	*settings = (struct settings){ .warmup = 1, .budget_pct = 1 };
	settings->count_only = has(recipe, "count-only");
	meter->per_cpu = has(recipe, "per-cpu");
	meter->threads = facts_get(&recipe->options, "threads");

	return check_rivals(recipe, err) ?:
	       get_uint(recipe, "--runs", 1, MAX_RUNS, &settings->runs, err) ?:
	       get_uint(recipe, "--survey-runs", 1, MAX_RUNS, &settings->survey_runs, err) ?:
	       get_uint(recipe, "--warmup", 0, MAX_RUNS, &settings->warmup, err) ?:
	       get_uint(recipe, "--sample-every", 1, FNCOST_MAX_SAMPLE_EVERY, &meter->sample_every,
			err) ?:
	       get_seconds(recipe, "--duration", &meter->duration_s, err) ?:
	       get_seconds(recipe, "--max-time", &settings->max_time_s, err) ?:
	       get_seconds(recipe, "--timeout", &settings->timeout_s, err) ?:
	       (budget ? cli_parse_double("--budget", budget, 0.001, 100, &settings->budget_pct,
					  err) : 0) ?:
	       score_patterns_parse(&settings->metrics, facts_get(&recipe->options, "metric"), err) ?:
	       parse_scope(&meter->scope, recipe, err) ?:
	       check_threads(meter, err);
}

void settings_clear(struct settings *settings)
{
	scope_clear(&settings->meter.scope);
	score_patterns_clear(&settings->metrics);
}
