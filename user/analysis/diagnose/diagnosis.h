/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions' counters depart in NEW from what BASE alone teaches, and why. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_DIAGNOSIS_H
#define FNCOST_ANALYSIS_DIAGNOSE_DIAGNOSIS_H

#include "analysis/diagnose/symptom.h"
#include "analysis/verdict/api.h"

struct diagnose_options {
	double threshold_pct;		/* the least change in a function's event that counts */
	bool use[NR_DETECTORS];
	bool per_cpu;
	unsigned int seed;
	bool same_boot;			/* whatever the files say */
};

#define DIAGNOSE_DEFAULTS ((struct diagnose_options){ 5, { true, true }, false, 1, false })

struct diagnosed_run {
	const char *label;
	bool anomalous;
	size_t judged;			/* functions */
	size_t flagged;
};

struct diagnosed_function {
	size_t subject;			/* in anomalies.obs */
	const char *name;
	int cpu;			/* -1 for all */
	size_t group;
	size_t base_runs;
	size_t runs;			/* of NEW that could be judged; if 0, the rest is unknown */
	size_t flagged;
	size_t flagged_by[NR_DETECTORS];
	double score[NR_DETECTORS];	/* the median: of the flagged runs, if it is anomalous */
	bool anomalous;
	bool recurs;			/* in more runs than chance explains */
	bool may_be_luck;		/* of the boots, for all that is known */
	struct symptom symptom;		/* if it is anomalous */
	double cost_pct;		/* run_cycles, against a run of BASE; or NAN */
};

struct diagnosis {
	const struct recording *recs[NR_SIDES];
	struct diagnose_options options;
	enum verdict verdict;
	char *reason;			/* for an inconclusive verdict; else NULL */
	struct diagnosed_run *runs;	/* NEW's */
	size_t nr_runs;
	size_t nr_anomalous_runs;
	/* Those that ran in NEW. The anomalous come first, and of those the dearest. */
	struct diagnosed_function *functions;
	size_t nr_functions;
	size_t nr_anomalous;
	struct strlist notes;
	struct anomalies anomalies;	/* the events, groups and thresholds */
};

/* @out points into both recordings. What cannot be judged is inconclusive. */
void diagnose_recordings(const struct recording *base, const struct recording *new,
			 const struct diagnose_options *options, struct diagnosis *out);
void diagnosis_clear(struct diagnosis *diagnosis);

#endif
