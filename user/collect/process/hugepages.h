/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Our heap grows with every run, and khugepaged would collapse it in the middle
 * of later ones, at some milliseconds a page.
 */
#ifndef FNCOST_COLLECT_PROCESS_HUGEPAGES_H
#define FNCOST_COLLECT_PROCESS_HUGEPAGES_H

#include <stdbool.h>

void hugepages_refuse(void);
/* A child inherits the refusal, so lift it while a workload starts. */
void hugepages_lift_refusal(bool lifted);

#endif
