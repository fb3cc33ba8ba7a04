/* SPDX-License-Identifier: GPL-2.0 */
/* A baseline's model on the running kernel, which may name its functions otherwise, or lack some. */
#ifndef FNCOST_DAEMON_MODEL_MAP_H
#define FNCOST_DAEMON_MODEL_MAP_H

#include "analysis/watch/api.h"
#include "daemon/state.h"

struct model_map {
	struct pair {
		uint32_t base;
		uint32_t live;
	} *pairs;			/* in the baseline's order */
	size_t nr;
	struct probe_set probes;	/* of the running kernel */
	struct window_model model;
	int fitted_set;			/* the baseline's probe set that it is for, or -1 */
};

/* Fails if @live has none of the functions. Clear the map even then. */
int model_map_init(struct model_map *map, const struct state *state, struct recording *live,
		   struct error *err);
void model_map_clear(struct model_map *map);
/* @window of @live in the baseline's terms. The model is then of the functions that it counted. */
struct run model_map_translate(struct model_map *map, struct state *state,
			       const struct recording *live, const struct run *window);

#endif
