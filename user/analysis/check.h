/* SPDX-License-Identifier: GPL-2.0 */
/* Judging a recording while it grows, and telling when more runs would change nothing. */
#ifndef FNCOST_ANALYSIS_CHECK_H
#define FNCOST_ANALYSIS_CHECK_H

#include "analysis/compare.h"
#include "util/api.h"

struct check {
	const struct recording *base;
	struct compare_options options;
	struct comparison to_bad;	/* from BASE to the bad end, if there is one */
};

/*
 * Mark BASE's time-driven functions first. @bad may be NULL; it is an error if it is not
 * clearly worse than @base. Clear @check even if this fails.
 */
int check_init(struct check *check, const struct recording *base, const struct recording *bad,
	       const struct compare_options *options, struct error *err);
/*
 * Ask after each model run: @new has gained @runs out of @most_runs, and it takes
 * @round of them to try every combination of the parameters.
 */
bool check_is_clear(const struct check *check, const struct recording *new, size_t runs,
		    size_t most_runs, size_t round);
/* As compare_judge(). With a bad end, a regression is to be nearer that than BASE. */
void check_judge(const struct check *check, const struct recording *new, struct comparison *out);
void check_clear(struct check *check);

#endif
