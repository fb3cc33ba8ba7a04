// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/log.h"
#include "daemon/model_map.h"
#include "measure/api.h"
#include "render/doc/api.h"
#include "util/api.h"

/* A function of a module that is not loaded gets a place, so that it is counted once it is. */
static int match(struct recording *live, const struct recording *base, uint32_t function)
{
	const struct function *wanted = &base->functions[function];
	int found = recording_match_function(live, base, function);

	if (found >= 0)
		return found;
	log_line(LOG_WARNING, "this kernel lacks %s, so the model does without it%s", wanted->name,
		 wanted->module ? " until its module is loaded" : "");
	if (!wanted->module)
		return -1;
	found = (int)recording_add_function(live, wanted->name);
	live->functions[found].module = xstrdup(wanted->module);
	return found;
}

int model_map_init(struct model_map *map, const struct state *state, struct recording *live,
		   struct error *err)
{
	struct runs windows = state_baseline(state);
	const struct probe_set *set = &state->rec->probe_sets[windows.items[0]->probe_set];

	*map = (struct model_map){ .fitted_set = -1 };
	runs_clear(&windows);
	for (size_t i = 0; i < set->nr; i++) {
		int found = match(live, state->rec, set->functions[i]);

		if (found < 0)
			continue;
		*array_push(map->pairs, map->nr) =
			(struct pair){ set->functions[i], (uint32_t)found };
		*array_push(map->probes.functions, map->probes.nr) = (uint32_t)found;
	}
	probe_set_normalize(&map->probes);
	if (!map->nr)
		return error_set(err, -ENOENT,
				 "this kernel has none of the functions of the model in %s; --relearn makes a new one",
				 state->path);
	return 0;
}

void model_map_clear(struct model_map *map)
{
	free(map->pairs);
	free(map->probes.functions);
	window_model_clear(&map->model);
	*map = (struct model_map){};
}

static void refit(struct model_map *map, const struct state *state, int probe_set)
{
	struct runs windows = state_baseline(state);

	window_model_clear(&map->model);
	window_model_fit(&map->model, &windows, &state->rec->probe_sets[probe_set]);
	map->fitted_set = probe_set;
	log_line(LOG_INFO, "testing against %zu function%s, fitted to %zu windows with %s noise",
		 map->model.nr, text_plural(map->model.nr), windows.nr,
		 text_percent(100 * map->model.noise).s);
	runs_clear(&windows);
}

struct run model_map_translate(struct model_map *map, struct state *state,
			       const struct recording *live, const struct run *window)
{
	uint32_t *counted = xcalloc(map->nr, sizeof(*counted));
	struct run run = run_init(PHASE_MODEL);
	size_t nr = 0;

	for (const struct pair *pair = map->pairs; pair < map->pairs + map->nr; pair++) {
		double calls = run_calls(live, window, pair->live);

		if (!isnan(calls))
			counted[nr++] = pair->base;
		if (calls > 0)
			*array_push(run.totals.counts, run.totals.nr_counts) =
				(struct count){ pair->base, calls };
	}
	run.probe_set = recording_add_probe_set(state->rec, counted, nr);
	run.time_s = window->time_s;
	run.wall_s = window->wall_s;
	run.cpu_s = window->cpu_s;
	run.steal_s = window->steal_s;
	run.probe_s = window->probe_s;
	run.probe_ns = window->probe_ns;
	free(counted);
	if (run.probe_set != map->fitted_set)
		refit(map, state, run.probe_set);
	return run;
}
