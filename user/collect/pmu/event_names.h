/* SPDX-License-Identifier: GPL-2.0 */
/* From the name of an event to perf's numbers for it. */
#ifndef FNCOST_COLLECT_PMU_EVENT_NAMES_H
#define FNCOST_COLLECT_PMU_EVENT_NAMES_H

#include <stdbool.h>

#include "collect/pmu/events.h"

#define ANY_PMU UINT32_MAX

/* perf's generic, cache, software and raw names, which are the same on any machine. */
bool event_name_portable(const char *name, struct event_code *code);
void event_names_portable(struct strlist *names);

/*
 * libpfm4's names, for the core PMU whose perf type is @pmu. Returns -ENOENT
 * for an unknown name, and -EINVAL, with a message, for one that is of no use.
 */
int event_name_model(const char *name, uint32_t pmu, struct event_code *code, struct error *err);
void event_names_model(struct strlist *names);

#endif
