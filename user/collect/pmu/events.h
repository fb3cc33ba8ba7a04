/* SPDX-License-Identifier: GPL-2.0 */
/* Event names, and what perf calls them on each kind of CPU in this machine. */
#ifndef FNCOST_COLLECT_PMU_EVENTS_H
#define FNCOST_COLLECT_PMU_EVENTS_H

#include <stdint.h>

#include "recording/api.h"
#include "util/api.h"

#define MAX_CORE_TYPES 4

struct event_code {
	char *cpus;		/* a CPU list such as "0-7"; NULL for every CPU */
	uint32_t type;
	uint64_t config;
	uint64_t config1;
	uint64_t config2;
};

struct event {
	char *name;
	struct event_code codes[MAX_CORE_TYPES];
	size_t nr_codes;
};

/* Events that fit the PMU together, as indices in event_list.events. */
struct event_group {
	size_t events[MAX_RUN_EVENTS];
	size_t nr;
};

struct event_list {
	struct event *events;
	size_t nr;
	struct event_group *groups;	/* runs take them in turn */
	size_t nr_groups;
	char *missing;			/* why some of the defaults or of @all are left out */
};

/*
 * Resolve, try out and group the events in @names, whose items may hold
 * several with commas. No names means cycles and instructions where they
 * exist. An unknown, unsupported or unplaceable event is an error. A set, such
 * as "@cache", gives those of its events that work, and is an error with none.
 */
int event_list_resolve(struct event_list *list, const struct strlist *names, struct error *err);
void event_list_clear(struct event_list *list);

/* The names of the events that can be counted here; -EACCES if we may not find out. */
int events_available(struct strlist *names);

#endif
