// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/model/prediction.h"
#include "analysis/runs/api.h"
#include "math/api.h"
#include "util/api.h"

#define CONFIDENCE_PCT 95

/*
 * How far the log of a new run's time may be from its prediction: a rank of the
 * held-out errors (conformal prediction) or, with too few for that, by Student's t.
 */
static double margin(const struct validation *v, const struct dataset *data)
{
	size_t n = data->calls.rows, rank = (CONFIDENCE_PCT * (n + 1) + 99) / 100;
	double *error, found;

	if (!v->predicted_s)
		return NAN;
	error = validation_errors(v, data);
	summary_sort(error, n);
	if (rank <= n)
		found = error[rank - 1];
	else
		found = fmax(error[n - 1], sqrt(vector_dot(error, error, n) / (double)n) *
			     t_quantile(0.5 + CONFIDENCE_PCT / 200.0, (double)n - 1));
	free(error);
	return found;
}

/* The model's own errors stand only if it kept all its functions. */
static double refitted_margin(const struct model *model, const struct dataset *base)
{
	struct validation v;
	double found;

	if (base->calls.cols == model->fit.columns.nr)
		return margin(&model->validation, &model->data);
	validation_init(&v, base, &(struct strategy){ .method = METHOD_ALL },
			KIND_BIT(model->fit.kind));
	found = margin(&v, base);
	validation_clear(&v);
	return found;
}

static void flag_outside(const struct model *model, const struct overlap *overlap,
			 struct prediction *prediction)
{
	for (size_t j = 0; j < overlap->base.calls.cols; j++) {
		const char *name = model->runs.rec->functions[overlap->base.functions[j]].name;
		struct range range = dataset_range(&overlap->base, j);

		for (size_t i = 0; i < prediction->nr; i++)
			if (!range_covers(range, matrix_col(&overlap->other.calls, j)[i]))
				strlist_add(&prediction->runs[i].outside, name);
	}
}

static void predict_runs(const struct model *model, const struct runs *runs,
			 struct overlap *overlap, struct prediction *prediction)
{
	double factor;
	struct fit fit;

	prediction->nr = runs->nr;
	prediction->runs = xcalloc(runs->nr, sizeof(*prediction->runs));
	if (isfinite(model->work)) {
		dataset_scale_work(&overlap->base, &model->runs, model->work);
		dataset_scale_work(&overlap->other, runs, model->work);
	}
	factor = exp(refitted_margin(model, &overlap->base));
	fit_init(&fit, &overlap->base, NULL, model->fit.kind);
	for (size_t i = 0; i < runs->nr; i++) {
		struct forecast *f = &prediction->runs[i];

		f->actual_s = run_net_time_s(runs->items[i]);
		f->predicted_s = fit_predict(&fit, &overlap->other, i) /
				 dataset_work_scale(runs, i, model->work);
		f->low_s = f->predicted_s / factor;
		f->high_s = f->predicted_s * factor;
	}
	flag_outside(model, overlap, prediction);
	fit_clear(&fit);
}

/* Runs of the model's own phase if there are any. They need no time. */
static struct runs runs_to_predict(const struct model *model, const struct recording *other)
{
	struct runs runs = runs_where(other, model->runs.phase, NULL, NULL);

	if (runs.nr)
		return runs;
	runs_clear(&runs);
	return runs_choose(other, FOR_TIMES, NULL, NULL);
}

int prediction_make(struct model *model, const struct recording *other,
		    struct prediction *prediction, struct error *err)
{
	const struct columns *columns = &model->fit.columns;
	uint32_t *functions = xcalloc(columns->nr + 1, sizeof(*functions));
	struct runs runs = runs_to_predict(model, other);
	struct overlap overlap;
	int ret = 0;

	*prediction = (struct prediction){};
	for (size_t k = 0; k < columns->nr; k++)
		functions[k] = model->data.functions[columns->items[k]];
	overlap_init(&overlap, &model->runs, &runs, functions, columns->nr);
	if (!runs.nr)
		ret = error_set(err, -ENODATA, "%s has no run with counts", other->path);
	else if (columns->nr && !overlap.base.calls.cols)
		ret = error_set(err, -ENODATA,
				"%s counted none of the model's functions; record it with --like %s",
				other->path, model->runs.rec->path);
	else
		predict_runs(model, &runs, &overlap, prediction);
	overlap_note_missing(&overlap, other->path, &model->notes);
	overlap_clear(&overlap);
	runs_clear(&runs);
	free(functions);
	return ret;
}

void prediction_clear(struct prediction *prediction)
{
	for (size_t i = 0; i < prediction->nr; i++)
		strlist_clear(&prediction->runs[i].outside);
	free(prediction->runs);
	*prediction = (struct prediction){};
}
