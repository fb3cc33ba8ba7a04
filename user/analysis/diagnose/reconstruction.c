// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/diagnose/reconstruction.h"
#include "math/api.h"
#include "util/api.h"

#define MAX_GROUPS 6
#define FUNCTIONS_PER_GROUP 3
#define FOLDS 3
#define NOISE 0.2

/* The profiles of the subjects in @members, each event scaled to an sd of 1. */
static struct matrix standardise(const struct matrix *profiles, const size_t *members, size_t nr)
{
	struct matrix points = matrix_create(profiles->rows, nr);
	double *known = vector_create(nr);

	for (size_t e = 0; e < profiles->rows; e++) {
		size_t nr_known = 0;
		double mean, sd;

		for (size_t i = 0; i < nr; i++) {
			known[nr_known] = matrix_col(profiles, members[i])[e];
			nr_known += !isnan(known[nr_known]);
		}
		mean = summary_mean(known, nr_known);
		sd = summary_sd(known, nr_known);
		for (size_t i = 0; i < nr; i++) {
			double x = (matrix_col(profiles, members[i])[e] - mean) / sd;

			matrix_col(&points, i)[e] = isfinite(x) ? x : 0;
		}
	}
	free(known);
	return points;
}

static void form_groups(struct reconstruction *rc, const struct observations *obs,
			const struct deviations *dev, uint64_t seed)
{
	size_t *members = xcalloc(obs->nr_subjects + 1, sizeof(*members)), nr = 0, most;
	struct matrix points;
	struct kmeans km;

	for (size_t f = 0; f < obs->nr_subjects; f++)
		if (obs->subjects[f].nr_base >= MIN_BASE_RUNS)
			members[nr++] = f;
	points = standardise(&dev->profiles, members, nr);
	most = nr / FUNCTIONS_PER_GROUP;
	if (!kmeans_fit_best(&points, most < MAX_GROUPS ? most : MAX_GROUPS, seed, &km))
		for (size_t i = 0; i < nr; i++)
			rc->group[members[i]] = km.cluster[i];
	rc->nr_groups = km.k ?: 1;
	kmeans_clear(&km);
	matrix_destroy(&points);
	free(members);
}

/* BASE's rows of the group outside @fold, without the wild values that are not to be learnt. */
static void gather(const struct reconstruction *rc, const struct observations *obs,
		   const struct matrix *z, size_t group, const size_t *fold_of, size_t fold,
		   struct matrix *samples)
{
	samples->cols = 0;
	for (size_t i = 0; i < obs->nr; i++) {
		double *sample = matrix_col(samples, samples->cols);
		bool any = false;

		if (rc->group[obs->rows[i].subject] != group ||
		    obs->rows[i].run >= obs->nr_base_runs || fold_of[obs->rows[i].run] == fold)
			continue;
		for (size_t e = 0; e < z->rows; e++) {
			sample[e] = fabs(matrix_col(z, i)[e]) < MIN_SCORE ? matrix_col(z, i)[e] : NAN;
			any |= !isnan(sample[e]);
		}
		samples->cols += any;
	}
}

/* A row of NEW gets the mean of the folds' networks. */
static void apply(struct reconstruction *rc, const struct observations *obs, const struct matrix *z,
		  size_t group, const size_t *fold_of, size_t fold, struct autoencoder *net)
{
	double *residual = vector_create(z->rows);

	for (size_t i = 0; i < obs->nr; i++) {
		bool in_base = obs->rows[i].run < obs->nr_base_runs;

		if (rc->group[obs->rows[i].subject] != group ||
		    (in_base && fold_of[obs->rows[i].run] != fold))
			continue;
		autoencoder_residual(net, matrix_col(z, i), residual);
		vector_add(matrix_col(&rc->residual, i), in_base ? 1 : 1.0 / FOLDS, residual, z->rows);
	}
	free(residual);
}

void reconstruction_init(struct reconstruction *rc, const struct observations *obs,
			 const struct deviations *dev, uint64_t seed)
{
	struct matrix samples = matrix_create(obs->events.nr, obs->nr);
	size_t *fold_of = xcalloc(obs->nr_base_runs + 1, sizeof(*fold_of));
	struct rng rng;

	rc->group = xcalloc(obs->nr_subjects + 1, sizeof(*rc->group));
	rc->residual = matrix_create(obs->events.nr, obs->nr);
	form_groups(rc, obs, dev, seed);
	/* In blocks, since every third run may be the only ones with an event. */
	for (size_t r = 0; r < obs->nr_base_runs; r++)
		fold_of[r] = r * FOLDS / obs->nr_base_runs;
	rng_seed(&rng, seed);
	for (size_t group = 0; group < rc->nr_groups; group++) {
		for (size_t fold = 0; fold < FOLDS; fold++) {
			struct autoencoder net;

			gather(rc, obs, &dev->z, group, fold_of, fold, &samples);
			autoencoder_init(&net, obs->events.nr, &rng);
			autoencoder_train(&net, &samples, NOISE, &rng);
			apply(rc, obs, &dev->z, group, fold_of, fold, &net);
			autoencoder_clear(&net);
		}
	}
	matrix_destroy(&samples);
	free(fold_of);
}

void reconstruction_clear(struct reconstruction *rc)
{
	free(rc->group);
	matrix_destroy(&rc->residual);
	*rc = (struct reconstruction){};
}
