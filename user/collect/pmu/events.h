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
	double read_ns;			/* that a read of the PMU takes, or NAN */
};

/* Longer than this, and a read is a trap, which disturbs the call that it is made for. */
#define EVENT_SLOW_READ_NS 200

/* Tries events out as pmu_try() does, and sets @read_ns to the time of a read of one. */
struct event_prober {
	int (*try)(void *data, const struct event_code *codes, size_t nr, unsigned int cpu,
		   double *read_ns);
	void *data;
};

/*
 * Resolve, try out and group the events in @names, whose items may hold
 * several with commas. No names means cycles and instructions where they exist,
 * and are quick to read. An unknown, unsupported or unplaceable event is an error.
 * A set, such as "@cache", gives those of its events that work, and is an error
 * with none. With no @prober, pmu_try() serves.
 */
int event_list_resolve(struct event_list *list, const struct strlist *names,
		       const struct event_prober *prober, struct error *err);
void event_list_clear(struct event_list *list);

/* The names of the events that can be counted here; -EACCES if we may not find out. */
int events_available(struct strlist *names);

#endif
