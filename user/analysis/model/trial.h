/* SPDX-License-Identifier: GPL-2.0 */
/* A choice of functions, with the kind of model that does best on them. */
#ifndef FNCOST_ANALYSIS_MODEL_TRIAL_H
#define FNCOST_ANALYSIS_MODEL_TRIAL_H

#include "analysis/model/validate.h"

/* A set of kinds is a mask. */
#define KIND_BIT(kind) (1U << (kind))

struct trial {
	struct choice choice;	/* in each fold, from the function that its fit leant on most */
	enum kind kind;
	struct validation validation;
	double kind_r2[NR_KINDS];	/* NAN for one that was not tried */
	double kind_error_pct[NR_KINDS];
};

/* Takes over @choice. One of @kinds is kept over a simpler one only if it clearly beats it. */
void trial_init(struct trial *trial, const struct dataset *data, struct choice choice,
		unsigned int kinds);
void trial_clear(struct trial *trial);
/* Leave @other in @trial if @better, and clear the one that lost. */
void trial_replace_if(struct trial *trial, struct trial *other, bool better);

#endif
