// SPDX-License-Identifier: GPL-2.0
/* What /proc and /sys say, and the options that are read against it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/icache.h"
#include "collect/machine/machine.h"
#include "collect/module/threads.h"
#include "collect/pmu/event_names.h"
#include "fuzz.h"
#include "measure/filter.h"
#include "recording/redact.h"
#include "util/alloc.h"

#define CPU "sys/devices/system/cpu/"

static void plant_text(const char *name, const char *text)
{
	fuzz_plant(name, text, strlen(text));
}

static bool cpulist(char *data, size_t size __attribute__((unused)))
{
	struct cpulist list, again;
	char *text;

	if (!fuzz_accepted(cpulist_parse(&list, data, &fuzz_error)))
		return false;
	text = cpulist_format(&list);
	if (cpulist_parse(&again, text, &fuzz_error) || again.nr != list.nr ||
	    memcmp(again.cpus, list.cpus, list.nr * sizeof(*list.cpus)) != 0)
		abort();
	cpulist_clear(&again);
	cpulist_clear(&list);
	free(text);
	return true;
}

static bool threads(char *data, size_t size __attribute__((unused)))
{
	const struct cpulist everywhere = {};
	struct threads plan = {};
	static bool planted;
	size_t nr_cpus = 0;
	bool ok;

	if (!planted) {
		plant_text(CPU "online", "0-2,5\n");
		plant_text(CPU "possible", "0-5\n");
		planted = true;
	}
	ok = fuzz_accepted(threads_plan(&plan, data, &everywhere, &fuzz_error));
	for (size_t i = 0; i < plan.nr; i++)
		nr_cpus += plan.items[i].cpus.nr;
	assert(!ok || nr_cpus == 6);
	threads_clear(&plan);
	return ok;
}

/* A filter, /proc/kallsyms and available_filter_functions, with a ~ between them. */
static bool kallsyms(char *data, size_t size __attribute__((unused)))
{
	char *all = fuzz_cut(data, '~'), *traceable = fuzz_cut(all, '~');
	const struct strlist patterns = { .items = &data, .nr = 1 };
	struct symbols symbols;
	bool *selected;

	if (!fuzz_accepted(symbols_parse(&symbols, xstrdup(all), xstrdup(traceable), &fuzz_error)))
		return false;
	if (fuzz_accepted(filter_select(&symbols, &patterns, &selected, &fuzz_error)))
		free(selected);
	symbols_clear(&symbols);
	return true;
}

/* Every file gets the same contents. */
static bool machine(char *data, size_t size)
{
	static const char *const files[] = {
		"proc/cmdline", "proc/config.gz", "proc/cpuinfo", "proc/meminfo", "proc/modules",
		"sys/kernel/notes", "sys/kernel/debug/sched/features", "sys/kernel/debug/sched/preempt",
	};
	struct facts facts = {};

	plant_text(CPU "online", "0\n");
	plant_text(CPU "cpu0/cache/index0/level", "1\n");
	plant_text(CPU "cpu0/cache/index0/type", "Instruction\n");
	fuzz_plant(CPU "cpu0/cache/index0/size", data, size);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		fuzz_plant(files[i], data, size);
	machine_read_facts(&facts);
	facts_clear(&facts);
	return true;
}

static bool event_name(char *data, size_t size __attribute__((unused)))
{
	struct event_code code = {};

	return event_name_portable(data, &code);
}

static bool icache(char *data, size_t size __attribute__((unused)))
{
	struct icache cache;
	bool ok = fuzz_accepted(icache_parse(&cache, data, &fuzz_error));

	assert(!ok || icache_sets(&cache));
	return ok;
}

/* A kernel command line, a --param, and the words of a command, parted by tabs. */
static bool secrets(char *data, size_t size __attribute__((unused)))
{
	char *param = fuzz_cut(data, '\t'), *command = fuzz_cut(param, '\t');
	struct recipe recipe = {};
	struct facts facts = {};
	bool found;

	facts_set(&facts, "cmdline", data);
	facts_set(&facts, "config.CMDLINE", data);
	strlist_add(&recipe.params, param);
	strlist_split(&recipe.command, command, '\t');
	found = redact_facts(&facts);
	found |= redact_recipe(&recipe);
	assert(!redact_facts(&facts));
	recipe_clear(&recipe);
	facts_clear(&facts);
	return found;
}

const struct fuzz_target system_targets[] = {
	{ "cpulist", cpulist },
	{ "threads", threads },
	{ "kallsyms", kallsyms },
	{ "machine", machine },
	{ "event_name", event_name },
	{ "icache", icache },
	{ "secrets", secrets },
	{}
};
