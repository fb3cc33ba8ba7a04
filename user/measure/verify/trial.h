/* SPDX-License-Identifier: GPL-2.0 */
/* One run of a load in this very thread, as the probes saw it and as seen from outside. */
#ifndef FNCOST_MEASURE_VERIFY_TRIAL_H
#define FNCOST_MEASURE_VERIFY_TRIAL_H

#include "measure/verify/verifier.h"

#define MAX_ROUNDS 15

struct trial {
	const struct run *run;		/* valid until the next trial */
	double took[NR_QUANTITIES];	/* by the clock, and by perf; or NAN */
};

int trial_run(struct verifier *v, const struct probes *probes, load_function *work,
	      unsigned long times, struct trial *out, struct error *err);
/* How many trials to take the median of. */
size_t trial_rounds(const struct verifier *v);
/* The caller frees the functions of @set, once the meter has other probes. */
int trial_select(struct verifier *v, const char *pattern, struct probe_set *set, struct error *err);

#endif
