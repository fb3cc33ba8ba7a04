/* SPDX-License-Identifier: GPL-2.0 */
/* What "record" takes from an earlier recording, for --like, --append and --suspects. */
#ifndef FNCOST_CLI_PRECEDENT_H
#define FNCOST_CLI_PRECEDENT_H

#include "recording/recording.h"
#include "util/error.h"

/* Complete the typed @recipe from @base's. What it would run must pass stored_approve(). */
int precedent_repeat(struct recipe *recipe, const struct recording *base, struct error *err);
/* The same in order to add to @rec, whose workload and probes cannot change. */
int precedent_continue(struct recipe *recipe, const struct recording *rec, struct error *err);
/* All the boots of a recording run one build. */
int precedent_check_kernel(struct recording *rec, size_t boot, struct error *err);

/* The functions of @rec that stand for those of @base's model runs, if it has any. */
int precedent_model(struct recording *rec, const struct recording *base, struct probe_set *set,
		    struct error *err);
/* And for what is to blame between @base and the recording at @path. */
int precedent_suspects(struct recording *rec, const struct recording *base, const char *path,
		       struct probe_set *set, struct error *err);

#endif
