/* SPDX-License-Identifier: GPL-2.0 */
/* The criteria, tried on one table. Each chooses only once. */
#ifndef FNCOST_ANALYSIS_MODEL_CONTEST_H
#define FNCOST_ANALYSIS_MODEL_CONTEST_H

#include "analysis/model/build.h"

struct contest {
	const struct dataset *data;
	const struct model_options *options;
	unsigned int kinds;
	double *share_pct;	/* each column's, of all the calls that the recording knows of */
	struct trial trials[NR_CRITERIA];
	unsigned int tried;
};

void contest_init(struct contest *contest, const struct runs *runs, const struct dataset *data,
		  const struct model_options *options);
void contest_clear(struct contest *contest);

/* The trial of one criterion, which stays the contest's. */
const struct trial *contest_single(struct contest *contest, enum criterion criterion);
/* The trial of one or more, which is the caller's to clear. */
void contest_union(struct contest *contest, unsigned int criteria, struct trial *trial);
double contest_share_pct(const struct contest *contest, const struct columns *columns);

/* Fill in those fields of @model, whose trial is @own. */
void contest_trace_path(struct contest *contest, const struct trial *own, struct model *model);
void contest_list_rivals(struct contest *contest, const struct trial *own, struct model *model);

#endif
