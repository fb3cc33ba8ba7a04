// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "math/kmeans.h"
#include "math/rng.h"
#include "util/api.h"

#define STARTS 10
#define MAX_STEPS 100
#define SILHOUETTE_POINTS 512
#define MIN_SILHOUETTE 0.25

static double distance_sq(const double *a, const double *b, size_t n)
{
	double sum = 0;

	for (size_t i = 0; i < n; i++)
		sum += (a[i] - b[i]) * (a[i] - b[i]);
	return sum;
}

/* An index, drawn in proportion to its weight; -1 if all are 0. */
static long draw(const double *weight, size_t n, struct rng *rng)
{
	double left = 0;
	long drawn = -1;

	for (size_t i = 0; i < n; i++)
		left += weight[i];
	left *= rng_uniform(rng);
	for (size_t i = 0; i < n && left >= 0; i++) {
		if (weight[i] > 0)
			drawn = (long)i;
		left -= weight[i];
	}
	return drawn;
}

/* Arthur and Vassilvitskii's k-means++. */
static void place_centres(const struct matrix *points, size_t k, struct rng *rng, struct kmeans *km)
{
	double *nearest = vector_create(points->cols);
	long next = (long)rng_below(rng, points->cols);

	while (next >= 0 && km->k < k) {
		const double *centre = matrix_col(points, next);

		for (size_t i = 0; i < points->cols; i++) {
			double d = distance_sq(matrix_col(points, i), centre, points->rows);

			nearest[i] = km->k ? fmin(nearest[i], d) : d;
		}
		memcpy(matrix_col(&km->centres, km->k++), centre, points->rows * sizeof(double));
		next = draw(nearest, points->cols, rng);
	}
	free(nearest);
}

/* Returns whether any point changed its cluster. */
static bool assign(const struct matrix *points, struct kmeans *km)
{
	bool moved = false;

	km->inertia = 0;
	for (size_t i = 0; i < points->cols; i++) {
		double least = INFINITY;
		size_t best = 0;

		for (size_t c = 0; c < km->k; c++) {
			double d = distance_sq(matrix_col(points, i), matrix_col(&km->centres, c),
					       points->rows);

			if (d < least) {
				least = d;
				best = c;
			}
		}
		moved |= km->cluster[i] != best;
		km->cluster[i] = best;
		km->inertia += least;
	}
	return moved;
}

/* The centre of an empty cluster stays where it is. */
static void move_centres(const struct matrix *points, struct kmeans *km, double *size)
{
	memset(size, 0, km->k * sizeof(*size));
	for (size_t i = 0; i < points->cols; i++) {
		double *centre = matrix_col(&km->centres, km->cluster[i]);
		double n = ++size[km->cluster[i]];

		for (size_t r = 0; r < points->rows; r++) {
			double x = matrix_col(points, i)[r];

			centre[r] = n > 1 ? centre[r] + (x - centre[r]) / n : x;
		}
	}
}

/* Drop the empty clusters, and put the others in order. */
static void renumber(const struct matrix *points, struct kmeans *km, const double *size)
{
	struct matrix sorted = matrix_create(points->rows, km->k);
	size_t *rank = xcalloc(km->k, sizeof(*rank));

	sorted.cols = 0;
	for (size_t c = 0; c < km->k; c++) {
		const double *centre = matrix_col(&km->centres, c);

		if (!size[c])
			continue;
		for (size_t other = 0; other < km->k; other++) {
			double first = *matrix_col(&km->centres, other);

			rank[c] += size[other] && (other < c ? first <= *centre : first < *centre);
		}
		memcpy(matrix_col(&sorted, rank[c]), centre, points->rows * sizeof(double));
		sorted.cols++;
	}
	for (size_t i = 0; i < points->cols; i++)
		km->cluster[i] = rank[km->cluster[i]];
	matrix_destroy(&km->centres);
	km->centres = sorted;
	km->k = sorted.cols;
	free(rank);
}

static struct kmeans lloyd(const struct matrix *points, size_t k, struct rng *rng)
{
	struct kmeans km = {
		.cluster = xcalloc(points->cols, sizeof(size_t)),
		.centres = matrix_create(points->rows, k),
	};
	double *size = vector_create(k);
	int steps = 0;

	place_centres(points, k, rng, &km);
	assign(points, &km);
	do {
		move_centres(points, &km, size);
	} while (++steps < MAX_STEPS && assign(points, &km));
	renumber(points, &km, size);
	free(size);
	return km;
}

int kmeans_fit(const struct matrix *points, size_t k, uint64_t seed, struct kmeans *out)
{
	size_t nr = points->rows * points->cols;
	struct rng rng;

	*out = (struct kmeans){};
	if (!k || !nr || !isfinite(vector_dot(points->data, points->data, nr)))
		return -EDOM;
	if (k > points->cols)
		k = points->cols;
	rng_seed(&rng, seed);
	*out = lloyd(points, k, &rng);
	for (int start = 1; k > 1 && start < STARTS; start++) {
		struct kmeans km = lloyd(points, k, &rng);

		if (km.inertia < out->inertia) {
			kmeans_clear(out);
			*out = km;
		} else {
			kmeans_clear(&km);
		}
	}
	return 0;
}

/* Rousseeuw's: 0 for a point that is alone in its cluster. */
static double silhouette_of(const struct matrix *points, const struct kmeans *km, size_t at)
{
	double *sum = vector_create(2 * km->k), *size = sum + km->k;
	size_t own = km->cluster[at];
	double within, between = INFINITY;

	for (size_t i = 0; i < points->cols; i++) {
		sum[km->cluster[i]] += sqrt(distance_sq(matrix_col(points, at),
							matrix_col(points, i), points->rows));
		size[km->cluster[i]] += i != at;
	}
	for (size_t c = 0; c < km->k; c++)
		if (c != own)
			between = fmin(between, sum[c] / size[c]);
	within = size[own] ? sum[own] / size[own] : between;
	free(sum);
	return within == between ? 0 : (between - within) / fmax(within, between);
}

double kmeans_silhouette(const struct matrix *points, const struct kmeans *km)
{
	size_t nr = points->cols < SILHOUETTE_POINTS ? points->cols : SILHOUETTE_POINTS;
	double sum = 0;

	if (km->k < 2)
		return NAN;
	for (size_t i = 0; i < nr; i++)
		sum += silhouette_of(points, km, i * points->cols / nr);
	return sum / (double)nr;
}

int kmeans_fit_best(const struct matrix *points, size_t max_k, uint64_t seed, struct kmeans *out)
{
	int ret = kmeans_fit(points, 1, seed, out);
	double best = MIN_SILHOUETTE;

	for (size_t k = 2; !ret && k <= max_k && k < points->cols; k++) {
		struct kmeans km;
		double score;

		ret = kmeans_fit(points, k, seed, &km);
		score = kmeans_silhouette(points, &km);
		if (score > best) {
			best = score;
			kmeans_clear(out);
			*out = km;
		} else {
			kmeans_clear(&km);
		}
	}
	return ret;
}

void kmeans_clear(struct kmeans *km)
{
	free(km->cluster);
	matrix_destroy(&km->centres);
	*km = (struct kmeans){};
}
