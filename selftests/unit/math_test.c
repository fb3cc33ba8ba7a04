// SPDX-License-Identifier: GPL-2.0
/* The numerical routines, against what math_reference.py gets from scipy and scikit-learn. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ktap.h"
#include "math/distribution.h"
#include "math/fdr.h"
#include "math/forest.h"
#include "math/knee.h"
#include "math/linkage.h"
#include "math/lsq.h"
#include "math/mann_whitney.h"
#include "math/nnls.h"
#include "math/outlier.h"
#include "math/ridge.h"
#include "math/rng.h"
#include "math/shift.h"
#include "math/summary.h"
#include "util/alloc.h"

#define MAX_ARRAYS 4
#define NO_SCIPY 4

/* A line of the script: arrays, each a length and its values. The last is the answer. */
struct line {
	double *v[MAX_ARRAYS];
	size_t n[MAX_ARRAYS];
};

static void parse_line(char *text, struct line *line)
{
	for (int k = 0; k < MAX_ARRAYS; k++) {
		line->n[k] = strtoul(text, &text, 10);
		line->v[k] = vector_create(line->n[k]);
		for (size_t i = 0; i < line->n[k]; i++)
			line->v[k][i] = strtod(text, &text);
	}
}

static FILE *start_reference(const char *topic, pid_t *pid)
{
	int ends[2];

	if (pipe(ends))
		abort();
	*pid = fork();
	if (!*pid) {
		dup2(ends[1], STDOUT_FILENO);
		execlp("python3", "python3", "selftests/unit/math_reference.py", topic, NULL);
		_exit(NO_SCIPY);
	}
	close(ends[1]);
	return fdopen(ends[0], "r");
}

static void against_scipy(const char *topic, void (*check)(const struct line *line))
{
	char *text = NULL;
	size_t size = 0;
	int status = -1;
	pid_t pid;
	FILE *cases = start_reference(topic, &pid);

	while (getline(&text, &size, cases) > 0) {
		struct line line;

		parse_line(text, &line);
		check(&line);
		for (int k = 0; k < MAX_ARRAYS; k++)
			free(line.v[k]);
	}
	free(text);
	fclose(cases);
	waitpid(pid, &status, 0);
	if (WIFEXITED(status) && WEXITSTATUS(status) == NO_SCIPY)
		ktap_skip("needs python3-scipy and python3-sklearn");
	else
		CHECK_EQ(status, 0);
}

#define CHECK_CLOSE(got, want) CHECK_NEAR(got, want, 1e-7 * fabs(want) + 1e-300)

static void check_nnls(const struct line *l)
{
	struct matrix x = { l->n[1], l->n[0] / l->n[1], l->v[0] };
	double *w = vector_create(x.cols), *y = l->v[1], error = 0;

	CHECK_EQ(nnls_fit(&x, y, l->n[2] ? l->v[2] : NULL, w), 0);
	for (size_t j = 0; j < x.cols; j++) {
		CHECK(w[j] >= 0);
		vector_add(y, -w[j], matrix_col(&x, j), x.rows);
		error += l->n[2] ? l->v[2][j] * w[j] * w[j] : 0;
	}
	/* Repeated columns leave the weights open, but not the error. */
	CHECK_NEAR(sqrt(error + vector_dot(y, y, x.rows)), l->v[3][0], 1e-6);
	free(w);
}

static void check_lsq(const struct line *l)
{
	struct matrix x = { l->n[1], l->n[0] / l->n[1], l->v[0] };
	struct estimate e = lsq_coefficient(&x, l->v[1], l->v[2]);

	CHECK_CLOSE(e.value, l->v[3][0]);
	CHECK_CLOSE(e.se, l->v[3][1]);
}

static void check_distributions(const struct line *l)
{
	const double *in = l->v[0], *want = l->v[3];

	CHECK_CLOSE(t_tail(in[0], in[1]), want[0]);
	CHECK_CLOSE(t_quantile(0.975, in[1]), want[1]);
	CHECK_CLOSE(fisher_tail((size_t)in[2], 30, (size_t)in[3], 20), want[2]);
}

static void check_ranks(const struct line *l)
{
	struct mann_whitney got = mann_whitney_test(l->v[0], l->n[0], l->v[1], l->n[1]);

	CHECK_CLOSE(got.p, l->v[3][0]);
	CHECK_NEAR(got.delta, l->v[3][1], 1e-12);
}

static void rank_tests_agree(void)
{
	against_scipy("ranks", check_ranks);
}

static void check_samples(const struct line *l)
{
	const double *a = l->v[0], *b = l->v[1], *want = l->v[3];
	struct estimate hl = shift_hodges_lehmann(a, l->n[0], b, l->n[1]);

	CHECK_CLOSE(summary_sd(a, l->n[0]), want[0]);
	CHECK_CLOSE(summary_mad(a, l->n[0]), want[1]);
	CHECK_CLOSE(summary_trimmed_mean(a, l->n[0], 0.2), want[2]);
	CHECK_CLOSE(shift_welch(a, l->n[0], b, l->n[1]).p, want[3]);
	CHECK_CLOSE(shift_pooled(a, l->n[0], b, l->n[1]).p, want[4]);
	CHECK_CLOSE(hl.value, want[5]);
	CHECK_CLOSE(hl.low, want[6]);
	CHECK_CLOSE(hl.high, want[7]);
}

static void check_p_values(const struct line *l)
{
	struct matrix x = { l->n[1], l->n[3], l->v[0] };
	double *p = vector_create(x.cols);

	CHECK_EQ(lsq_p_values(&x, l->v[1], p), 0);
	for (size_t j = 0; j < x.cols; j++)
		CHECK_CLOSE(p[j], l->v[3][j]);
	free(p);
}

static size_t *first_columns(size_t n)
{
	size_t *cols = xcalloc(n, sizeof(*cols));

	for (size_t j = 0; j < n; j++)
		cols[j] = j;
	return cols;
}

/* The answer is the weights, the constant, their penalty, and the best penalty. */
static void check_ridge(const struct line *l)
{
	struct matrix x = { l->n[1], l->n[0] / l->n[1], l->v[0] };
	size_t *cols = first_columns(x.cols);
	struct ridge_problem problem = { &x, cols, x.cols, l->v[1], l->v[2] };
	double *w = vector_create(x.cols + 1), *want = l->v[3];

	ridge_fit(&problem, want[x.cols + 1], w);
	for (size_t j = 0; j <= x.cols; j++)
		CHECK_NEAR(w[j], want[j], 1e-5 * fabs(want[j]));
	if (!isnan(want[x.cols + 2]))
		CHECK_CLOSE(ridge_penalty(&problem), want[x.cols + 2]);
	free(w);
	free(cols);
}

/* The values have a standard deviation of about 1. */
static void check_forest(const struct line *l)
{
	struct matrix x = { l->n[1], l->n[0] / l->n[1], l->v[0] };
	struct matrix new = { l->n[2] / x.cols, x.cols, l->v[2] };
	size_t *cols = first_columns(x.cols);
	struct forest forest;
	double error = 0;

	forest_fit(&forest, &x, l->v[1], &(struct forest_options){ cols, x.cols, 400, 1 });
	for (size_t i = 0; i < new.rows; i++)
		error += fabs(forest_predict(&forest, &new, i) - l->v[3][i]) / (double)new.rows;
	CHECK_NEAR(error, 0, 0.03);
	for (size_t j = 0; j < x.cols; j++)
		CHECK_NEAR(forest.importance[j], l->v[3][new.rows + j], 0.02);
	forest_clear(&forest);
	free(cols);
}

static void check_linkage(const struct line *l)
{
	struct matrix x = { l->n[0] / l->n[3], l->n[3], l->v[0] };
	size_t *cluster;

	for (size_t j = 0; j < x.cols; j++)
		linkage_rank(matrix_col(&x, j), x.rows);
	CHECK_CLOSE(vector_dot(matrix_col(&x, 0), matrix_col(&x, 1), x.rows), l->v[1][0]);
	cluster = linkage_cluster(&x, 0.7);
	for (size_t j = 0; j < x.cols; j++)
		CHECK_EQ(cluster[j], l->v[3][j]);
	free(cluster);
}

static void check_loess(const struct line *l)
{
	double *smooth = vector_create(l->n[0]);

	knee_smooth(l->v[0], l->n[0], (size_t)l->v[1][0], smooth);
	for (size_t i = 0; i < l->n[0]; i++)
		CHECK_CLOSE(smooth[i], l->v[3][i]);
	free(smooth);
}

static void nnls_agrees(void)
{
	against_scipy("nnls", check_nnls);
}

static void least_squares_agrees(void)
{
	against_scipy("lsq", check_lsq);
}

static void distributions_agree(void)
{
	against_scipy("distributions", check_distributions);
}

static void sample_statistics_agree(void)
{
	against_scipy("samples", check_samples);
}

static void p_values_agree(void)
{
	against_scipy("p_values", check_p_values);
}

static void ridge_agrees(void)
{
	against_scipy("ridge", check_ridge);
}

static void forest_agrees(void)
{
	against_scipy("forest", check_forest);
}

static void clusters_agree(void)
{
	against_scipy("linkage", check_linkage);
}

static void loess_agrees(void)
{
	against_scipy("loess", check_loess);
}

static void a_knee_is_at_the_foot_of_a_cliff(void)
{
	const double same[] = { 2, 2, 2, 2 }, zeros[] = { 0, 0, 0, 0 }, line[] = { 4, 3, 2, 1 };
	double scores[60];

	for (size_t high = 1; high < 60; high++) {
		for (size_t i = 0; i < 60; i++)
			scores[i] = (i < high ? 5 : 1) - 0.003 * (double)i;
		CHECK_EQ(knee_find(scores, 60), high);
	}
	CHECK_EQ(knee_find(same, 4), 4);
	CHECK_EQ(knee_find(line, 4), 4);
	CHECK_EQ(knee_find(zeros, 4), 0);
	CHECK_EQ(knee_find(same, 0), 0);
}

/* The first is SplitMix64's published output for a seed of 0. */
static void rng_sequence_is_fixed(void)
{
	static const uint64_t below[] = { 535, 700, 679 };
	struct rng rng;

	rng_seed(&rng, 0);
	CHECK(rng_next(&rng) == 0xe220a8397b1dcdafULL);
	rng_seed(&rng, 0);
	for (int i = 0; i < 3; i++)
		CHECK_EQ(rng_below(&rng, 1000), below[i]);
}

static void fdr_steps_up(void)
{
	/* The second fails its own bound of 0.02, and is carried by the third. */
	const double p[] = { 0.029, 0.5, NAN, 0.001, 0.025, 0.045 };

	CHECK_EQ(fdr_cutoff(p, 6, 0.05), 0.029);
	CHECK_EQ(fdr_cutoff(p, 6, 0.001), -1);
}

static void outliers_lie_beyond_the_fence(void)
{
	const double x[] = { 9, NAN, 10, 11, 1000, 10, NAN };
	struct fence fence = outlier_fence(x, 7, 2, 0);

	CHECK_EQ(fence.centre, 10);
	CHECK_NEAR(fence.margin, 2 * 1.4826, 1e-3);
	fence = outlier_fence(x, 7, 2, 5);
	CHECK_EQ(outlier_excess(fence, 1000), 985);
	CHECK_EQ(outlier_excess(fence, 0), -5);
	CHECK_EQ(outlier_excess(fence, 15), 0);
	CHECK_EQ(outlier_excess(fence, NAN), 0);
}

static void degenerate_input_is_refused(void)
{
	double values[] = { 1, 2, NAN }, same[] = { 2, 2, 2 }, w;
	struct matrix x = { 3, 1, values }, constant = { 3, 1, same };

	CHECK_EQ(nnls_fit(&x, same, NULL, &w), -EDOM);
	CHECK(isnan(lsq_coefficient(&constant, same, same).value));
	CHECK(isnan(shift_hodges_lehmann(values, 1, same, 1).low));
	CHECK_EQ(shift_hodges_lehmann(values, 1, same, 1).value, 1);
	CHECK(isnan(summary_r2(same, same, 3)));
}

int main(void)
{
	RUN(nnls_agrees);
	RUN(least_squares_agrees);
	RUN(distributions_agree);
	RUN(sample_statistics_agree);
	RUN(rank_tests_agree);
	RUN(p_values_agree);
	RUN(ridge_agrees);
	RUN(forest_agrees);
	RUN(clusters_agree);
	RUN(loess_agrees);
	RUN(a_knee_is_at_the_foot_of_a_cliff);
	RUN(rng_sequence_is_fixed);
	RUN(fdr_steps_up);
	RUN(outliers_lie_beyond_the_fence);
	RUN(degenerate_input_is_refused);
	return ktap_done();
}
