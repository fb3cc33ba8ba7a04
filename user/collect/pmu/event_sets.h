/* SPDX-License-Identifier: GPL-2.0 */
/* What "-e @cache" and its like stand for. */
#ifndef FNCOST_COLLECT_PMU_EVENT_SETS_H
#define FNCOST_COLLECT_PMU_EVENT_SETS_H

#include <stddef.h>

#define EVENT_SET_ALL "@all"
#define ZEN_FILLS "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:"
#define MAX_SET_MEMBERS 4

/* A member is several names, with spaces between. The first that this CPU can count is taken. */
struct event_set {
	const char *name;
	const char *members[MAX_SET_MEMBERS];
};

/* EVENT_SET_ALL is every one of these, and the page faults. */
extern const struct event_set event_sets[];
extern const size_t nr_event_sets;

#endif
