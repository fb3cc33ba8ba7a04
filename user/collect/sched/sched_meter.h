/* SPDX-License-Identifier: GPL-2.0 */
/* Reads /proc/schedstat around each run, and now and then within a long one. */
#ifndef FNCOST_COLLECT_SCHED_SCHED_METER_H
#define FNCOST_COLLECT_SCHED_SCHED_METER_H

#include "recording/api.h"

struct sched_meter;

struct sched_meter_options {
	const struct cpulist *cpus;	/* that a run keeps; all if it is NULL or empty */
	/* Between readings: far less than any counter takes to go round. */
	double interval_s;
	/* If set, given what each interval gained, mostly on another thread. It may change that. */
	void (*on_step)(struct schedstat *step, double seconds, void *data);
	void *data;
};

/* Fails, and sets @meter to NULL, if the file is missing or cannot be understood. */
int sched_meter_open(struct sched_meter **meter, const struct sched_meter_options *options,
		     struct error *err);
/* The rest take NULL, and then do nothing. */
void sched_meter_begin(struct sched_meter *meter);
/* What was gained since sched_meter_begin(). If that is NULL, a note in @rec says why. */
struct schedstat *sched_meter_end(struct sched_meter *meter, struct recording *rec);
void sched_meter_close(struct sched_meter *meter);

#endif
