/* SPDX-License-Identifier: GPL-2.0 */
/* How many runs of each kind a recording gets in the time allowed, and how far it is. */
#ifndef FNCOST_CLI_PLAN_H
#define FNCOST_CLI_PLAN_H

#include <stdbool.h>
#include <stddef.h>

/* In the order in which they run. Most bare runs are part of STAGE_MODEL. */
enum stage {
	STAGE_WARMUP,
	STAGE_SURVEY,
	STAGE_DILATION,
	STAGE_UNPROBED,		/* bare runs that tell selection what the survey added */
	STAGE_SUSPECTS,
	STAGE_MODEL,
	NR_STAGES
};

/* One bare run goes with this many model runs. */
#define PLAN_BARE_EVERY 3

struct plan {
	struct {
		size_t wanted;
		size_t planned;		/* fewer, if time is short */
		size_t done;
		double spent_s;
	} stages[NR_STAGES];
	double start;			/* by clock_now() */
	double max_time_s;		/* 0 for no limit */
	double step_start;
	double last_shown;
	bool announced;
	bool line_open;			/* a progress line is on the terminal */
};

/* Whether @stage gets another run. If so, show the progress and start timing it. */
bool plan_next(struct plan *plan, enum stage stage);
void plan_step_done(struct plan *plan, enum stage stage);
/* Whether --max-time took any run away. */
bool plan_was_cut(const struct plan *plan);
/* Make room on stderr for other output. */
void plan_end_line(struct plan *plan);

#endif
