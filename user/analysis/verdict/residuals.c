// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/api.h"
#include "analysis/verdict/residuals.h"
#include "analysis/verdict/stalls.h"
#include "util/api.h"

/* The worst stalls hide the others, until the fit is rid of them. */
#define MAX_REFITS 2
/* More than this share of the runs are the workload, and no accident. */
#define MAX_LEFT_OUT 0.25

static void fit_rows(struct residuals *r, const struct overlap *overlap, const bool *keep)
{
	const struct dataset *data[] = { &overlap->base, &overlap->other };
	struct dataset kept;
	size_t i = 0, k = 0;

	dataset_init_rows(&kept, data[BASE], keep);
	baseline_fit(&r->fit, &r->validation, &kept, data[NEW]);
	dataset_clear(&kept);
	for (enum side side = BASE; side < NR_SIDES; side++) {
		for (size_t row = 0; row < data[side]->calls.rows; row++, i++) {
			bool seen = side == BASE && keep[row] && r->validation.predicted_s;

			r->fitted[i] = log(fit_predict(&r->fit, data[side], row));
			r->values[i] = log(data[side]->time_s[row]) -
				       (seen ? log(r->validation.predicted_s[k++]) : r->fitted[i]);
		}
	}
}

/* Returns whether @keep changed. */
static bool drop_stalls(struct residuals *r, const struct runs *base, bool *keep)
{
	bool *stalled = xcalloc(base->nr, sizeof(*stalled)), changed = false;
	size_t nr = stalls_mark(base, r->values, stalls_margin(r->values, base->nr), stalled);

	if ((double)nr <= MAX_LEFT_OUT * (double)base->nr && base->nr - nr >= MIN_VALIDATION_RUNS) {
		for (size_t i = 0; i < base->nr; i++) {
			changed = changed || keep[i] == stalled[i];
			keep[i] = !stalled[i];
		}
		r->nr_left_out = nr;
	}
	free(stalled);
	return changed;
}

void residuals_init(struct residuals *r, const struct run_table *sides,
		    const struct overlap *overlap)
{
	const struct runs *base = &sides->runs[BASE];
	bool *keep = xcalloc(base->nr, sizeof(*keep));

	*r = (struct residuals){ .fitted = vector_create(2 * sides->nr) };
	r->values = r->fitted + sides->nr;
	memset(keep, true, base->nr * sizeof(*keep));
	fit_rows(r, overlap, keep);
	for (int refit = 0; refit < MAX_REFITS && drop_stalls(r, base, keep); refit++) {
		fit_clear(&r->fit);
		validation_clear(&r->validation);
		fit_rows(r, overlap, keep);
	}
	free(keep);
}

void residuals_clear(struct residuals *residuals)
{
	fit_clear(&residuals->fit);
	validation_clear(&residuals->validation);
	free(residuals->fitted);
}
