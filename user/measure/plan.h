/* SPDX-License-Identifier: GPL-2.0 */
/* How many runs each stage of a campaign needs, and how many fit into the time. */
#ifndef FNCOST_MEASURE_PLAN_H
#define FNCOST_MEASURE_PLAN_H

#include "measure/campaign.h"

/*
 * Set needed and planned of the present stage and the later ones, and left_s.
 * Returns whether their least runs end within the limits on the time.
 */
bool plan_update(struct campaign *campaign);
/* The time between two samples of the stack that gives the planned profile runs enough of them. */
unsigned int plan_profile_interval_ns(const struct campaign *campaign);
/* Whether the runs of @rec agree well enough for the lower limit on the time. */
bool plan_finds_steady(const struct recording *rec);

#endif
