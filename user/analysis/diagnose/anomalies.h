/* SPDX-License-Identifier: GPL-2.0 */
/* Which rows, functions and runs stand out, by thresholds set on BASE's held-out runs. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_ANOMALIES_H
#define FNCOST_ANALYSIS_DIAGNOSE_ANOMALIES_H

#include "analysis/diagnose/reconstruction.h"

enum detector {
	DETECTOR_AUTOENCODER,	/* its score is the length of the residual */
	DETECTOR_ROBUST,	/* its score is the largest z */
	NR_DETECTORS
};

/* mean + t * sd of the held-out scores */
struct limit {
	double value;
	double t;
};

struct row_flags {
	double score[NR_DETECTORS];	/* NAN if the row cannot be judged */
	bool by[NR_DETECTORS];
	bool flagged;			/* by a detector that is in use */
	bool confirmed;			/* it recurs, is extreme, or is one of many */
};

struct run_flags {
	size_t judged;
	size_t flagged;
};

struct anomalies {
	struct observations obs;
	struct deviations dev;
	struct reconstruction rc;
	struct limit *error_limits;	/* for each group */
	struct limit score_limit;
	double extreme_score;		/* from which one row is enough */
	double share_limit;		/* of a run's functions that chance may flag */
	struct row_flags *rows;
	struct run_flags *runs;
	bool *recurs;			/* for each subject */
};

/* Fill in the rest from a->obs. @use says which detectors count. */
void anomalies_find(struct anomalies *a, double threshold_pct, const bool use[NR_DETECTORS],
		    uint64_t seed);
void anomalies_clear(struct anomalies *a);

/* Whether the row is flagged, and the event is one of the reasons. */
bool anomalies_departs(const struct anomalies *a, size_t row, size_t event);

#endif
