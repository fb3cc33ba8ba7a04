// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/api.h"
#include "collect/module/api.h"
#include "import/api.h"
#include "measure/repeat.h"
#include "measure/settings.h"
#include "recording/api.h"
#include "util/api.h"

int repeat_recipe(struct recipe *recipe, const struct recording *base, struct error *err)
{
	bool typed_pid = facts_get(&recipe->options, "pid");

	recipe_inherit(recipe, &base->recipe);
	if (!typed_pid && facts_get(&recipe->options, "pid"))
		return error_set(err, -EINVAL,
				 "%s followed a process, which has another PID by now; give it with -p",
				 base->path);
	return 0;
}

int repeat_check_recipe(const struct recipe *recipe, const struct recording *rec,
			struct error *err)
{
	static const char *const fixed[] = {
		"duration", "cpu", "tree", "cgroup", "sched", "profile-event", NULL
	};
	const struct recipe *stored = &rec->recipe;
	struct recipe hidden;
	const char *change;

	recipe_copy(&hidden, recipe);
	redact_recipe(&hidden);
	if (!secret_lists_may_equal(&hidden.command, &stored->command))
		change = "";
	else if (!secret_lists_may_equal(&hidden.params, &stored->params))
		change = "param";
	else if (!strlist_equal(&hidden.filters, &stored->filters))
		change = "filter";
	else
		change = recipe_find_change(&hidden, stored, fixed);
	recipe_clear(&hidden);
	if (!change)
		return 0;
	return error_set(err, -EINVAL,
			 "%s was recorded with another %s%s; leave that out to repeat it, or record to a new file",
			 rec->path, *change ? "--" : "command", change);
}

int repeat_check_kernel(struct recording *rec, size_t boot, struct error *err)
{
	static const char *const keys[] = { "kernel.release", "kernel.version", "kernel.build_id" };
	const struct facts *first = &rec->boots[0].facts, *now = &rec->boots[boot].facts;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!same_text(facts_get(first, keys[i]), facts_get(now, keys[i])))
			return error_set(err, -EINVAL,
					 "%s is of another kernel (its %s is %s); record this one to a new file with --like",
					 rec->path, keys[i], facts_get(first, keys[i]) ?: "unknown");
	if (!cmdline_same(facts_get(first, "cmdline") ?: "", facts_get(now, "cmdline") ?: ""))
		caveat_add(rec, "The boots of this recording had different kernel command lines.");
	return 0;
}

/* Returns how many of @wanted, functions of @base, this kernel has. */
static size_t match_all(struct recording *rec, const struct recording *base,
			const struct probe_set *wanted, struct probe_set *set)
{
	struct strlist missing = {};

	for (size_t i = 0; i < wanted->nr; i++) {
		int match = recording_match_function(rec, base, wanted->functions[i]);

		if (match >= 0)
			*array_push(set->functions, set->nr) = (uint32_t)match;
		else
			strlist_add(&missing, base->functions[wanted->functions[i]].name);
	}
	caveat_add_names(rec, "Not in this kernel, and so not counted", &missing);
	strlist_clear(&missing);
	probe_set_normalize(set);
	return set->nr;
}

int repeat_model(struct recording *rec, const struct recording *base, struct probe_set *set,
		 struct error *err)
{
	for (const struct run *run = base->runs; run < base->runs + base->nr_runs; run++) {
		if (run->phase != PHASE_MODEL || run->probe_set < 0)
			continue;
		if (match_all(rec, base, &base->probe_sets[run->probe_set], set))
			return 0;
		return error_set(err, -ENOENT,
				 "this kernel has none of the functions of %s; load their module, or name others with -f",
				 base->path);
	}
	return 0;
}

int repeat_suspects(struct recording *rec, const struct recording *base, const char *path,
		    struct probe_set *set, struct error *err)
{
	struct recording *other = NULL;
	struct probe_set wanted = {};
	struct strlist names = {};
	int ret;

	ret = recording_load(path, &other, err) ?: suspects_pick(base, other, &names, err);
	for (size_t i = 0; !ret && i < names.nr; i++) {
		int function = recording_find_function(base, names.items[i]);

		if (function >= 0)
			*array_push(wanted.functions, wanted.nr) = (uint32_t)function;
	}
	if (!ret && !match_all(rec, base, &wanted, set))
		ret = error_set(err, -ENOENT,
				"this kernel has none of the suspects; boot the one that %s is of", path);
	free(wanted.functions);
	strlist_clear(&names);
	recording_destroy(other);
	return ret;
}
