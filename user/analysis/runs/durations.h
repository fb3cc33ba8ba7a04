/* SPDX-License-Identifier: GPL-2.0 */
/* How long a run should take, to judge by those before it. */
#ifndef FNCOST_ANALYSIS_RUNS_DURATIONS_H
#define FNCOST_ANALYSIS_RUNS_DURATIONS_H

#include "recording/api.h"
#include "util/api.h"

/* All zeros if nothing is known. */
struct durations {
	struct names inputs;			/* each combination of parameters */
	double (*longest_s)[NR_PHASES];		/* for each of those, and 0 with no run */
	size_t nr;
	double any_s;				/* the longest run of any kind */
};

struct duration {
	double seconds;		/* on the long side; 0 if nothing is known */
	bool guessed;		/* from other inputs or far cheaper probes, and so very long */
};

/* @alike if it ran the command, under the options, that predictions will be asked for. */
void durations_add(struct durations *durations, const struct recording *rec, const struct run *run,
		   bool alike);
/* For the phase and parameters of @run. @dear if its probes may slow it a hundredfold. */
struct duration durations_predict(const struct durations *durations, const struct recording *rec,
				  const struct run *run, bool dear);
void durations_clear(struct durations *durations);

#endif
