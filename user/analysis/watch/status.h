/* SPDX-License-Identifier: GPL-2.0 */
/* All that the daemon tells the world. It has no pointers, so a copy is a snapshot. */
#ifndef FNCOST_ANALYSIS_WATCH_STATUS_H
#define FNCOST_ANALYSIS_WATCH_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define STATUS_MAX_FUNCTIONS 32
#define STATUS_MAX_CAUSES 5
/* KSYM_NAME_LEN, and room for the number of a namesake. */
#define STATUS_NAME_LEN 520
#define STATUS_RELEASE_LEN 65

enum activity {
	ACTIVITY_SURVEYING,
	ACTIVITY_LEARNING,
	ACTIVITY_WATCHING,
	ACTIVITY_INQUIRING,
	NR_ACTIVITIES
};

enum outcome {
	OUTCOME_SURVEYED,
	OUTCOME_LEARNT,
	OUTCOME_TESTED,
	OUTCOME_IDLE,
	OUTCOME_UNFAMILIAR,
	OUTCOME_UNTESTED,	/* the model is too poor */
	NR_OUTCOMES
};

enum fit_grade { FIT_UNKNOWN, FIT_GOOD, FIT_POOR };

enum operation { FAILURE_PULL, FAILURE_SAVE, FAILURE_RELOAD, FAILURE_COMMAND, NR_FAILURES };

struct alert_cause {
	char function[STATUS_NAME_LEN];
	char kind[16];
	double kernel_pct;	/* of the kernel's time */
	double base_ns;		/* for a call; NAN if the function is new */
	double now_ns;
};

struct alert {
	bool firing;
	double change_pct;
	struct alert_cause causes[STATUS_MAX_CAUSES];
	size_t nr_causes;
};

struct status_function {
	char name[STATUS_NAME_LEN];
	double calls;
};

/* Totals start with the process. What is not known yet is NAN. */
struct status {
	enum activity activity;
	enum fit_grade quality;		/* of the saved model, while another is learnt too */
	char release[STATUS_RELEASE_LEN];
	char baseline_release[STATUS_RELEASE_LEN];
	uint64_t windows[NR_OUTCOMES];
	uint64_t failures[NR_FAILURES];
	double window_time;		/* when the last one ended, from the epoch */
	double kernel_s;		/* in the tested windows, like the next two */
	double expected_s;
	double probe_s;
	double change_pct;
	double noise_pct;
	double level_pct;		/* what is put down to this boot, and is not in the change */
	uint64_t alerts;
	struct alert alert;
	struct status_function functions[STATUS_MAX_FUNCTIONS];
	size_t nr_functions;
};

#endif
