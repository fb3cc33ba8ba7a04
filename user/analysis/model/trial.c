// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdint.h>

#include "analysis/model/trial.h"

void trial_init(struct trial *trial, const struct dataset *data, struct choice choice,
		unsigned int kinds)
{
	double r2[NR_KINDS], error_pct[NR_KINDS];

	*trial = (struct trial){ .kind = NR_KINDS };
	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		struct trial next = { .kind = kind };

		r2[kind] = NAN;
		error_pct[kind] = NAN;
		if (!(kinds & KIND_BIT(kind)))
			continue;
		choice_init(&next.choice, data);
		choice_extend(&next.choice, &choice, data, INFINITY, SIZE_MAX);
		validation_init_choice(&next.validation, data, &next.choice, kind);
		r2[kind] = next.validation.r2;
		error_pct[kind] = next.validation.error_pct;
		trial_replace_if(trial, &next, trial->kind == NR_KINDS ||
				 validation_beats(&next.validation, &trial->validation));
	}
	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		trial->kind_r2[kind] = r2[kind];
		trial->kind_error_pct[kind] = error_pct[kind];
	}
	choice_clear(&choice);
}

void trial_clear(struct trial *trial)
{
	choice_clear(&trial->choice);
	validation_clear(&trial->validation);
}

void trial_replace_if(struct trial *trial, struct trial *other, bool better)
{
	trial_clear(better ? trial : other);
	if (better)
		*trial = *other;
}
