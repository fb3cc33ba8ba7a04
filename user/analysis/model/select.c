// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/markers.h"
#include "analysis/model/priced.h"
#include "analysis/model/select.h"
#include "analysis/model/validate.h"
#include "math/summary.h"
#include "util/alloc.h"
#include "util/order.h"

/* A typical held-out error above this is worth more probes, if they cut it to this part. */
#define POOR_ERROR 0.01
#define STRETCH_GAIN 0.75

static size_t cheapest_column(const struct dataset *data)
{
	size_t found = 0;

	for (size_t j = 1; j < data->calls.cols; j++)
		if (data->overhead_pct[j] < data->overhead_pct[found])
			found = j;
	return found;
}

static int by_counts(const void *a, const void *b, void *calls)
{
	const struct matrix *m = calls;
	size_t x = *(const size_t *)a, y = *(const size_t *)b;

	return memcmp(matrix_col(m, x), matrix_col(m, y), m->rows * sizeof(double));
}

/* A name without a compiler's suffix is likelier to be in the next build too. */
static bool better_name(const struct recording *rec, uint32_t a, uint32_t b)
{
	const char *x = rec->functions[a].name, *y = rec->functions[b].name;
	bool plain = !x[function_plain_length(x)];

	return plain == !y[function_plain_length(y)] ? a < b : plain;
}

/* Most functions have the very counts of another, and would only slow the search. */
static void drop_duplicates(struct dataset *data, const struct runs *runs)
{
	struct columns order = columns_all(data);
	uint32_t *kept = xcalloc(order.nr + 1, sizeof(*kept));
	size_t nr = 0;

	qsort_r(order.items, order.nr, sizeof(*order.items), by_counts, &data->calls);
	for (size_t k = 0; k < order.nr; k++) {
		uint32_t function = data->functions[order.items[k]];

		if (!k || by_counts(&order.items[k - 1], &order.items[k], &data->calls))
			kept[nr++] = function;
		else if (better_name(runs->rec, function, kept[nr - 1]))
			kept[nr - 1] = function;
	}
	qsort(kept, nr, sizeof(*kept), order_u32);
	dataset_clear(data);
	dataset_init_functions(data, runs, kept, nr);
	free(kept);
	free(order.items);
}

/* Unlike the residuals' sd, this is not at the mercy of one odd run. NAN if too few. */
static double typical_error(const struct validation *v, const struct dataset *data)
{
	size_t rows = v->predicted_s ? data->calls.rows : 0;
	double *error = vector_create(rows), typical;

	for (size_t i = 0; i < rows; i++)
		error[i] = fabs(log(data->time_s[i] / v->predicted_s[i]));
	typical = summary_trimmed_mean(error, rows, 0.1);
	free(error);
	return typical;
}

/* The one function that marks each unit of work may cost just over the budget. */
static void stretch(struct strategy *strategy, struct validation *v, const struct dataset *data)
{
	static const double factors[] = { 1.4, 1.8 };
	double budget_pct = strategy->budget_pct;

	for (size_t k = 0; k < ARRAY_SIZE(factors) && typical_error(v, data) > POOR_ERROR; k++) {
		struct strategy wider = { strategy->method, factors[k] * budget_pct };
		struct validation tried;

		validation_init(&tried, data, &wider);
		if (typical_error(&tried, data) > STRETCH_GAIN * typical_error(v, data)) {
			validation_clear(&tried);
			continue;
		}
		validation_clear(v);
		*v = tried;
		*strategy = wider;
	}
}

/* @v gets the validation of the whole procedure. */
static void choose(const struct dataset *data, double budget_pct, bool firm,
		   struct selection *out, struct validation *v)
{
	struct strategy strategy = { METHOD_DIVERSE, budget_pct };
	struct columns columns;

	validation_init(v, data, &strategy);
	if (!firm)
		stretch(&strategy, v, data);
	columns = strategy_choose(&strategy, data);
	if (!columns.nr)
		columns_add(&columns, cheapest_column(data));
	out->functions = xcalloc(columns.nr, sizeof(*out->functions));
	for (size_t j = 0; j < data->calls.cols; j++)
		if (columns_have(&columns, j))
			out->functions[out->nr++] = data->functions[j];
	out->overhead_pct = columns_overhead_pct(&columns, data);
	free(columns.items);
}

/*
 * Most of a survey run's time is probes, so what is left of it is a noisy thing
 * to aim at. Priced calls are not; and a choice that never saw the times can be
 * tested on them as it stands.
 */
static void select_from(const struct dataset *data, const struct runs *runs, double budget_pct,
			struct selection *out)
{
	double *priced_s = priced_times(runs);
	struct dataset target = *data;
	struct validation v;

	target.time_s = priced_s ?: data->time_s;
	choose(&target, budget_pct, facts_get(&runs->rec->recipe.options, "budget"), out, &v);
	if (priced_s) {
		validation_clear(&v);
		dataset_init_functions(&target, runs, out->functions, out->nr);
		validation_init(&v, &target, &(struct strategy){ METHOD_ALL, INFINITY });
		dataset_clear(&target);
	}
	out->r2 = v.r2;
	out->residual_pct = v.residual_pct;
	out->explains = v.quality == QUALITY_EXPLAINS;
	out->steady = v.quality == QUALITY_STEADY;
	validation_clear(&v);
	free(priced_s);
}

int select_functions(const struct recording *rec, double budget_pct, struct selection *out,
		     struct error *err)
{
	bool surveyed = recording_count_runs(rec, PHASE_SURVEY);
	struct runs runs = runs_of_phase(rec, surveyed ? PHASE_SURVEY : PHASE_MODEL);
	struct dataset data;
	int ret = 0;

	*out = (struct selection){};
	dataset_init(&data, &runs);
	drop_duplicates(&data, &runs);
	markers_find(&data, &runs);
	if (!runs.nr)
		ret = error_set(err, -ENODATA, "there is no timed run to select functions from");
	else if (!data.calls.cols)
		ret = error_set(err, -ENODATA,
				"no function ran, clocks aside; widen the scope or name some with -f");
	else
		select_from(&data, &runs, budget_pct, out);
	dataset_clear(&data);
	runs_clear(&runs);
	return ret;
}

void selection_clear(struct selection *selection)
{
	free(selection->functions);
	*selection = (struct selection){};
}
