// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/recording.h"
#include "util/api.h"

#define MIN_HZ 100

#define REASONS_SHOWN 4

const char *phase_name(enum phase phase)
{
	static const char *const names[NR_PHASES] = {
		[PHASE_SURVEY] = "survey",
		[PHASE_DILATION] = "dilation",
		[PHASE_MODEL] = "model",
		[PHASE_BARE] = "bare",
		[PHASE_SUSPECTS] = "suspects",
		[PHASE_PROFILE] = "profile",
		[PHASE_TIMING] = "timing",
	};

	return names[phase];
}

const char *target_name(enum target target)
{
	return target == TARGET_CPU ? "cpu" : "wall";
}

/* Where @key is, or where it would go. */
static size_t facts_position(const struct facts *facts, const char *key)
{
	size_t low = 0, high = facts->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(facts->items[middle].key, key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void facts_set(struct facts *facts, const char *key, const char *value)
{
	size_t at = facts_position(facts, key);
	char *copy = xstrdup(value);

	if (at < facts->nr && !strcmp(facts->items[at].key, key)) {
		free(facts->items[at].value);
	} else {
		(void)array_push(facts->items, facts->nr);
		memmove(&facts->items[at + 1], &facts->items[at],
			(facts->nr - 1 - at) * sizeof(struct fact));
		facts->items[at].key = xstrdup(key);
	}
	facts->items[at].value = copy;
}

const char *facts_get(const struct facts *facts, const char *key)
{
	size_t at = facts_position(facts, key);

	if (at < facts->nr && !strcmp(facts->items[at].key, key))
		return facts->items[at].value;
	return NULL;
}

void facts_clear(struct facts *facts)
{
	for (size_t i = 0; i < facts->nr; i++) {
		free(facts->items[i].key);
		free(facts->items[i].value);
	}
	free(facts->items);
	*facts = (struct facts){};
}

void recipe_copy(struct recipe *to, const struct recipe *from)
{
	*to = (struct recipe){};
	strlist_extend(&to->command, &from->command);
	strlist_extend(&to->params, &from->params);
	strlist_extend(&to->filters, &from->filters);
	strlist_extend(&to->events, &from->events);
	strlist_extend(&to->origins, &from->origins);
	for (size_t i = 0; i < from->options.nr; i++)
		facts_set(&to->options, from->options.items[i].key, from->options.items[i].value);
}

void recipe_clear(struct recipe *recipe)
{
	strlist_clear(&recipe->command);
	strlist_clear(&recipe->params);
	strlist_clear(&recipe->filters);
	strlist_clear(&recipe->events);
	strlist_clear(&recipe->origins);
	facts_clear(&recipe->options);
}

struct recording *recording_create(void)
{
	return xcalloc(1, sizeof(struct recording));
}

void recording_destroy(struct recording *rec)
{
	if (!rec)
		return;
	for (size_t i = 0; i < rec->nr_runs; i++)
		run_clear(rec, &rec->runs[i]);
	for (size_t i = 0; i < rec->nr_failures; i++)
		free(rec->failures[i].reason);
	for (size_t i = 0; i < rec->nr_probe_sets; i++)
		free(rec->probe_sets[i].functions);
	for (size_t i = 0; i < rec->nr_boots; i++) {
		free(rec->boots[i].id);
		facts_clear(&rec->boots[i].facts);
	}
	for (size_t i = 0; i < rec->nr_functions; i++)
		free(rec->functions[i].module);
	recipe_clear(&rec->recipe);
	strlist_clear(&rec->param_names);
	strlist_clear(&rec->metric_names);
	strlist_clear(&rec->metric_traits);
	strlist_clear(&rec->event_names);
	strlist_clear(&rec->notes);
	strlist_clear(&rec->run_labels);
	frames_clear(&rec->frames);
	free(rec->runs);
	free(rec->failures);
	free(rec->probe_sets);
	free(rec->boots);
	free(rec->functions);
	names_clear(&rec->function_names);
	names_clear(&rec->plain_names);
	free(rec->first_variant);
	free(rec->next_variant);
	free(rec->path);
	free(rec);
}

size_t recording_add_boot(struct recording *rec, const char *id)
{
	for (size_t i = 0; i < rec->nr_boots; i++)
		if (!strcmp(rec->boots[i].id, id))
			return i;
	array_push(rec->boots, rec->nr_boots)->id = xstrdup(id);
	return rec->nr_boots - 1;
}

void probe_set_normalize(struct probe_set *set)
{
	size_t nr = 0;

	order_sort(set->functions, set->nr, sizeof(*set->functions), order_u32);
	for (size_t i = 0; i < set->nr; i++)
		if (!nr || set->functions[nr - 1] != set->functions[i])
			set->functions[nr++] = set->functions[i];
	set->nr = nr;
}

int recording_add_probe_set(struct recording *rec, const uint32_t *functions, size_t nr)
{
	struct probe_set set = { xcalloc(nr, sizeof(*functions)), nr };

	for (size_t i = 0; i < nr; i++)
		set.functions[i] = functions[i];
	probe_set_normalize(&set);
	for (size_t i = 0; i < rec->nr_probe_sets; i++) {
		const struct probe_set *old = &rec->probe_sets[i];

		if (old->nr == set.nr &&
		    !memcmp(old->functions, set.functions, set.nr * sizeof(*functions))) {
			free(set.functions);
			return (int)i;
		}
	}
	*array_push(rec->probe_sets, rec->nr_probe_sets) = set;
	return (int)rec->nr_probe_sets - 1;
}

struct run *recording_add_run(struct recording *rec, struct run *run)
{
	struct run *added = array_push(rec->runs, rec->nr_runs);

	*added = *run;
	*run = run_init(added->phase);
	return added;
}

void recording_add_failure(struct recording *rec, size_t boot, const char *reason)
{
	*array_push(rec->failures, rec->nr_failures) = (struct failure){ boot, xstrdup(reason) };
}

char *recording_describe_failures(const struct recording *rec)
{
	struct strlist reasons = {};
	char *list, *text;

	for (size_t i = 0; i < rec->nr_failures && reasons.nr < REASONS_SHOWN; i++)
		if (strlist_find(&reasons, rec->failures[i].reason) < 0)
			strlist_add(&reasons, rec->failures[i].reason);
	list = strlist_join(&reasons, "; ");
	text = xasprintf("%zu run%s failed: %s", rec->nr_failures, rec->nr_failures == 1 ? "" : "s",
			 list);
	free(list);
	strlist_clear(&reasons);
	return text;
}

size_t recording_count_runs(const struct recording *rec, enum phase phase)
{
	size_t nr = 0;

	for (size_t i = 0; i < rec->nr_runs; i++)
		nr += rec->runs[i].phase == phase && !run_is_continuation(&rec->runs[i]);
	return nr;
}

struct run run_init(enum phase phase)
{
	return (struct run){
		.phase = phase,
		.probe_set = -1,
		.time_s = NAN,
		.wall_s = NAN,
		.cpu_s = NAN,
		.steal_s = NAN,
		.probe_s = NAN,
		.probe_ns = NAN,
		.probe_error_ns = NAN,
		.totals.cpu = -1,
	};
}

void run_clear(const struct recording *rec, struct run *run)
{
	for (size_t i = 0; run->params && i < rec->param_names.nr; i++)
		free(run->params[i]);
	for (size_t i = 0; i < run->nr_per_cpu; i++)
		totals_clear(&run->per_cpu[i]);
	totals_clear(&run->totals);
	schedstat_destroy(run->sched);
	free(run->stacks);
	free(run->per_cpu);
	free(run->params);
	free(run->metrics);
	*run = run_init(run->phase);
}

bool run_is_continuation(const struct run *run)
{
	return run->sampled && run->probe_set < 0 && run->nr_events && isnan(run->time_s);
}

bool run_probed(const struct recording *rec, const struct run *run, uint32_t function)
{
	const struct probe_set *set;

	if (run->probe_set < 0)
		return false;
	set = &rec->probe_sets[run->probe_set];
	return bsearch(&function, set->functions, set->nr, sizeof(function), order_u32);
}

double run_calls(const struct recording *rec, const struct run *run, uint32_t function)
{
	return run_probed(rec, run, function) ? totals_calls(&run->totals, function) : NAN;
}

double run_probe_share(const struct run *run)
{
	double time_s = fmax(run->time_s, run->cpu_s);

	return time_s > 0 ? run->probe_s / time_s : NAN;
}

double run_steal_share(const struct run *run)
{
	double time_s = fmax(run->time_s, run->cpu_s);

	return time_s > 0 && run->steal_s > 0 ? run->steal_s / time_s : 0;
}

double boot_tick_s(const struct boot *boot)
{
	const char *hz = facts_get(&boot->facts, "config.HZ") ?: facts_get(&boot->facts, FACT_CLOCK_HZ);

	return 1 / fmax(hz ? strtod(hz, NULL) : 0, MIN_HZ);
}
