/* SPDX-License-Identifier: GPL-2.0 */
/* Functions whose count follows time. They predict it perfectly, and explain nothing. */
#ifndef FNCOST_ANALYSIS_RUNS_TIME_DRIVEN_H
#define FNCOST_ANALYSIS_RUNS_TIME_DRIVEN_H

#include "recording/api.h"

/* Below this slowdown, dilation can judge only the functions with steady counts. */
#define CLEAR_SLOWDOWN 1.25

/*
 * Set FUNCTION_TIME_DRIVEN from the slowed runs and the survey runs with the same
 * parameters. Where those cannot tell, or there are none, a function gets the flag
 * if it keeps step with the timer tick. Returns how many functions have the
 * flag; @notes, which may be NULL, gains a line if the evidence was weak.
 */
int time_driven_mark(struct recording *rec, struct strlist *notes);
/* For a file that was read: one with dilation runs has the flags already. */
void time_driven_mark_undilated(struct recording *rec);
/*
 * Where nobody sets the load, work can rise during dilation by chance. Take
 * FUNCTION_TIME_DRIVEN off each busy function that was as large a part of the calls
 * in some survey run as it was in dilation. Returns how many those are.
 */
int time_driven_unmark_busy(struct recording *rec);

#endif
