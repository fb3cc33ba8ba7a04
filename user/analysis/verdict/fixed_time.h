/* SPDX-License-Identifier: GPL-2.0 */
/* A command that runs for a set time and gives no score, so that its time shows nothing. */
#ifndef FNCOST_ANALYSIS_VERDICT_FIXED_TIME_H
#define FNCOST_ANALYSIS_VERDICT_FIXED_TIME_H

#include "analysis/verdict/metric_changes.h"

struct no_score {
	const char *why;	/* NULL, like the next, unless the runs are such a command's */
	const char *metric;	/* a value for --metric */
	bool matches;		/* what the command printed; otherwise it is only an example */
};

/* Ask once @metrics are judged. The result points into the recordings. */
struct no_score fixed_time_check(const struct compared_runs *runs,
				 const struct metric_changes *metrics);
/* @decision, unless it calls such a command unchanged. */
struct decision fixed_time_qualify(const struct no_score *no_score, struct decision decision);

#endif
