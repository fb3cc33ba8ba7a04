// SPDX-License-Identifier: GPL-2.0
/* Those of Shahedi et al., arXiv 2411.17548. */
#include <math.h>
#include <stdlib.h>

#include "analysis/model/criteria.h"
#include "analysis/model/significance.h"
#include "math/api.h"
#include "util/api.h"

/* Each bin is this much above the last, so that neither the unit nor a little noise counts. */
#define BIN_RATIO 1.05
#define MIN_CORRELATION 0.7

struct request {
	const struct dataset *data;
	const double *static_scores;
};

/* Each run's self time, or else its calls, as the middle of its bin. Ascending. */
static double *binned(const struct dataset *data, size_t col)
{
	size_t rows = data->calls.rows;
	bool timed = data->self_s.data && !isnan(matrix_col(&data->self_s, col)[0]);
	double *x = vector_copy(matrix_col(timed ? &data->self_s : &data->calls, col), rows);
	double anchor;

	summary_sort(x, rows);
	/* A steady function lies in the middle of a bin, and not across the edge of two. */
	anchor = x[rows / 2] ?: x[rows - 1];
	for (size_t i = 0; i < rows; i++)
		if (x[i])
			x[i] = pow(BIN_RATIO, round(log(x[i] / anchor) / log(BIN_RATIO)));
	return x;
}

static double entropy(const struct request *req, size_t col)
{
	size_t rows = req->data->calls.rows;
	double *x = binned(req->data, col), bits = 0;

	for (size_t first = 0, end = 0; first < rows; first = end) {
		double share;

		while (++end < rows && x[end] == x[first])
			;
		share = (double)(end - first) / (double)rows;
		bits -= share * log2(share);
	}
	free(x);
	return bits;
}

static double variation(const struct request *req, size_t col)
{
	size_t rows = req->data->calls.rows;
	double *x = binned(req->data, col), cov = summary_sd(x, rows) / summary_mean(x, rows);

	free(x);
	return cov;
}

static double static_score(const struct request *req, size_t col)
{
	return req->static_scores[req->data->functions[col]];
}

static struct columns before_knee(const struct request *req,
				  double (*score)(const struct request *req, size_t col))
{
	struct columns columns = columns_all(req->data);
	double *scores = vector_create(columns.nr);

	columns_sort_cheapest(&columns, req->data);
	for (size_t k = 0; k < columns.nr; k++)
		scores[k] = fmax(0, score(req, columns.items[k]));
	columns_sort(&columns, scores);
	columns.nr = knee_find(scores, columns.nr);
	free(scores);
	return columns;
}

/* The cheapest of each cluster, the largest clusters first. */
static struct columns uncorrelated(const struct dataset *data)
{
	struct columns columns = columns_varying(data);
	struct matrix ranks = matrix_create(data->calls.rows, columns.nr);
	double *sizes = vector_create(columns.nr);
	size_t *cluster, nr = 0;

	columns_sort_cheapest(&columns, data);
	for (size_t k = 0; k < columns.nr; k++) {
		vector_add(matrix_col(&ranks, k), 1, matrix_col(&data->calls, columns.items[k]),
			   ranks.rows);
		linkage_rank(matrix_col(&ranks, k), ranks.rows);
	}
	cluster = linkage_cluster(&ranks, MIN_CORRELATION);
	for (size_t k = 0; k < columns.nr; k++) {
		sizes[cluster[k]]++;
		nr += cluster[k] == k;
	}
	columns_sort(&columns, sizes);
	columns.nr = nr;
	free(cluster);
	free(sizes);
	matrix_destroy(&ranks);
	return columns;
}

/* A criterion either scores each function, or chooses among them all. */
static const struct {
	const char *name;
	double (*score)(const struct request *req, size_t col);
	struct columns (*choose)(const struct dataset *data);
} table[NR_CRITERIA] = {
	[CRITERION_AUTO]	 = { .name = "auto" },
	[CRITERION_ENTROPY]	 = { "entropy", .score = entropy },
	[CRITERION_COV]		 = { "cov", .score = variation },
	[CRITERION_CORRELATION]	 = { "correlation", .choose = uncorrelated },
	[CRITERION_SIGNIFICANCE] = { "significance", .choose = significance_choose },
	[CRITERION_STATIC]	 = { "static", .score = static_score },
	[CRITERION_ALL]		 = { "all", .choose = columns_all },
};

const char *criterion_name(enum criterion criterion)
{
	return table[criterion].name;
}

char *criteria_name(unsigned int criteria)
{
	struct strlist names = {};
	char *name;

	for (enum criterion c = 0; c < NR_CRITERIA; c++)
		if (criteria & CRITERION_BIT(c))
			strlist_add(&names, table[c].name);
	name = strlist_join(&names, "+");
	strlist_clear(&names);
	return name;
}

struct columns criterion_choose(enum criterion criterion, const struct dataset *data,
				const double *static_scores)
{
	if (table[criterion].choose)
		return table[criterion].choose(data);
	return before_knee(&(struct request){ data, static_scores }, table[criterion].score);
}
