/* SPDX-License-Identifier: GPL-2.0 */
/* Events counted over a whole run, for a kernel on which the module cannot time calls. */
#ifndef FNCOST_MEASURE_RUN_EVENTS_H
#define FNCOST_MEASURE_RUN_EVENTS_H

#include "collect/module/api.h"
#include "collect/pmu/api.h"
#include "recording/api.h"

/* All zeros counts nothing. */
struct run_events {
	struct run_event {
		const char *name;
		int *fds;		/* one for each CPU, or a negative errno */
	} items[MAX_RUN_EVENTS];
	size_t nr;
	struct cpulist cpus;
};

/* Count the group of @events that is next at @turn. What cannot be counted is left out. */
void run_events_start(struct run_events *counted, const struct event_list *events, size_t turn,
		      const struct scope *scope, struct recording *rec);
/* Give @run, which is not in @rec yet, the metric "total NAME" for each event, and close them. */
void run_events_stop(struct run_events *counted, struct recording *rec, struct run *run);
/* The two halves of that. @totals gets one for each event, or NAN. */
void run_events_read(const struct run_events *counted, double *totals);
void run_events_close(struct run_events *counted);

#endif
