// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/run_table.h"
#include "math/api.h"
#include "util/api.h"

#define MAX_LEVELS 32
/* Outliers are pulled in to this many MADs, which takes a few runs a side to tell. */
#define HUBER_MADS 2.5
#define MIN_ROBUST_RUNS 4
#define ROBUST_ROUNDS 6
/* Any more are a second mode, and a median can fall in either. */
#define MAX_OUTLIER_SHARE 0.25

void sides_merge_notes(struct strlist *notes, const struct strlist *base,
		       const struct strlist *new)
{
	for (size_t i = 0; i < base->nr; i++)
		strlist_addf(notes, "%s: %s",
			     strlist_find(new, base->items[i]) < 0 ? "BASE" : "Both",
			     base->items[i]);
	for (size_t i = 0; i < new->nr; i++)
		if (strlist_find(base, new->items[i]) < 0)
			strlist_addf(notes, "NEW: %s", new->items[i]);
}

static const char *first_value(const struct runs *runs, const char *name)
{
	return (runs->nr ? run_param(runs->rec, runs->items[0], name) : NULL) ?: "";
}

/* Only parameters that both recordings have, and that no two keys hide, can be compared. */
static const char *param(const struct run_table *sides, size_t i, size_t k)
{
	const char *name = sides->runs[BASE].rec->param_names.items[k];

	if (strlist_find(&sides->runs[NEW].rec->param_names, name) < 0 ||
	    secret_keys_differ(first_value(&sides->runs[BASE], name),
			       first_value(&sides->runs[NEW], name)))
		return "";
	return run_param(run_table_rec(sides, i), run_table_run(sides, i), name) ?: "";
}

static size_t nr_params(const struct run_table *sides)
{
	return sides->runs[BASE].rec->param_names.nr;
}

static double number(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	return end != text && !*end && isfinite(value) ? value : NAN;
}

static bool same_value(const char *a, const char *b)
{
	return !strcmp(a, b) || number(a) == number(b);
}

static bool same_group(const struct run_table *sides, size_t a, size_t b)
{
	for (size_t k = 0; k < nr_params(sides); k++)
		if (!same_value(param(sides, a, k), param(sides, b, k)))
			return false;
	return true;
}

/* Returns how many pairs of a BASE run and a NEW run the groups hold. */
static size_t form_groups(struct run_table *sides)
{
	size_t *first = xcalloc(sides->nr + 1, sizeof(*first));
	size_t *unpaired = xcalloc(sides->nr + 1, sizeof(*unpaired));
	size_t pairs = 0;

	for (size_t i = 0; i < sides->nr; i++) {
		size_t g = 0;

		while (g < sides->nr_groups && !same_group(sides, first[g], i))
			g++;
		if (g == sides->nr_groups)
			first[sides->nr_groups++] = i;
		sides->group[i] = g;
		if (run_table_side(sides, i) == BASE) {
			unpaired[g]++;
		} else if (unpaired[g]) {
			unpaired[g]--;
			pairs++;
		}
	}
	free(unpaired);
	free(first);
	return pairs;
}

static double *add_covariate(struct matrix *m)
{
	m->data = xreallocarray(m->data, ++m->cols, m->rows * sizeof(double));
	return matrix_col(m, m->cols - 1);
}

/* A column for each value of a parameter that is not a number. */
static void add_levels(struct run_table *sides, size_t k)
{
	struct strlist seen = {};

	for (size_t i = 0; i < sides->nr && seen.nr < MAX_LEVELS; i++) {
		const char *level = param(sides, i, k);
		double *col;

		if (strlist_find(&seen, level) >= 0)
			continue;
		strlist_add(&seen, level);
		col = add_covariate(&sides->covariates);
		for (size_t j = 0; j < sides->nr; j++)
			col[j] = !strcmp(param(sides, j, k), level);
	}
	strlist_clear(&seen);
}

/* What a parameter does beyond the values that a side ran is anybody's guess. */
static bool ranges_overlap(const struct run_table *sides, const double *value)
{
	double low[] = { INFINITY, INFINITY }, high[] = { -INFINITY, -INFINITY };

	for (size_t i = 0; i < sides->nr; i++) {
		enum side side = run_table_side(sides, i);

		low[side] = fmin(low[side], value[i]);
		high[side] = fmax(high[side], value[i]);
	}
	return low[BASE] <= high[NEW] && low[NEW] <= high[BASE];
}

static void add_param(struct run_table *sides, size_t k)
{
	bool positive = true;
	double *col;

	for (size_t i = 0; i < sides->nr; i++) {
		double value = number(param(sides, i, k));

		if (isnan(value)) {
			add_levels(sides, k);
			return;
		}
		positive = positive && value > 0;
	}
	col = add_covariate(&sides->covariates);
	for (size_t i = 0; i < sides->nr; i++) {
		double value = number(param(sides, i, k));

		col[i] = positive ? log(value) : asinh(value);
	}
	if (!ranges_overlap(sides, col))
		sides->disjoint = sides->runs[BASE].rec->param_names.items[k];
}

void run_table_init(struct run_table *sides, struct runs base, struct runs new)
{
	double *constant;

	*sides = (struct run_table){ .runs = { base, new }, .nr = base.nr + new.nr };
	sides->group = xcalloc(sides->nr + 1, sizeof(*sides->group));
	if (2 * form_groups(sides) >= run_table_fewest(sides))
		return;
	sides->covariates.rows = sides->nr;
	constant = add_covariate(&sides->covariates);
	for (size_t i = 0; i < sides->nr; i++)
		constant[i] = 1;
	for (size_t k = 0; k < nr_params(sides); k++)
		add_param(sides, k);
}

void run_table_init_phase(struct run_table *sides, const struct recording *base,
			  const struct recording *new, enum phase phase)
{
	run_table_init(sides, runs_of_phase(base, phase), runs_of_phase(new, phase));
}

void run_table_init_known(struct run_table *sides, const struct run_table *from, const double *y)
{
	run_table_init(sides, runs_known(&from->runs[BASE], y),
		       runs_known(&from->runs[NEW], y + from->runs[BASE].nr));
	sides->same_boot = from->same_boot;
}

void run_table_clear(struct run_table *sides)
{
	runs_clear(&sides->runs[BASE]);
	runs_clear(&sides->runs[NEW]);
	free(sides->group);
	matrix_destroy(&sides->covariates);
}

size_t run_table_fewest(const struct run_table *sides)
{
	size_t base = sides->runs[BASE].nr, new = sides->runs[NEW].nr;

	return base < new ? base : new;
}

double *run_table_log_times(const struct run_table *sides)
{
	double *y = vector_create(sides->nr);

	for (size_t i = 0; i < sides->nr; i++)
		y[i] = log(run_table_run(sides, i)->time_s);
	return y;
}

double *run_table_log_calls(const struct run_table *sides, const int function[NR_SIDES])
{
	double *y = vector_create(sides->nr);

	for (size_t i = 0; i < sides->nr; i++) {
		int f = function[run_table_side(sides, i)];
		double calls = f < 0 ? 0 : totals_calls(&run_table_run(sides, i)->totals, f);

		y[i] = log(fmax(0.5, calls));
	}
	return y;
}

double *run_table_metric(const struct run_table *sides, const int metric[NR_SIDES])
{
	double *y = vector_create(sides->nr);

	for (size_t i = 0; i < sides->nr; i++)
		y[i] = run_metric(run_table_run(sides, i), metric[run_table_side(sides, i)]);
	return y;
}

/* Returns how many groups have a value. */
static size_t subtract_group_means(const struct run_table *sides, double *y)
{
	double *sum = vector_create(2 * sides->nr_groups), *count = sum + sides->nr_groups;
	size_t used = 0;

	for (size_t i = 0; i < sides->nr; i++) {
		if (isnan(y[i]))
			continue;
		used += !count[sides->group[i]];
		sum[sides->group[i]] += y[i];
		count[sides->group[i]]++;
	}
	for (size_t i = 0; i < sides->nr; i++)
		y[i] -= sum[sides->group[i]] / count[sides->group[i]];
	free(sum);
	return used;
}

static struct estimate paired_shift(const struct run_table *sides, const double *y)
{
	double *r = vector_create(2 * sides->nr), *t = r + sides->nr;
	double tt = 0, tr = 0, rr = 0, df = -1;

	for (size_t i = 0; i < sides->nr; i++) {
		r[i] = y[i];
		t[i] = isnan(y[i]) ? NAN : (double)run_table_side(sides, i);
	}
	subtract_group_means(sides, t);
	df -= (double)subtract_group_means(sides, r);
	for (size_t i = 0; i < sides->nr; i++) {
		if (isnan(y[i]))
			continue;
		tt += t[i] * t[i];
		tr += t[i] * r[i];
		rr += r[i] * r[i];
		df++;
	}
	free(r);
	return estimate_t(tr / tt, sqrt(fmax(0, rr - tr * tr / tt) / df / tt), df);
}

/* Copy @from for the runs whose @y is known, and return their number. */
static size_t pack(const struct run_table *sides, const double *y, const double *from, double *to)
{
	size_t nr = 0;

	for (size_t i = 0; i < sides->nr; i++)
		if (!isnan(y[i]))
			to[nr++] = from[i];
	return nr;
}

static struct estimate two_sample_shift(const struct run_table *sides, const double *y,
					typeof(shift_welch) *method)
{
	double *known = vector_create(sides->nr);
	size_t first = sides->runs[BASE].nr, nr_base = vector_known(known, y, first);
	size_t nr_new = vector_known(known + first, y + first, sides->runs[NEW].nr);
	struct estimate e = method(known, nr_base, known + first, nr_new);

	free(known);
	return e;
}

/*
 * Each side's mean at each setting of the parameters, in the place of its first run there;
 * for free(). Repeats share the error of the regression's shape, so they are one value.
 */
static double *group_means(const struct run_table *sides, const double *y)
{
	double *means = vector_create(sides->nr), *count = vector_create(sides->nr);
	size_t *first = xcalloc(NR_SIDES * sides->nr_groups + 1, sizeof(*first));

	for (size_t i = 0; i < sides->nr; i++) {
		size_t *at = &first[NR_SIDES * sides->group[i] + run_table_side(sides, i)];

		*at = *at ?: i + 1;
		means[*at - 1] += isnan(y[i]) ? 0 : y[i];
		count[*at - 1] += !isnan(y[i]);
	}
	for (size_t i = 0; i < sides->nr; i++)
		means[i] = count[i] ? means[i] / count[i] : NAN;
	free(first);
	free(count);
	return means;
}

static struct estimate regressed_shift(const struct run_table *sides, const double *y)
{
	double *means = group_means(sides, y), *known = vector_create(2 * sides->nr);
	double *side = known + sides->nr;
	struct matrix x = matrix_create(pack(sides, means, means, known), sides->covariates.cols);
	struct estimate e;

	for (size_t i = 0; i < sides->nr; i++)
		side[i] = run_table_side(sides, i);
	pack(sides, means, side, side);
	for (size_t j = 0; j < x.cols; j++)
		pack(sides, means, matrix_col(&sides->covariates, j), matrix_col(&x, j));
	e = lsq_coefficient(&x, side, known);
	matrix_destroy(&x);
	free(known);
	free(means);
	return e;
}

/* Between samples of one size, unequal variances hardly upset Student's test. */
static struct estimate shift_of_means(const double *a, size_t na, const double *b, size_t nb)
{
	return na == nb ? shift_pooled(a, na, b, nb) : shift_welch(a, na, b, nb);
}

struct estimate run_table_shift(const struct run_table *sides, const double *y)
{
	if (sides->disjoint)
		return estimate_point(NAN);
	if (sides->covariates.cols)
		return regressed_shift(sides, y);
	if (sides->nr_groups > 1)
		return paired_shift(sides, y);
	return two_sample_shift(sides, y, shift_of_means);
}

struct estimate run_table_shift_ranks(const struct run_table *sides, double *y)
{
	return two_sample_shift(sides, y, shift_hodges_lehmann);
}

double run_table_run_sd(const struct run_table *sides, struct estimate shift)
{
	return shift.se / sqrt(1 / (double)sides->runs[BASE].nr + 1 / (double)sides->runs[NEW].nr);
}

/* Take the parameters' effect out of @y, whose shift is @shift. */
static void adjust(const struct run_table *sides, double *y, double shift)
{
	for (size_t i = sides->runs[BASE].nr; i < sides->nr; i++)
		y[i] -= shift;
	if (sides->covariates.cols)
		lsq_residuals(&sides->covariates, y);
	else
		subtract_group_means(sides, y);
	for (size_t i = sides->runs[BASE].nr; i < sides->nr; i++)
		y[i] += shift;
}

struct estimate run_table_shift_adjusted(const struct run_table *sides, double *y)
{
	struct estimate e = run_table_shift(sides, y);

	if (!isnan(e.value))
		adjust(sides, y, e.value);
	return e;
}

/* The least margin of @fences beyond which the values of @rest are rare. */
static double least_margin(const struct run_table *sides, const double *rest,
			   const struct fence fences[NR_SIDES])
{
	double *off = vector_create(sides->nr), *sorted, margin;
	size_t nr = sides->nr;

	for (size_t i = 0; i < nr; i++)
		off[i] = fabs(rest[i] - fences[run_table_side(sides, i)].centre);
	sorted = summary_sorted(off, &nr);
	margin = nr ? sorted[nr - 1 - (size_t)(MAX_OUTLIER_SHARE * (double)nr)] : 0;
	free(sorted);
	free(off);
	return margin;
}

/*
 * Set how far each of @rest, which is free of the parameters' effect, has to move to be no
 * outlier. Returns the share that need not.
 */
static double find_excess(const struct run_table *sides, const double *rest, double *excess)
{
	size_t first = sides->runs[BASE].nr, outliers = 0;
	size_t nr_base = vector_known(excess, rest, first);
	size_t nr_new = vector_known(excess + first, rest + first, sides->runs[NEW].nr);
	struct fence fences[] = { outlier_fence(excess, nr_base, HUBER_MADS, 0),
				  outlier_fence(excess + first, nr_new, HUBER_MADS, 0) };
	double margin = fmax(fmax(fences[BASE].margin, fences[NEW].margin),
			     least_margin(sides, rest, fences));

	/* Where most values are tied, the others are the noise. */
	if (nr_base < MIN_ROBUST_RUNS || nr_new < MIN_ROBUST_RUNS || margin < 1e-9)
		margin = INFINITY;
	for (size_t i = 0; i < sides->nr; i++) {
		struct fence fence = { fences[run_table_side(sides, i)].centre, margin };

		excess[i] = outlier_excess(fence, rest[i]);
		outliers += !!excess[i];
	}
	return (double)(nr_base + nr_new - outliers) / (double)(nr_base + nr_new);
}

struct estimate run_table_shift_robust(const struct run_table *sides, double *y)
{
	double *rest = vector_create(2 * sides->nr), *excess = rest + sides->nr, inliers = 1;
	struct estimate e;

	for (int round = 0;; round++) {
		for (size_t i = 0; i < sides->nr; i++)
			rest[i] = y[i] - excess[i];
		e = run_table_shift(sides, rest);
		if (isnan(e.value))
			break;
		adjust(sides, rest, e.value);
		vector_add(rest, 1, excess, sides->nr);
		if (round == ROBUST_ROUNDS)
			break;
		inliers = find_excess(sides, rest, excess);
		if (inliers == 1 && !round)
			break;
	}
	if (!isnan(e.value))
		memcpy(y, rest, sides->nr * sizeof(*y));
	free(rest);
	return estimate_t(e.value, e.se / inliers, e.df * inliers);
}
