// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/differences.h"
#include "analysis/merge.h"
#include "recording/api.h"
#include "util/api.h"

#define FORCE "--force joins them all the same"

/* Where the entries of the other recording are in ours. */
struct map {
	uint32_t *functions;
	uint32_t *frames;
	size_t *boots;
	int *probe_sets;
	size_t *events;
	size_t *metrics;
};

static void add_once(struct strlist *list, const char *s)
{
	if (strlist_find(list, s) < 0)
		strlist_add(list, s);
}

static bool is_essential(const char *key)
{
	static const char *const keys[] = {
		"command", "--duration", "--cpu", "--tree", "--cgroup",
		"kernel.release", "kernel.version", "kernel.build_id", "kernel.arch", "cpu.model",
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!strcmp(key, keys[i]))
			return true;
	return false;
}

static int check_facts(struct merger *merger, const struct recording *other, struct error *err)
{
	struct recording first = *merger->rec;
	struct differences differences;
	int ret = 0;

	while (first.nr_boots > 1 && !first.boots->facts.nr) {
		first.boots++;
		first.nr_boots--;
	}
	first.nr_boots = 1;
	differences_find(&differences, &first, other);
	for (size_t i = 0; !ret && i < differences.nr; i++) {
		const struct difference *d = &differences.items[i];
		char *warning;

		if (d->unknown)
			continue;
		if (is_essential(d->key) && !merger->force) {
			ret = error_set(err, -EINVAL, "its %s is '%.200s', and not '%.200s'; " FORCE,
					d->key, d->new ?: "", d->base ?: "");
		} else if (is_essential(d->key) || !strcmp(d->key, "cmdline")) {
			warning = xasprintf("The merged recordings differ in %s.", d->key);
			add_once(&merger->warnings, warning);
			add_once(&merger->rec->notes, warning);
			free(warning);
		}
	}
	differences_clear(&differences);
	return ret;
}

static int check_params(const struct recording *rec, const struct recording *other,
			struct error *err)
{
	const struct strlist *lists[] = { &rec->param_names, &other->param_names };

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; i < lists[side]->nr; i++)
			if (strlist_find(lists[!side], lists[side]->items[i]) < 0)
				return error_set(err, -EINVAL, "it %s the parameter %.80s",
						 side ? "alone has" : "lacks", lists[side]->items[i]);
	return 0;
}

static int check_metrics(const struct recording *rec, const struct recording *other,
			 struct error *err)
{
	for (size_t i = 0; i < other->metric_names.nr; i++) {
		int ours = strlist_find(&rec->metric_names, other->metric_names.items[i]);
		struct metric a, b;

		if (ours < 0)
			continue;
		a = metric_traits(rec, (size_t)ours);
		b = metric_traits(other, i);
		if ((*a.unit && *b.unit && strcmp(a.unit, b.unit) != 0) ||
		    (a.better && b.better && a.better != b.better))
			return error_set(err, -EINVAL, "its metric %.80s has another unit or direction",
					 other->metric_names.items[i]);
	}
	return 0;
}

static const struct run *first_model_run(const struct recording *rec)
{
	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->phase == PHASE_MODEL && run->probe_set >= 0)
			return run;
	return NULL;
}

/* A model can only use the functions that all its runs counted. */
static int check_functions(struct merger *merger, const struct recording *other, struct error *err)
{
	const struct recording *rec = merger->rec;
	const struct run *our_run = first_model_run(rec), *their_run = first_model_run(other);
	const struct probe_set *ours, *theirs;
	size_t common = 0;

	if (!our_run || !their_run)
		return 0;
	ours = &rec->probe_sets[our_run->probe_set];
	theirs = &other->probe_sets[their_run->probe_set];
	for (size_t i = 0; i < theirs->nr; i++) {
		int function = recording_find_function(rec, other->functions[theirs->functions[i]].name);

		common += function >= 0 && run_probed(rec, our_run, (uint32_t)function);
	}
	if (!common && (ours->nr || theirs->nr) && !merger->force)
		return error_set(err, -EINVAL,
				 "they count no function in common; record it with --like, or " FORCE);
	if (common < ours->nr || common < theirs->nr)
		add_once(&merger->warnings,
			  "The files count different functions, and a model uses only those that all have.");
	return 0;
}

static char *fingerprint(const struct recording *rec, const struct run *run)
{
	double calls = 0, metrics = 0;

	for (size_t i = 0; i < run->totals.nr_counts; i++)
		calls += run->totals.counts[i].calls;
	for (size_t i = 0; run->metrics && i < rec->metric_names.nr; i++)
		metrics += isnan(run->metrics[i]) ? 0 : run->metrics[i];
	return xasprintf("%a %.12g %.12g %s", run->time_s, calls, metrics, rec->boots[run->boot].id);
}

/*
 * A run that is there twice narrows every interval for nothing. Rounded times
 * can agree by chance, so for those it takes all the runs of one side.
 */
static int check_repeats(struct merger *merger, const struct recording *other, struct error *err)
{
	size_t known = merger->runs.list.nr, nr_runs = 0, repeats = 0;
	bool certain = false;

	for (const struct run *run = other->runs; run < other->runs + other->nr_runs; run++) {
		char *key = run_is_continuation(run) ? NULL : fingerprint(other, run);
		bool repeat = key && names_add(&merger->runs, key) < known;

		nr_runs += !!key;
		repeats += repeat;
		certain |= repeat && other->boots[run->boot].facts.nr;
		free(key);
	}
	if (merger->force || !repeats ||
	    !(certain || repeats == nr_runs || repeats >= merger->rec->nr_runs))
		return 0;
	return error_set(err, -EINVAL, "%zu of its %zu runs %s there already; " FORCE, repeats,
			 nr_runs, repeats == 1 ? "is" : "are");
}

static int check(struct merger *merger, const struct recording *other, struct error *err)
{
	const struct recording *rec = merger->rec;

	if (rec->target != other->target)
		return error_set(err, -EINVAL, "one is timed by the clock, and the other by CPU time");
	if (!rec->run_labels.nr != !other->run_labels.nr)
		return error_set(err, -EINVAL, "one has timed runs, and the other only functions' totals");
	return check_facts(merger, other, err) ?: check_params(rec, other, err) ?:
	       check_metrics(rec, other, err) ?: check_functions(merger, other, err);
}

static uint32_t add_function(struct recording *rec, const struct function *theirs)
{
	uint32_t index = recording_add_function(rec, theirs->name);
	struct function *ours = &rec->functions[index];

	ours->flags |= theirs->flags;
	if (!ours->module && theirs->module)
		ours->module = xstrdup(theirs->module);
	if (ours->offset < 0)
		ours->offset = theirs->offset;
	if (ours->size < 0)
		ours->size = theirs->size;
	return index;
}

static size_t add_boot(const struct merger *merger, const struct boot *theirs)
{
	/* A boot with facts has the kernel's own id, which needs no help. */
	char *id = merger->boot_per_file && !theirs->facts.nr ?
		   xasprintf("%s.%zu", strcmp(theirs->id, UNKNOWN_BOOT) ? theirs->id : "file",
			     merger->nr_files + 1) : xstrdup(theirs->id);
	size_t index = recording_add_boot(merger->rec, id);
	struct facts *ours = &merger->rec->boots[index].facts;

	if (!ours->nr)
		for (size_t i = 0; i < theirs->facts.nr; i++)
			facts_set(ours, theirs->facts.items[i].key, theirs->facts.items[i].value);
	free(id);
	return index;
}

static int add_probe_set(struct recording *rec, struct probe_set *theirs, const struct map *map)
{
	for (size_t i = 0; i < theirs->nr; i++)
		theirs->functions[i] = map->functions[theirs->functions[i]];
	return recording_add_probe_set(rec, theirs->functions, theirs->nr);
}

static struct map map_create(const struct merger *merger, struct recording *other)
{
	struct recording *rec = merger->rec;
	struct map map = {
		.functions = xcalloc(other->nr_functions, sizeof(*map.functions)),
		.frames = xcalloc(other->frames.nr, sizeof(*map.frames)),
		.boots = xcalloc(other->nr_boots, sizeof(*map.boots)),
		.probe_sets = xcalloc(other->nr_probe_sets, sizeof(*map.probe_sets)),
		.events = xcalloc(other->event_names.nr, sizeof(*map.events)),
		.metrics = xcalloc(other->metric_names.nr, sizeof(*map.metrics)),
	};

	for (size_t i = 0; i < other->nr_functions; i++)
		map.functions[i] = add_function(rec, &other->functions[i]);
	for (size_t i = 0; i < other->frames.nr; i++) {
		const struct call_frame *frame = &other->frames.items[i];
		int parent = frame->parent < 0 ? -1 : (int)map.frames[frame->parent];

		map.frames[i] = frames_add(&rec->frames, parent, frame->name, frame->offset);
	}
	for (size_t i = 0; i < other->nr_boots; i++)
		map.boots[i] = add_boot(merger, &other->boots[i]);
	for (size_t i = 0; i < other->nr_probe_sets; i++)
		map.probe_sets[i] = add_probe_set(rec, &other->probe_sets[i], &map);
	for (size_t i = 0; i < other->event_names.nr; i++) {
		add_once(&rec->event_names, other->event_names.items[i]);
		map.events[i] = (size_t)strlist_find(&rec->event_names, other->event_names.items[i]);
	}
	for (size_t i = 0; i < other->metric_names.nr; i++) {
		struct metric metric = metric_traits(other, i);

		map.metrics[i] = metric_add(rec, other->metric_names.items[i], &metric);
	}
	return map;
}

static void map_destroy(struct map *map)
{
	free(map->functions);
	free(map->frames);
	free(map->boots);
	free(map->probe_sets);
	free(map->events);
	free(map->metrics);
}

static void map_totals(struct totals *totals, const struct map *map)
{
	for (size_t i = 0; i < totals->nr_counts; i++)
		totals->counts[i].function = map->functions[totals->counts[i].function];
	for (size_t i = 0; i < totals->nr_samples; i++)
		totals->samples[i].function = map->functions[totals->samples[i].function];
	for (size_t i = 0; i < totals->nr_edges; i++) {
		totals->edges[i].caller = map->functions[totals->edges[i].caller];
		totals->edges[i].callee = map->functions[totals->edges[i].callee];
	}
	totals_sort(totals);
}

static void map_values(const struct recording *rec, const struct recording *other, struct run *run,
		       const struct map *map)
{
	double *metrics = run->metrics;
	char **params = run->params;

	if (params)
		run->params = xcalloc(rec->param_names.nr, sizeof(*params));
	for (size_t i = 0; params && i < other->param_names.nr; i++)
		run->params[i] = params[strlist_find(&other->param_names, rec->param_names.items[i])];
	if (metrics)
		run->metrics = xcalloc(rec->metric_names.nr, sizeof(*metrics));
	for (size_t i = 0; metrics && i < rec->metric_names.nr; i++)
		run->metrics[i] = NAN;
	for (size_t i = 0; metrics && i < other->metric_names.nr; i++)
		run->metrics[map->metrics[i]] = metrics[i];
	free(params);
	free(metrics);
}

static void move_run(struct recording *rec, const struct recording *other, struct run *run,
		     const struct map *map)
{
	run->boot = map->boots[run->boot];
	if (run->probe_set >= 0)
		run->probe_set = map->probe_sets[run->probe_set];
	for (size_t i = 0; i < run->nr_events; i++)
		run->events[i] = map->events[run->events[i]];
	for (size_t i = 0; i < run->nr_stacks; i++)
		run->stacks[i].frame = map->frames[run->stacks[i].frame];
	run->nr_stacks = stack_totals_normalize(run->stacks, run->nr_stacks);
	map_values(rec, other, run, map);
	map_totals(&run->totals, map);
	for (size_t i = 0; i < run->nr_per_cpu; i++)
		map_totals(&run->per_cpu[i], map);
	recording_add_run(rec, run);
}

static void take_header(struct merger *merger, const struct recording *other)
{
	struct recording *rec = merger->rec;
	bool first = !merger->nr_files;

	if (first) {
		rec->target = other->target;
		strlist_extend(&rec->param_names, &other->param_names);
	}
	if (!rec->recipe.command.nr && !rec->recipe.options.nr) {
		recipe_clear(&rec->recipe);
		recipe_copy(&rec->recipe, &other->recipe);
	}
	rec->same_inputs = (first || rec->same_inputs) && other->same_inputs;
	rec->all_functions = (first || rec->all_functions) && other->all_functions;
	for (size_t i = 0; i < other->notes.nr; i++)
		add_once(&rec->notes, other->notes.items[i]);
	for (size_t i = 0; other->run_labels.nr && i < other->nr_runs; i++)
		strlist_add(&rec->run_labels,
			    i < other->run_labels.nr ? other->run_labels.items[i] : "");
}

int merger_add(struct merger *merger, struct recording *other, struct error *err)
{
	int ret = merger->nr_files ? check(merger, other, err) : 0;
	struct map map;

	ret = ret ?: check_repeats(merger, other, err);
	if (ret)
		return ret;
	take_header(merger, other);
	map = map_create(merger, other);
	for (size_t i = 0; i < other->nr_runs; i++)
		move_run(merger->rec, other, &other->runs[i], &map);
	for (size_t i = 0; i < other->nr_failures; i++)
		recording_add_failure(merger->rec, map.boots[other->failures[i].boot],
				      other->failures[i].reason);
	map_destroy(&map);
	merger->nr_files++;
	return 0;
}

void merger_clear(struct merger *merger)
{
	names_clear(&merger->runs);
	strlist_clear(&merger->warnings);
}
