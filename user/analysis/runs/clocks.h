/* SPDX-License-Identifier: GPL-2.0 */
/* Functions whose count follows time. They predict it perfectly, and explain nothing. */
#ifndef FNCOST_ANALYSIS_RUNS_CLOCKS_H
#define FNCOST_ANALYSIS_RUNS_CLOCKS_H

#include "recording/recording.h"

/*
 * Set FUNCTION_CLOCK from the dilation runs and the survey runs with the same
 * parameters. Where those cannot tell, or there are none, a function is a clock
 * if it keeps step with the timer tick. Returns how many functions have the
 * flag; @notes, which may be NULL, gains a line if the evidence was weak.
 */
int clocks_mark(struct recording *rec, struct strlist *notes);
/* For a file that was read: one with dilation runs has its clocks marked already. */
void clocks_mark_undilated(struct recording *rec);

#endif
