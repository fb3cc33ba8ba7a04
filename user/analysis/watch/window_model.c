// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/api.h"
#include "analysis/watch/window_model.h"
#include "math/api.h"
#include "util/api.h"

#define OUTLIER_SDS 4
/* Outliers can drag a fit far enough to hide, so the first few keep only the closer rows. */
#define STRICT_SDS 1.2
#define STRICT_FITS 3
#define FITS 6
#define MIN_NOISE 0.002
/* On a machine that is always busy, a constant fits perfectly and sees no regression. */
#define MAX_CONSTANT_SHARE 0.25
#define CONSTANT_GAIN 0.8
/* How far a count may lie outside what was learnt: a factor, and then Poisson noise. */
#define MIX_MARGIN 1.25
#define MIX_SDS 5
#define LIGHT_LOAD 0.5
/* A model's error may be this many thresholds. */
#define MAX_ERROR 1.5
/* Noise that is measured on a baseline's few windows can come out this much too high. */
#define NOISE_DOUBT 1.25

struct robust_fit {
	struct fit fit;
	bool *kept;		/* the rows that are no outliers */
	double noise;
};

static void solve(struct fit *fit, const struct dataset *data, const bool *kept, bool constant)
{
	size_t nr = fit->columns.nr;
	struct problem problem;
	struct dataset rows;

	dataset_init_rows(&rows, data, kept);
	problem_init(&problem, &rows, &fit->columns);
	problem.x.cols = nr + constant;
	nnls_fit(&problem.x, problem.ones, problem.ridge, fit->call_s);
	fit->constant_s = fit->call_s[nr] * matrix_col(&problem.x, nr)[0] * rows.time_s[0];
	problem_clear(&problem);
	dataset_clear(&rows);
}

/* Centre the fit on the rows that are no outliers, and find how they scatter. */
static void centre_fit(struct robust_fit *a, const struct dataset *data, double sds)
{
	size_t rows = data->calls.rows, nr = 0;
	double *residual = vector_create(rows), scale, free_weights = 0;
	struct fence fence;

	for (size_t i = 0; i < rows; i++)
		residual[i] = log(data->time_s[i] / fit_predict(&a->fit, data, i));
	fence = outlier_fence(residual, rows, sds, sds * MIN_NOISE);
	for (size_t i = 0; i < rows; i++) {
		a->kept[i] = !outlier_excess(fence, residual[i]);
		if (a->kept[i])
			residual[nr++] = residual[i];
	}
	scale = exp(summary_mean(residual, nr));
	a->fit.constant_s *= scale;
	for (size_t k = 0; k < a->fit.columns.nr; k++) {
		a->fit.call_s[k] *= scale;
		free_weights += a->fit.call_s[k] > 0;
	}
	/* Akaike's final prediction error: new windows fit worse than these did. */
	a->noise = summary_sd(residual, nr) *
		   sqrt(((double)nr + free_weights) / fmax((double)nr - free_weights, 1));
	free(residual);
}

static struct robust_fit robust_fit_create(const struct dataset *data, bool constant)
{
	struct robust_fit a = {
		.fit.columns = columns_all(data),
		.fit.call_s = vector_create(data->calls.cols + 1),
		.kept = xcalloc(data->calls.rows, sizeof(bool)),
	};

	for (size_t i = 0; i < data->calls.rows; i++)
		a.kept[i] = true;
	for (int pass = 0; pass < FITS; pass++) {
		solve(&a.fit, data, a.kept, constant);
		centre_fit(&a, data, pass < STRICT_FITS ? STRICT_SDS : OUTLIER_SDS);
	}
	return a;
}

static void robust_fit_clear(struct robust_fit *a)
{
	fit_clear(&a->fit);
	free(a->kept);
}

static struct robust_fit best_fit(const struct dataset *data)
{
	struct robust_fit tried[] = { robust_fit_create(data, false),
				      robust_fit_create(data, true) };
	double usual_s = summary_median(data->time_s, data->calls.rows);
	bool constant = tried[true].noise < CONSTANT_GAIN * tried[false].noise &&
			tried[true].fit.constant_s < MAX_CONSTANT_SHARE * usual_s;

	robust_fit_clear(&tried[!constant]);
	return tried[constant];
}

static void range_include(struct range *range, double value)
{
	range->low = fmin(range->low, value);
	range->high = fmax(range->high, value);
}

static void adopt(struct window_model *m, const struct robust_fit *a, const struct dataset *data)
{
	const struct range empty = { INFINITY, 0 };

	m->constant_s = a->fit.constant_s;
	m->noise = a->noise < MIN_NOISE ? MIN_NOISE : a->noise;
	m->load_s = empty;
	for (size_t k = 0; k < m->nr; k++)
		m->terms[k] = (struct window_term){ data->functions[k], a->fit.call_s[k],
						    empty, empty };
	for (size_t i = 0; i < data->calls.rows; i++) {
		double expected_s = fit_predict(&a->fit, data, i);

		if (!a->kept[i])
			continue;
		range_include(&m->load_s, expected_s);
		for (size_t k = 0; k < m->nr; k++) {
			double calls = matrix_col(&data->calls, k)[i];

			range_include(&m->terms[k].calls, calls);
			range_include(&m->terms[k].rate, calls / expected_s);
		}
	}
}

/* Each tick falls in user mode or does not, which blurs the kernel time that is left. */
static double tick_noise(double user_s, double kernel_s, double expected_s, double tick_s)
{
	return sqrt(tick_s * user_s / (user_s + kernel_s) / expected_s);
}

void window_model_fit(struct window_model *m, const struct runs *windows,
		      const struct probe_set *set)
{
	struct robust_fit best;
	struct dataset data;

	*m = (struct window_model){ xcalloc(set->nr, sizeof(struct window_term)), set->nr,
				    .windows = windows->nr };
	for (size_t i = 0; i < windows->nr; i++)
		m->wall_s += windows->items[i]->wall_s / (double)windows->nr;
	m->steal_share = runs_mean(windows, run_steal_share);
	m->tick_s = windows->nr ? boot_tick_s(&windows->rec->boots[windows->items[0]->boot]) : NAN;

	dataset_init_functions(&data, windows, set->functions, set->nr);
	m->usual_s = summary_median(data.time_s, windows->nr);
	best = best_fit(&data);
	adopt(m, &best, &data);
	robust_fit_clear(&best);
	dataset_clear(&data);
}

void window_model_drop_outliers(struct runs *windows, const struct probe_set *set)
{
	struct robust_fit best;
	struct dataset data;

	dataset_init_functions(&data, windows, set->functions, set->nr);
	best = best_fit(&data);
	windows->nr = 0;
	for (size_t i = 0; i < data.calls.rows; i++)
		if (best.kept[i])
			windows->items[windows->nr++] = windows->items[i];
	robust_fit_clear(&best);
	dataset_clear(&data);
}

/*
 * The tick's noise averages out. The rest is work that the model does not see,
 * and a mix of that can last, as a slower kernel does.
 */
double window_model_resolution_pct(const struct window_model *m, double user_s)
{
	/* Ticks that came in few windows were left out as outliers, and explain none of it. */
	double ticks = user_s < m->tick_s ? 0 : tick_noise(user_s, m->usual_s, m->usual_s, m->tick_s);
	double error_sq = pow(m->noise, 2) - pow(NOISE_DOUBT * ticks, 2);

	return 100 * sqrt(error_sq < 0 ? 0 : error_sq) / MAX_ERROR;
}

void window_model_clear(struct window_model *m)
{
	free(m->terms);
	*m = (struct window_model){};
}

/* How far a function's calls were seen to vary, apart from the load, without upsetting the fit. */
static double swing(const struct window_model *m, const struct window_term *term, double expected_s)
{
	return fmin((term->calls.high - term->calls.low) * fmax(1, expected_s / m->load_s.high),
		    (term->rate.high - term->rate.low) * expected_s);
}

/* A function may follow the load, or be background that stays as it was. */
static bool is_familiar(const struct window_model *m, const struct window_term *term, double calls,
			double expected_s)
{
	double low = fmin(term->calls.low, term->rate.low * expected_s) / MIX_MARGIN;
	double high = fmax(term->calls.high, term->rate.high * expected_s);

	high = fmax(high * MIX_MARGIN, high + swing(m, term, expected_s));
	return calls >= low - MIX_SDS * sqrt(low) && calls <= high + MIX_SDS * sqrt(high + 1);
}

struct window_residual window_model_residual(const struct window_model *m,
					     const struct run *window, double user_s, double tick_s)
{
	double scale = m->wall_s / window->wall_s, expected_s = m->constant_s;
	struct window_residual r = { .bias = m->noise / sqrt((double)m->windows) };

	for (const struct window_term *t = m->terms; t < m->terms + m->nr; t++)
		expected_s += t->call_s * scale * totals_calls(&window->totals, t->function);
	for (const struct window_term *t = m->terms; t < m->terms + m->nr; t++)
		if (!is_familiar(m, t, scale * totals_calls(&window->totals, t->function),
				 expected_s))
			r.unfamiliar = t;
	if (r.unfamiliar)
		r.load = LOAD_UNFAMILIAR;
	if (expected_s < LIGHT_LOAD * m->load_s.low)
		r.load = scale * window->time_s < m->load_s.low ? LOAD_LIGHT :
								      LOAD_UNFAMILIAR;

	r.expected_s = expected_s / scale;
	/* Steal time that delayed a wake-up was taken out of the baseline, though it was not in it. */
	r.change = log(run_net_time_s(window) / r.expected_s) -
		   fmax(0, log1p(m->steal_share) - log1p(run_steal_share(window)));
	r.noise = fmax(m->noise, tick_noise(user_s, window->time_s, r.expected_s, tick_s));
	r.doublings = fmax(0, log2(expected_s / m->load_s.high));
	return r;
}
