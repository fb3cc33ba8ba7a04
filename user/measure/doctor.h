/* SPDX-License-Identifier: GPL-2.0 */
/* What works on this machine, and how to fix what does not. */
#ifndef FNCOST_MEASURE_DOCTOR_H
#define FNCOST_MEASURE_DOCTOR_H

#include "collect/module/api.h"
#include "recording/api.h"

/* What came of trying the kernel out. Each status is 0 or a negative errno. */
struct doctor_trial {
	int module;
	struct error module_error;
	struct kernel_info info;
	int tracefs;
	struct error tracefs_error;
	bool other_tracer;
	struct error no_events;		/* why the default ones are missing, or empty */
};

/* Loads the module if it is installed. */
void doctor_try(struct doctor_trial *trial);
/* Judge @trial together with the machine's settings. */
void doctor_examine(struct findings *findings, const struct doctor_trial *trial);

#endif
