// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/kmeans.h"
#include "math/knee.h"

#define SPAN 0.2
#define MIN_WINDOW 3
/* The work is the scores times the window. */
#define MAX_WINDOW 401

void knee_smooth(const double *y, size_t n, size_t window, double *smooth)
{
	for (size_t i = 0; i < n; i++) {
		size_t first = i < window / 2 ? 0 : i - window / 2;
		double reach, sum = 0, sx = 0, sxx = 0, sy = 0, sxy = 0, spread;

		first = first + window > n ? n - window : first;
		reach = fmax((double)(i - first), (double)(first + window - 1 - i));
		for (size_t k = first; k < first + window; k++) {
			double x = (double)k - (double)i, d = fabs(x) / reach;
			double base = 1 - d * d * d, weight = base * base * base;

			sum += weight;
			sx += weight * x;
			sxx += weight * x * x;
			sy += weight * y[k];
			sxy += weight * x * y[k];
		}
		spread = sum * sxx - sx * sx;
		smooth[i] = spread > 0 ? (sxx * sy - sx * sxy) / spread : sy / sum;
	}
}

/* The fall from one score to the next above which it is steep; NAN if all are alike. */
static double steep_fall(double *falls, size_t n, double top)
{
	double boundary = NAN;
	struct kmeans km;

	if (kmeans_fit(&(struct matrix){ 1, n, falls }, 2, 1, &km))
		return NAN;
	if (km.k == 2 && km.centres.data[1] - km.centres.data[0] > 1e-9 * top)
		boundary = (km.centres.data[0] + km.centres.data[1]) / 2;
	kmeans_clear(&km);
	return boundary;
}

/* The end of the steep stretch that falls furthest, or 0. */
static size_t end_of_steep(const double *falls, size_t n, double steep)
{
	double drop = 0, furthest = 0;
	size_t end = 0;

	for (size_t i = 0; i < n; i++) {
		drop = falls[i] > steep ? drop + falls[i] : 0;
		if (drop > furthest) {
			furthest = drop;
			end = i + 1;
		}
	}
	return end;
}

static size_t find_knee(const double *scores, size_t n)
{
	size_t window = (size_t)fmin(fmax(SPAN * (double)n, MIN_WINDOW), MAX_WINDOW) | 1, end;
	double *falls = vector_create(n), steep;

	knee_smooth(scores, n, window, falls);
	for (size_t i = 0; i + 1 < n; i++)
		falls[i] -= falls[i + 1];
	steep = steep_fall(falls, n - 1, scores[0]);
	end = end_of_steep(falls, n - 1, steep);
	free(falls);
	/* Smoothing carries a cliff on into the plain below it: go back to its foot. */
	while (end && !(scores[end - 1] - scores[end] > steep))
		end--;
	return end ?: n;
}

size_t knee_find(const double *scores, size_t n)
{
	size_t kept = n < MIN_WINDOW ? n : find_knee(scores, n);

	while (kept && !(scores[kept - 1] > 0))
		kept--;
	return kept;
}
