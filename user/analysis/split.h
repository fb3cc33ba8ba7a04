/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The change from BASE to NEW, split into cost (the same calls take longer) and
 * volume (there are more of them). Estimates are logs of NEW over BASE.
 */
#ifndef FNCOST_ANALYSIS_SPLIT_H
#define FNCOST_ANALYSIS_SPLIT_H

#include "analysis/counts.h"
#include "analysis/validate.h"

/* NEW's runs that took far longer than the model allows, against BASE's. */
struct stalls {
	size_t nr[NR_SIDES];
	double p;		/* that NEW has so many by chance */
	struct estimate cost;	/* by means, which feel them */
};

struct split {
	struct estimate cost;
	struct estimate volume;
	struct estimate total;
	struct estimate bare;		/* the total of the bare runs */
	struct estimate overall;	/* the total of both kinds of run */
	struct stalls stalls;
	bool fixed_time;		/* all the above are then for a unit of work */
	bool fixed_work;		/* known not to be that */
	struct estimate work;

	size_t nr_functions;		/* that both sides counted */
	double r2;
	double residual_pct;
	enum quality quality;
	double constant_share;		/* of the model's time */

	struct counts counts;
};

/* Both sides need a run. @notes gains what had to be left out. */
void split_measure(struct split *split, const struct sides *sides, const struct sides *bare,
		   struct strlist *notes);
/* With nothing measured. */
void split_init(struct split *split);
void split_clear(struct split *split);

#endif
