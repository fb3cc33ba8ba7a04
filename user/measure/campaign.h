/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The phases of a recording: which run comes next, and with which probes. Whoever
 * drives a campaign makes the runs, of a command or of the whole machine, and so
 * may take turns between several campaigns.
 */
#ifndef FNCOST_MEASURE_CAMPAIGN_H
#define FNCOST_MEASURE_CAMPAIGN_H

#include "measure/meter.h"

/* In the order in which they run. */
enum stage {
	STAGE_WARMUP,
	STAGE_SURVEY,
	STAGE_TIMING,		/* its first run, the pilot, finds what is worth timing */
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

struct stage_runs {
	size_t wanted;		/* may change between two steps */
	size_t least;		/* if not 0, it ends once it has learnt enough, but not before these */
	size_t needed;		/* for that, within the default limit on the time */
	size_t planned;		/* fewer, if max_time_s is short */
	size_t done;
	bool useless;		/* as its first run has shown */
	double first_s;		/* with attaching */
	double rest_s;
};

struct campaign {
	/* For the driver to set, like each stage's wanted and least. The rest starts as zero. */
	struct recording *rec;
	const struct probe_set *everything;
	struct probe_set suspects;
	struct probe_set model;
	struct probe_set timed;		/* the pilot adds to these */
	/* Fills in the model, if that is still empty after STAGE_BARE; or NULL. */
	int (*select)(void *data, struct probe_set *model, struct error *err);
	void *data;
	double dilation;		/* the time that it adds, in survey runs */
	bool sampling_survey;
	bool sampling_suspects;
	bool sampling_model;
	/* Not in the model runs, whose probes must cost the same on every kernel. */
	bool direct;
	double start;			/* by clock_now() */
	double max_time_s;		/* 0 for no limit */
	bool short_by_default;		/* keep within the default limit, if the least runs fit */
	bool expect_steady;		/* as the runs that it repeats were */

	struct stage_runs stages[NR_STAGES];
	struct probe_set busy;		/* what a workload that repeats called in the survey */
	enum stage stage;		/* of the last step; NR_STAGES once it is over */
	double left_s;			/* an estimate, or NAN */
};

/* Returns 1 and the next step, 0 once there is none, or the error of selection. */
int campaign_next(struct campaign *campaign, struct step *step, struct error *err);
/* The step's run is the recording's last. Returns false if it is not wanted, and was taken out. */
bool campaign_take_run(struct campaign *campaign);
/* After that, with the time of the whole step. */
void campaign_step_done(struct campaign *campaign, double spent_s);
/* Also time the functions that @other, another recording, timed most, and expect its scatter. */
void campaign_like(struct campaign *campaign, const struct recording *other);
/* The runs of the present stage have been taken out, and are to be made again. */
void campaign_restart_stage(struct campaign *campaign);
/* Whether that would end in time, with only the recording's first @nr_runs left. */
bool campaign_has_time_to_restart(const struct campaign *campaign, size_t nr_runs);
/* Start again with no run wanted or done, and no limit on the time. The functions stay. */
void campaign_rewind(struct campaign *campaign);
/* Whether max_time_s took any run away. */
bool campaign_was_cut(const struct campaign *campaign);
void campaign_clear(struct campaign *campaign);

const char *stage_name(enum stage stage);
enum phase stage_phase(enum stage stage);

#endif
