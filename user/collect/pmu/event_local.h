/* SPDX-License-Identifier: GPL-2.0 */
/* Events of CPUs that are newer than the installed libpfm4. */
#ifndef FNCOST_COLLECT_PMU_EVENT_LOCAL_H
#define FNCOST_COLLECT_PMU_EVENT_LOCAL_H

#include "collect/pmu/events.h"

/* From the kernel's aliases in sysfs or from our own table, for @pmu, a perf type or ANY_PMU. */
bool event_name_local(const char *name, uint32_t pmu, struct event_code *code);
void event_names_local(struct strlist *names);

#endif
