/* SPDX-License-Identifier: GPL-2.0 */
/* What an anomalous function does differently, and what that suggests. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_SYMPTOM_H
#define FNCOST_ANALYSIS_DIAGNOSE_SYMPTOM_H

#include "analysis/diagnose/anomalies.h"
#include "analysis/diagnose/event_meaning.h"

enum direction {
	DIRECTION_WORSE,
	DIRECTION_DIFFERENT,	/* the events do not say whether that is bad */
	DIRECTION_BETTER,
};

/* An event that departs. Figures are medians over the runs in which it does. */
struct evidence {
	const char *event;
	enum topic topic;
	bool per_instruction;
	bool is_ratio;
	double rate[NR_SIDES];		/* for an instruction, or else as @per_call */
	double per_call[NR_SIDES];	/* for a run, if calls are not counted */
	double z;
	double share_pct;		/* of the reconstruction error */
	double cycles;			/* roughly what the change costs a call */
	size_t votes;			/* runs in which it had the largest share */
	size_t runs;			/* that were flagged, and counted it */
};

struct symptom {
	enum direction direction;
	enum topic cause;		/* TOPIC_OTHER if none can be named */
	double run_cycles;		/* roughly what the change costs a run; NAN for ratios */
	struct evidence *evidence;	/* by votes */
	size_t nr_evidence;
};

/* From the confirmed rows of the subject, which must have one. */
void symptom_describe(struct symptom *symptom, const struct anomalies *a, size_t subject);
void symptom_clear(struct symptom *symptom);

const char *direction_name(enum direction direction);

#endif
