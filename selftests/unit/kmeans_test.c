// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "ktap.h"
#include "math/kmeans.h"
#include "math/rng.h"

#define NO_SKLEARN 4

static void check_case(char *text)
{
	size_t rows = strtoul(text, &text, 10), cols = strtoul(text, &text, 10);
	size_t k = strtoul(text, &text, 10), misplaced = 0;
	double inertia = strtod(text, &text), silhouette = strtod(text, &text);
	struct matrix points = matrix_create(rows, cols);
	double *cluster = vector_create(cols);
	struct kmeans km;

	for (size_t i = 0; i < cols; i++) {
		cluster[i] = strtod(text, &text);
		for (size_t r = 0; r < rows; r++)
			matrix_col(&points, i)[r] = strtod(text, &text);
	}
	if (CHECK(!kmeans_fit_best(&points, 6, 1, &km)) && CHECK_EQ(km.k, k)) {
		CHECK_NEAR(km.inertia, inertia, 1e-9 * inertia);
		CHECK_NEAR(kmeans_silhouette(&points, &km), silhouette, 1e-7);
		for (size_t i = 0; i < cols; i++)
			misplaced += (double)km.cluster[i] != cluster[i];
		CHECK_EQ(misplaced, 0);
	}
	kmeans_clear(&km);
	matrix_destroy(&points);
	free(cluster);
}

static void agrees_with_scikit_learn(void)
{
	/* NOLINTNEXTLINE(cert-env33-c): the command is a constant */
	FILE *cases = popen("OMP_NUM_THREADS=1 python3 selftests/unit/kmeans_reference.py", "r");
	char *line = NULL;
	size_t size = 0;
	int status;

	if (!CHECK(cases))
		return;
	while (getline(&line, &size, cases) > 0)
		check_case(line);
	free(line);
	status = pclose(cases);
	if (WEXITSTATUS(status) == NO_SKLEARN)
		ktap_skip("needs python3-sklearn");
	else
		CHECK_EQ(status, 0);
}

static void equal_points_share_a_cluster(void)
{
	double values[] = { 5, 1, 5, 5, 1 };
	struct matrix points = { 1, 5, values };
	struct kmeans km;

	CHECK(!kmeans_fit(&points, 9, 1, &km) && km.k == 2 && km.inertia == 0);
	CHECK(km.cluster[0] == 1 && km.cluster[1] == 0 && km.centres.data[1] == 5);
	kmeans_clear(&km);
	values[3] = NAN;
	CHECK_EQ(kmeans_fit_best(&points, 3, 1, &km), -EDOM);
	points.cols = 0;
	CHECK_EQ(kmeans_fit(&points, 2, 1, &km), -EDOM);
}

static void noise_is_one_cluster(void)
{
	struct matrix points = matrix_create(12, 100);
	struct kmeans km;
	struct rng rng;

	rng_seed(&rng, 1);
	for (size_t i = 0; i < points.rows * points.cols; i++)
		points.data[i] = rng_normal(&rng);
	CHECK(!kmeans_fit_best(&points, 6, 1, &km) && km.k == 1);
	kmeans_clear(&km);
	matrix_destroy(&points);
}

int main(void)
{
	RUN(agrees_with_scikit_learn);
	RUN(equal_points_share_a_cluster);
	RUN(noise_is_one_cluster);
	return ktap_done();
}
