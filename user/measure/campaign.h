/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The phases of a recording: which run comes next, with which probes, and how many
 * of each fit into the time. Whoever drives a campaign makes the runs, of a command
 * or of the whole machine, and so may take turns between several campaigns.
 */
#ifndef FNCOST_MEASURE_CAMPAIGN_H
#define FNCOST_MEASURE_CAMPAIGN_H

#include "measure/meter.h"

/* In the order in which they run. */
enum stage {
	STAGE_WARMUP,
	STAGE_SURVEY,
	STAGE_DILATION,
	STAGE_BARE,		/* tells selection what the survey's probes added */
	STAGE_SUSPECTS,
	STAGE_PROFILE,
	STAGE_MODEL,
	NR_STAGES
};

#define CAMPAIGN_DILATION_RUNS	4
/* A driver that makes bare runs among the model runs makes one with this many. */
#define CAMPAIGN_BARE_EVERY	3

/* A run to make. Its number within the stage is probes.turn. */
struct step {
	enum phase phase;
	struct probes probes;
};

struct campaign {
	/* For the driver to set, like each stage's wanted. The rest starts as zero. */
	struct recording *rec;
	const struct probe_set *everything;
	struct probe_set suspects;
	struct probe_set model;
	/* Fills in the model, if that is still empty after STAGE_BARE. */
	int (*select)(void *data, struct probe_set *model, struct error *err);
	void *data;
	double dilation;		/* the time that it adds, in survey runs */
	bool sampling;			/* in the survey and of the suspects */
	bool sampling_model;
	/* In the survey. The verdict's probes must cost the same on every kernel. */
	bool direct;
	double start;			/* by clock_now() */
	double max_time_s;		/* 0 for no limit */

	struct {
		size_t wanted;		/* may change between two steps */
		size_t needed;		/* fewer, if that is enough for a profile */
		size_t planned;		/* fewer, if time is short */
		size_t done;
		double spent_s;
	} stages[NR_STAGES];
	enum stage stage;		/* of the last step; NR_STAGES once it is over */
	double left_s;			/* an estimate, or NAN */
};

/* Returns 1 and the next step, 0 once there is none, or the error of selection. */
int campaign_next(struct campaign *campaign, struct step *step, struct error *err);
void campaign_step_done(struct campaign *campaign, double spent_s);
/* Start again with no run wanted or done, and no limit on the time. The functions stay. */
void campaign_rewind(struct campaign *campaign);
/* Whether the limit on the time took any run away. */
bool campaign_was_cut(const struct campaign *campaign);
void campaign_clear(struct campaign *campaign);

const char *stage_name(enum stage stage);

#endif
