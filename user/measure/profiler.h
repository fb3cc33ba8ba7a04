/* SPDX-License-Identifier: GPL-2.0 */
/* The stack totals of one run, from a session that lasts no longer. */
#ifndef FNCOST_MEASURE_PROFILER_H
#define FNCOST_MEASURE_PROFILER_H

#include "collect/module/api.h"
#include "collect/pmu/api.h"

/* The samples that it takes to place a change of 3%. */
#define PROFILE_SAMPLES 20000

/* All zeros is one that is not open. */
struct profiler {
	struct event_list events;	/* one */
	struct session session;
	long max_rate;			/* perf's setting, as it was found */
	bool by_default;		/* the event is ours to choose */
	const struct scope *scope;	/* of the session */
	double guest_s;			/* as it began */
};

/* It tries @event out. That may be NULL, for cycles if they give samples, or else the clock. */
int profiler_open(struct profiler *profiler, const char *event, struct netlink *link,
		  const struct scope *scope, struct error *err);
/* The time between two samples that takes PROFILE_SAMPLES from @cpu_s, as far as perf allows. */
unsigned int profiler_interval_ns(double cpu_s);
/* The session is then attached, but not yet enabled. */
int profiler_attach(struct profiler *profiler, struct netlink *link, const struct scope *scope,
		    unsigned int interval_ns, struct error *err);
/* Give the totals to @run, unless too many were lost, and end the session. */
int profiler_detach(struct profiler *profiler, const struct symbols *symbols, struct recording *rec,
		    struct run *run, struct error *err);
void profiler_close(struct profiler *profiler);

#endif
