/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording takes from an earlier one, for --like, --append and --suspects. */
#ifndef FNCOST_MEASURE_REPEAT_H
#define FNCOST_MEASURE_REPEAT_H

#include "recording/api.h"
#include "util/api.h"

/* Complete the typed @recipe from @base's. */
int repeat_recipe(struct recipe *recipe, const struct recording *base, struct error *err);
/* Whether runs of @recipe can be added to @rec, whose workload and probes cannot change. */
int repeat_check_recipe(const struct recipe *recipe, const struct recording *rec,
			struct error *err);
/* All the boots of a recording run one build. */
int repeat_check_kernel(struct recording *rec, size_t boot, struct error *err);

/* The functions of @rec that stand for those of @base's model runs, if it has any. */
int repeat_model(struct recording *rec, const struct recording *base, struct probe_set *set,
		 struct error *err);
/* And for what is to blame between @base and the recording at @path. */
int repeat_suspects(struct recording *rec, const struct recording *base, const char *path,
		    struct probe_set *set, struct error *err);

#endif
