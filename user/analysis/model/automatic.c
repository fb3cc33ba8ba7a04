// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/model/automatic.h"
#include "analysis/model/nonlinear.h"

#define FRUGAL_FUNCTIONS 6
#define FRUGAL_SHARE 0.05
/* What frugality may cost. R2 alone would not do: from 0.999 to 0.97 is five times the error. */
#define MAX_R2_LOSS 0.03
#define MAX_ERROR_RATIO 1.5

static struct columns choose_linear(const struct dataset *data, const void *limits)
{
	return stepwise_choose(data, limits, false);
}

static struct columns choose_eagerly(const struct dataset *data, const void *limits)
{
	return stepwise_choose(data, limits, true);
}

static struct columns choose_nonlinear(const struct dataset *data, const void *limits)
{
	return nonlinear_choose(data, limits);
}

static void try_search(struct trial *trial, const struct dataset *data, unsigned int kinds,
		       choice_fn *choose, const struct limits *limits)
{
	struct choice choice;

	choice_init_by(&choice, data, choose, limits);
	trial_init(trial, data, choice, kinds);
}

static void search(struct trial *trial, const struct dataset *data, unsigned int kinds,
		   const struct limits *limits, const struct trial *all)
{
	struct trial other;

	try_search(trial, data, kinds, choose_linear, limits);
	if (all->kind == KIND_FOREST || trial->kind == KIND_FOREST) {
		try_search(&other, data, kinds, choose_nonlinear, limits);
	} else if (all->validation.quality == QUALITY_EXPLAINS &&
		   trial->validation.r2 < all->validation.r2 - MAX_R2_LOSS) {
		/* In few runs, no one of several equal causes stands out from chance. */
		try_search(&other, data, kinds, choose_eagerly, limits);
	} else {
		return;
	}
	trial_replace_if(trial, &other, validation_beats(&other.validation, &trial->validation));
}

static bool nearly_as_good(const struct trial *frugal, const struct trial *free,
			   const struct trial *all)
{
	const struct validation *v = &frugal->validation;
	double best_r2 = fmax(free->validation.r2, all->validation.r2);

	return frugal->choice.whole.nr &&
	       v->r2 >= fmin(best_r2 - MAX_R2_LOSS, free->validation.r2) &&
	       v->error_pct <= MAX_ERROR_RATIO * free->validation.error_pct;
}

void automatic_choose(struct trial *trial, const struct dataset *data, unsigned int kinds,
		      double budget_pct, const struct trial *all)
{
	double share_pct = FRUGAL_SHARE * columns_overhead_pct(&all->choice.whole, data);
	struct limits limits = { fmin(budget_pct, share_pct), FRUGAL_FUNCTIONS };
	struct trial frugal;

	search(trial, data, kinds, &(struct limits){ budget_pct, MAX_CHOSEN }, all);
	if (trial->choice.whole.nr <= limits.functions &&
	    columns_overhead_pct(&trial->choice.whole, data) <= limits.budget_pct)
		return;
	search(&frugal, data, kinds, &limits, all);
	trial_replace_if(trial, &frugal, nearly_as_good(&frugal, trial, all));
}
