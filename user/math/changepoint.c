// SPDX-License-Identifier: GPL-2.0
/*
 * Optimal partitioning (Jackson and others, 2005) with a light penalty proposes
 * too many changes. The weakest is then dropped until each passes a t-test.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "math/changepoint.h"
#include "math/distribution.h"
#include "math/matrix.h"
#include "math/outlier.h"
#include "math/summary.h"
#include "util/api.h"

#define SPIKE_SDS 4
#define NOISE_WINDOW 10
/* A level has three values, or two at either end of the series. */
#define MIN_LEVEL 3
/* Bounds the search. A longer level is proposed in pieces, which then fail the test. */
#define MAX_LEVEL 400
/* What a known sd is worth, in degrees of freedom. */
#define KNOWN_DF 2
/* The sd of normal values, over the median distance between two of them. */
#define SD_PER_DISTANCE 1.048

/* From the distances between neighbours, which a step hardly affects. */
static double noise_sd(const double *distance, size_t n)
{
	double median = summary_median(distance, n);

	/* Most neighbours are equal where results are rounded. */
	return SD_PER_DISTANCE * (median > 0 ? median : summary_trimmed_mean(distance, n, 0.1));
}

static double *distances(const double *x, size_t n)
{
	double *distance = vector_create(n);

	for (size_t i = 0; i + 1 < n; i++)
		distance[i] = fabs(x[i + 1] - x[i]);
	return distance;
}

/* How far @value is outside the range from @low to @high. */
static double distance_from(double value, double low, double high)
{
	return fmax(value - high, low - value);
}

/* Whether the values from @from up to @to are far from both sides, and nearer to each other. */
static bool stand_apart(const double *x, size_t n, size_t from, size_t to, double sd)
{
	size_t before = from < MIN_LEVEL ? from : MIN_LEVEL;
	size_t after = n - to < MIN_LEVEL ? n - to : MIN_LEVEL;
	double low = x[from], high = x[from], gap = INFINITY;

	for (size_t i = from; i < to; i++) {
		low = fmin(low, x[i]);
		high = fmax(high, x[i]);
	}
	if (before)
		gap = distance_from(summary_median(x + from - before, before), low, high);
	if (after)
		gap = fmin(gap, distance_from(summary_median(x + to, after), low, high));
	return (before || after) && gap > fmax(high - low, SPIKE_SDS * sd);
}

/* A short level may be noisier than the rest. Its values are then no spikes, or none would stay. */
static void spare_short_levels(const double *x, size_t n, double sd, bool *spike)
{
	for (size_t from = 0; from < n; from++)
		for (size_t to = from + MIN_LEVEL - 1; to <= n && to < from + 2 * MIN_LEVEL; to++)
			if ((to - from >= MIN_LEVEL || !from || to == n) &&
			    memchr(spike + from, true, to - from) && stand_apart(x, n, from, to, sd))
				memset(spike + from, 0, to - from);
}

void changepoint_mark_spikes(const double *x, size_t n, bool *spike)
{
	double *distance, overall;

	memset(spike, 0, n * sizeof(*spike));
	if (n < CHANGEPOINT_MIN_VALUES)
		return;
	distance = distances(x, n);
	overall = noise_sd(distance, n - 1);
	for (size_t i = 0; i < n; i++) {
		size_t from = i > NOISE_WINDOW ? i - NOISE_WINDOW : 0;
		size_t to = i + NOISE_WINDOW < n ? i + NOISE_WINDOW : n - 1;
		double level = i < 2 || i + 2 >= n ? summary_median(i < 2 ? x : x + n - 3, 3) :
						     summary_median(x + i - 2, 5);
		double sd = fmax(overall, noise_sd(distance + from, to - from));

		spike[i] = outlier_excess((struct fence){ level, SPIKE_SDS * sd }, x[i]);
	}
	spare_short_levels(x, n, overall, spike);
	free(distance);
}

/* Running sums make any stretch's statistics cost the same. */
struct sums {
	long double x, xx, ix;
	long double lagged;	/* of each value times the one before */
};

struct search {
	const struct changepoint_options *options;
	size_t n;
	double centre;
	struct sums *sums;	/* of the centred values before each index */
	double least_variance;	/* below which rounding decides */
};

static long double sum_of(const struct search *s, size_t from, size_t to)
{
	return s->sums[to].x - s->sums[from].x;
}

/* What fitting a mean takes off the sum of squares. */
static double gain(const struct search *s, size_t from, size_t to)
{
	return (double)(sum_of(s, from, to) * sum_of(s, from, to) / (to - from));
}

struct level {
	double mean;
	double squares;		/* about the mean, like the next */
	double lagged;
};

static struct level level_of(const struct search *s, size_t from, size_t to)
{
	long double mean = sum_of(s, from, to) / (to - from);

	return (struct level){
		(double)mean,
		(double)(s->sums[to].xx - s->sums[from].xx - mean * sum_of(s, from, to)),
		(double)(s->sums[to].lagged - s->sums[from + 1].lagged + (to - from - 1) * mean * mean -
			 mean * (sum_of(s, from + 1, to) + sum_of(s, from, to - 1))),
	};
}

/* The sum of squares about a straight line. */
static double line_squares(const struct search *s, size_t from, size_t to)
{
	long double n = to - from, middle = (from + to - 1) / 2.0L;
	long double tx = s->sums[to].ix - s->sums[from].ix - middle * sum_of(s, from, to);

	return level_of(s, from, to).squares - (double)(12 * tx * tx / (n * (n * n - 1)));
}

/*
 * How much first-order autocorrelation widens the variance of a mean. Fitting
 * two parameters to n values biases the estimate down by about (2 + 3 rho) / n.
 */
static double inflation(double lagged, double squares, double n)
{
	double rho = squares > 0 ? lagged / squares : 0;

	rho = fmin(fmax(rho + (2 + 3 * rho) / n, 0), 1 - 1 / n);
	return (1 + rho) / (1 - rho);
}

static bool is_large(const struct search *s, double before, double after)
{
	/* A step of exactly the least size counts. */
	double least = s->options->least_ratio * (1 - 1e-9);

	if (s->options->logs)
		return fabs(expm1(after - before)) >= least;
	return fabs(after - before) >= least * fabs(before + s->centre);
}

/* The p of a change; or at least alpha if it is too small, or a slope fits better. */
static double weakness(const struct search *s, size_t from, size_t at, size_t to)
{
	struct level a = level_of(s, from, at), b = level_of(s, at, to);
	double n = (double)(to - from), df = n - 2, squares = a.squares + b.squares;
	double pooled = squares * inflation(a.lagged + b.lagged, squares, n), variance, p;

	if (s->options->known_sd > 0) {
		pooled += KNOWN_DF * s->options->known_sd * s->options->known_sd;
		df += KNOWN_DF;
	}
	variance = fmax(pooled / df, s->least_variance) * n / (double)(at - from) / (double)(to - at);
	p = 2 * t_tail(fabs(b.mean - a.mean) / sqrt(variance), df);
	if (!is_large(s, a.mean, b.mean) || line_squares(s, from, to) < squares)
		return p + s->options->alpha;
	return p * (double)(s->n - 3);
}

static size_t least_length(const struct search *s, size_t from, size_t to)
{
	return MIN_LEVEL - (!from || to == s->n);
}

static size_t best_split(const struct search *s, size_t from, size_t at, size_t to)
{
	double best = gain(s, from, at) + gain(s, at, to);
	size_t low = at > from + MAX_LEVEL ? at - MAX_LEVEL : from + 1;

	for (size_t i = low, end = at + MAX_LEVEL; i < to && i < end; i++) {
		if (i - from < least_length(s, from, i) || to - i < least_length(s, i, to) ||
		    gain(s, from, i) + gain(s, i, to) <= best)
			continue;
		best = gain(s, from, i) + gain(s, i, to);
		at = i;
	}
	return at;
}

/* Returns the edges of the levels, from 0 to n, and sets their number. */
static struct changepoint *propose(const struct search *s, double penalty, size_t *nr)
{
	size_t *start = xcalloc(s->n + 1, sizeof(*start)), at = s->n;
	double *cost = vector_create(s->n + 1);
	struct changepoint *edges;

	for (size_t to = 1; to <= s->n; to++) {
		cost[to] = INFINITY;
		for (size_t from = to > MAX_LEVEL ? to - MAX_LEVEL : 0;
		     to - from >= least_length(s, from, to); from++) {
			double with = cost[from] - gain(s, from, to) + penalty;

			if (with < cost[to]) {
				cost[to] = with;
				start[to] = from;
			}
		}
	}
	for (*nr = 1; at; at = start[at])
		++*nr;
	edges = xcalloc(*nr, sizeof(*edges));
	at = s->n;
	for (size_t i = *nr; i--; at = start[at])
		edges[i].at = at;
	free(cost);
	free(start);
	return edges;
}

static void test_edges(const struct search *s, struct changepoint *edges, size_t nr, size_t from,
		       size_t to)
{
	for (size_t i = from ?: 1; i < to && i + 1 < nr; i++)
		edges[i].p = weakness(s, edges[i - 1].at, edges[i].at, edges[i + 1].at);
}

static size_t prune(const struct search *s, struct changepoint *edges, size_t nr)
{
	test_edges(s, edges, nr, 1, nr);
	while (nr > 2) {
		size_t k = 1;

		for (size_t i = 2; i + 1 < nr; i++)
			if (edges[i].p > edges[k].p)
				k = i;
		if (edges[k].p < s->options->alpha)
			break;
		memmove(&edges[k], &edges[k + 1], (--nr - k) * sizeof(*edges));
		for (size_t i = (k - 1) ?: 1; i <= k && i + 1 < nr; i++)
			edges[i].at = best_split(s, edges[i - 1].at, edges[i].at, edges[i + 1].at);
		test_edges(s, edges, nr, k > 2 ? k - 2 : 1, k + 2);
	}
	return nr;
}

struct changepoint *changepoint_find(const double *x, size_t n,
				     const struct changepoint_options *options, size_t *nr)
{
	struct search s = { .options = options, .n = n };
	struct changepoint *edges;
	double *distance, sd;

	*nr = 0;
	if (n < CHANGEPOINT_MIN_VALUES || !(summary_sd(x, n) > 0))
		return NULL;
	s.centre = summary_mean(x, n);
	s.least_variance = pow(1e-5 * summary_sd(x, n), 2);
	s.sums = xcalloc(n + 1, sizeof(*s.sums));
	for (size_t i = 0; i < n; i++) {
		long double value = x[i] - s.centre, before = i ? x[i - 1] - s.centre : 0;

		s.sums[i + 1] = (struct sums){
			s.sums[i].x + value, s.sums[i].xx + value * value, s.sums[i].ix + i * value,
			s.sums[i].lagged + value * before,
		};
	}
	distance = distances(x, n);
	sd = noise_sd(distance, n - 1);
	/* Schwarz's penalty, for a place and a mean. */
	edges = propose(&s, 2 * log((double)n) * fmax(sd * sd, s.least_variance), nr);
	*nr = prune(&s, edges, *nr) - 2;
	memmove(edges, edges + 1, *nr * sizeof(*edges));
	free(distance);
	free(s.sums);
	return edges;
}

struct estimate changepoint_drift(const double *x, size_t n)
{
	double count = (double)n, middle = (count - 1) / 2, tt = count * (count * count - 1) / 12;
	double mean = summary_mean(x, n), slope = 0, squares = 0, lagged = 0, before = 0;

	if (n < CHANGEPOINT_MIN_VALUES)
		return estimate_point(NAN);
	for (size_t i = 0; i < n; i++)
		slope += ((double)i - middle) * (x[i] - mean) / tt;
	for (size_t i = 0; i < n; i++) {
		double residual = x[i] - mean - slope * ((double)i - middle);

		squares += residual * residual;
		lagged += residual * before;
		before = residual;
	}
	squares *= inflation(lagged, squares, count);
	return estimate_t(slope * (count - 1), sqrt(squares / (count - 2) / tt) * (count - 1),
			  count - 2);
}
