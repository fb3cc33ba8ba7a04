/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The boot as the unit of a comparison. The runs of one boot share its luck with
 * memory placement and the like, so no number of them shows how far the next
 * boot will lie from it. A prior stands in for what few boots cannot show.
 */
#ifndef FNCOST_ANALYSIS_RUNS_BOOTS_H
#define FNCOST_ANALYSIS_RUNS_BOOTS_H

#include "analysis/runs/run_table.h"

/* The sd of the log of the time between boots, in the median real benchmark. */
#define TYPICAL_BOOT_SD 0.006

/* The shift between independent runs. It may take the parameters' effect out of @y. */
typedef struct estimate shift_method(const struct run_table *sides, double *y);

bool boot_counts_instructions(const struct boot *boot);
/* Whether all of them do. */
bool boots_count_instructions(const struct recording *rec);
/* Whether its CPUs run one at a time, on one clock, as several that count instructions do. */
bool boot_takes_turns(const struct boot *boot);
/* Whether a boot's luck cannot tell them apart: they share their boots, or count instructions. */
bool boots_are_alike(const struct recording *base, const struct recording *new);
size_t boots_count(const struct runs *runs);
/* The degrees of freedom of what is known of the luck, from that many @boots in all. */
double boots_df(size_t boots);
/* The log ratio that the means of so many boots pass one time in 40, by the prior alone. */
double boots_prior_margin(size_t nr_base, size_t nr_new);

/*
 * NEW's log times, or their like, less BASE's, with an interval that holds for other boots.
 * Its own error is that of the runs. @y is left as @method leaves it.
 */
struct estimate boots_shift(const struct run_table *sides, double *y, shift_method *method);
/* The same for an amount of work, which has no luck but what the boots show. */
struct estimate boots_shift_work(const struct run_table *sides, double *y);
/*
 * The p-value of such a @shift in a single count. Any two recordings differ in the state of
 * the allocators and the scheduler, and the more so in a count that scatters from run to run.
 */
double boots_count_p(const struct run_table *sides, struct estimate shift);

#endif
