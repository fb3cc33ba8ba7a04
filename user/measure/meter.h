/* SPDX-License-Identifier: GPL-2.0 */
/* Measures runs of a workload, and adds them to a recording. */
#ifndef FNCOST_MEASURE_METER_H
#define FNCOST_MEASURE_METER_H

#include "collect/module/api.h"
#include "collect/process/api.h"
#include "collect/sched/api.h"
#include "measure/catalog.h"
#include "measure/profiler.h"
#include "measure/uprobes.h"

/* The same for every run. */
struct meter_options {
	struct scope scope;
	unsigned int sample_every;
	bool no_module;		/* so no run has probes */
	bool per_cpu;
	bool keep_failed;	/* a run that fails or is interrupted is added all the same */
	double duration_s;	/* of a run with no command */
	/*
	 * For runs with no command: the probes stay enabled, and each run starts
	 * where the last ended, unless the probes had to be attached anew. A run
	 * whose time_s is 0 or NAN (a CPU came or went) is then no error.
	 */
	bool continuous;
	bool kernel_time;	/* TARGET_CPU leaves user time out of time_s */
	const char *threads;	/* as for --threads, or NULL to follow the topology */
	const char *profile_event;	/* NULL for the default */
	struct child_options child;
	struct sched_meter *sched;	/* gives each run its scheduler statistics; or NULL */
};

/* What is attached during a run. The probes stay on until a run asks for others. */
struct probes {
	const struct probe_set *set;	/* NULL for none; must not change while in use */
	const struct probe_set *timed;	/* those of them to draw samples of; NULL for all */
	bool sampling;
	bool direct;			/* where the module can */
	unsigned int dilate_ns;
	unsigned int profile_ns;	/* between two samples of the stack; 0 for none */
	size_t turn;			/* picks the group of events */
};

struct meter {
	const struct meter_options *options;
	struct recording *rec;
	size_t boot;
	struct netlink *link;
	struct collector *collector;
	struct catalog catalog;
	struct event_list events;
	double attach_s;		/* how long the last took */
	double detach_s;
	size_t nr_direct;		/* of its functions, those that got a direct call */
	bool noted_direct;		/* a recording's later stages probe only a part of them */

	struct probes probes;
	struct session session;		/* for the kernel; its id is 0 if there is none */
	struct uprobes uprobes;
	struct profiler profiler;
	int probe_set;			/* in the recording: those that the module took */
	struct cpulist cpus;		/* that are read one by one */
	struct totals *last;		/* the last pull: the sum, then each of those CPUs */
	struct names shared;		/* the functions that had another tracer at the last look */

	bool running;			/* a run has begun */
	double began;			/* by clock_now(), like the next two */
	double deadline;		/* when a run with no command is due to end */
	double modules_checked;
	struct cpu_time cpu_began;
	bool stale;			/* a module has come or gone */
	bool cannot_time;		/* so each run gets totals of the events instead */
};

/* @events is NULL if no run will sample. Close the meter even if this fails. */
int meter_open(struct meter *meter, const struct meter_options *options,
	       const struct strlist *events, struct recording *rec, struct error *err);
/* Whether probes may have a profile_ns. If not, the recording gets a note. */
bool meter_can_profile(struct meter *meter);
/*
 * Run @command, or wait for the duration if that is empty, and fill in @run.
 * It is then added to the recording or cleared. Errors are child_run()'s, too.
 */
int meter_run(struct meter *meter, const struct probes *probes, const struct strlist *command,
	      struct run *run, struct error *err);
/*
 * The two halves of a run with no command, for a caller that does its own
 * waiting: until meter->deadline, or for as long as it likes.
 */
int meter_begin(struct meter *meter, const struct probes *probes, struct error *err);
int meter_end(struct meter *meter, struct run *run, struct error *err);
/* Take the last run out of @rec again. */
void meter_drop_run(struct recording *rec);
void meter_detach(struct meter *meter);
void meter_close(struct meter *meter);

#endif
