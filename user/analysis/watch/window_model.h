/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel time that a window's calls should take, and the loads for which that is known. */
#ifndef FNCOST_ANALYSIS_WATCH_WINDOW_MODEL_H
#define FNCOST_ANALYSIS_WATCH_WINDOW_MODEL_H

#include "analysis/runs/api.h"

struct window_term {
	uint32_t function;
	double call_s;
	struct range calls;	/* in the windows that were learnt from */
	struct range rate;	/* the same, for each second that was expected */
};

/* Counts and times are for a window of @wall_s. */
struct window_model {
	struct window_term *terms;
	size_t nr;
	double constant_s;
	double wall_s;
	struct range load_s;	/* the expected times of the windows that were learnt from */
	double usual_s;		/* their median time */
	double noise;		/* the sd of log(time / expected) */
	double tick_s;		/* of their kernel, which samples user time at each */
	double steal_share;	/* their mean */
	size_t windows;
};

enum load { LOAD_FAMILIAR, LOAD_LIGHT, LOAD_UNFAMILIAR };

struct window_residual {
	enum load load;
	double expected_s;
	double change;		/* log(time / expected) */
	double noise;		/* its sd, if nothing has changed */
	double bias;		/* how far the model itself may be out */
	double doublings;	/* of the load, past the heaviest that was learnt */
	const struct window_term *unfamiliar;	/* one whose calls make it unfamiliar, or NULL */
};

/* Every function of @set was counted in all of @windows. */
void window_model_fit(struct window_model *m, const struct runs *windows,
		      const struct probe_set *set);
/* Keep only the @windows that such a fit rests on. */
void window_model_drop_outliers(struct runs *windows, const struct probe_set *set);
/* The least threshold that the model is good enough for. A mean window had @user_s besides. */
double window_model_resolution_pct(const struct window_model *m, double user_s);
void window_model_clear(struct window_model *m);
/* @user_s is the user time that was taken out of the window's busy time, in ticks of @tick_s. */
struct window_residual window_model_residual(const struct window_model *m,
					     const struct run *window, double user_s, double tick_s);

#endif
