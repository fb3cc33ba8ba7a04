/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel time that a window's calls should take, and the loads for which that is known. */
#ifndef FNCOST_ANALYSIS_WATCH_EXPECTATION_H
#define FNCOST_ANALYSIS_WATCH_EXPECTATION_H

#include "analysis/runs/runs.h"

struct span {
	double low;
	double high;
};

struct term {
	uint32_t function;
	double call_s;
	struct span calls;	/* in the windows that were learnt from */
	struct span rate;	/* the same, for each second that was expected */
};

/* Counts and times are for a window of @wall_s. */
struct expectation {
	struct term *terms;
	size_t nr;
	double constant_s;
	double wall_s;
	struct span load_s;	/* the expected times of the windows that were learnt from */
	double usual_s;		/* their median time */
	double noise;		/* the sd of log(time / expected) */
	size_t windows;
};

enum standing { STANDING_FAMILIAR, STANDING_LIGHT, STANDING_UNFAMILIAR };

struct reading {
	enum standing standing;
	double expected_s;
	double change;		/* log(time / expected) */
	double noise;		/* its sd, if nothing has changed */
	double bias;		/* how far the model itself may be out */
	double doublings;	/* of the load, past the heaviest that was learnt */
	const struct term *strange;	/* one whose calls make it unfamiliar, or NULL */
};

/* Every function of @set was counted in all of @windows. */
void expectation_fit(struct expectation *e, const struct runs *windows, const struct probe_set *set);
/* The least threshold that the model is good enough for. A mean window had @user_s besides. */
double expectation_resolution_pct(const struct expectation *e, double user_s);
void expectation_clear(struct expectation *e);
/* @user_s is the user time that was taken out of the window's busy time. */
struct reading expectation_read(const struct expectation *e, const struct run *window,
				double user_s);

#endif
