/* SPDX-License-Identifier: GPL-2.0 */
/* k-means. A point is a column of the matrix, so n values are a matrix of 1 row and n columns. */
#ifndef FNCOST_MATH_KMEANS_H
#define FNCOST_MATH_KMEANS_H

#include <stdint.h>

#include "math/matrix.h"

/* No cluster is empty, and they are in ascending order of their centres' first coordinate. */
struct kmeans {
	size_t k;
	size_t *cluster;	/* of each point */
	struct matrix centres;	/* a column for each cluster */
	double inertia;		/* the sum of the squared distances to the centres */
};

/*
 * The best of ten runs of Lloyd's method from k-means++ starts. There are fewer
 * than @k clusters if there are fewer distinct points. Returns -EDOM, and no
 * clusters, if @k is 0, there is no point or one is not finite.
 */
int kmeans_fit(const struct matrix *points, size_t k, uint64_t seed, struct kmeans *out);
/*
 * The same for the k up to @max_k with the best silhouette. It is 1 if none
 * passes 0.25, below which Kaufman and Rousseeuw see no structure.
 */
int kmeans_fit_best(const struct matrix *points, size_t max_k, uint64_t seed, struct kmeans *out);
void kmeans_clear(struct kmeans *km);

/* The mean silhouette of the points, or of 512 evenly spaced ones; NAN for one cluster. */
double kmeans_silhouette(const struct matrix *points, const struct kmeans *km);

#endif
