/* SPDX-License-Identifier: GPL-2.0 */
/* A recording in memory. Any double that was not measured is NAN. */
#ifndef FNCOST_RECORDING_RECORDING_H
#define FNCOST_RECORDING_RECORDING_H

#include <stdbool.h>
#include <stdint.h>

#include "recording/frames.h"
#include "recording/schedstat.h"
#include "recording/totals.h"
#include "util/api.h"

enum function_flag {
	FUNCTION_TIME_DRIVEN = 1 << 0,	/* dilation showed that its count follows time */
	FUNCTION_SCHED_TEXT = 1 << 1,	/* in .sched.text: sleeps for its caller */
	FUNCTION_LOCK_TEXT = 1 << 2,	/* in .spinlock.text: spins for its caller */
	FUNCTION_UNSAMPLED = 1 << 3,	/* the module counts it, but never times it */
	FUNCTION_APPLICATION = 1 << 4,	/* in the program or library that is its module */
};

/*
 * Names are unique in a recording. A name is the symbol, with any suffix that
 * the compiler gave it; the second function of one name is "name#2".
 */
struct function {
	char *name;		/* a recording's belongs to its function_names */
	char *module;		/* NULL for vmlinux, or if unknown */
	int64_t offset;		/* from the first function of vmlinux or the module; or -1 */
	int64_t size;		/* bytes, or -1 */
	unsigned int flags;
	double probe_ns;	/* while recording, the cost of its uprobe; else 0 */
};

struct fact {
	char *key;
	char *value;
};

/* Sorted by key. */
struct facts {
	struct fact *items;
	size_t nr;
};

/* The one boot of a file that does not tell its boots apart. */
#define UNKNOWN_BOOT "unknown"

/* A fact that reads "instructions" if the boot's clock counts those, as under QEMU's -icount. */
#define FACT_CLOCK_COUNTS "clock.counts"

/* The rate of the tick, where there is no "config.HZ". */
#define FACT_CLOCK_HZ "clock.hz"

/* The hash of the commit that the kernel was built from, or its first digits. */
#define FACT_COMMIT "kernel.commit"

/* A value for --metric that matches what a command with no score printed. */
#define FACT_METRIC_HINT "workload.metric_hint"

struct boot {
	char *id;
	struct facts facts;	/* "kernel.release", "cmdline", "config.HZ", ... */
};

/* Functions that were probed together, in ascending order. */
struct probe_set {
	uint32_t *functions;
	size_t nr;
};

enum phase {
	PHASE_SURVEY,		/* every function counted, and sampled if that was asked for */
	PHASE_DILATION,		/* the first survey runs again, with slowed probes */
	PHASE_MODEL,		/* the selected functions; every row of a Runs CSV */
	PHASE_BARE,		/* no probes */
	PHASE_SUSPECTS,		/* a few suspects and their callees, sampled */
	PHASE_PROFILE,		/* stack totals, and no probes */
	PHASE_TIMING,		/* the survey again, with the hottest functions sampled */
	NR_PHASES
};

#define PHASE_NAMES "survey, timing, dilation, profile, model, bare and suspects"

struct run {
	enum phase phase;
	size_t boot;		/* index in boots[] */
	int probe_set;		/* index in probe_sets[], or -1 with no probes */
	char **params;		/* a value for each of param_names; NULL if none */
	double *metrics;	/* a value for each of metric_names; NULL if none */
	double time_s;		/* what is modelled: see enum target */
	double wall_s;
	double cpu_s;		/* busy time in the scope, summed over CPUs */
	double steal_s;		/* that a hypervisor took from those, and that cpu_s leaves out */
	double probe_s;		/* calibrated cost of the probes, summed over CPUs */
	double probe_ns;	/* calibrated cost of counting one call */
	double probe_error_ns;	/* the calibration's, for each probe in a timed call */
	bool sampled;
	size_t nr_events;
	size_t events[MAX_RUN_EVENTS];	/* indices in event_names */
	struct totals totals;
	struct totals *per_cpu;	/* only with --per-cpu */
	size_t nr_per_cpu;
	struct stack_total *stacks;	/* by frame */
	size_t nr_stacks;
	struct schedstat *sched;	/* what /proc/schedstat gained, or NULL */
};

/* A run that did not end well. It measured nothing, so it is not among the runs. */
struct failure {
	size_t boot;		/* index in boots[] */
	char *reason;		/* what the workload did: "exited with status 3" */
};

enum target {
	TARGET_WALL,		/* a command, timed from start to exit */
	TARGET_CPU,		/* --duration: the CPU time used in an interval */
};

/* What was asked for: all that --like and --append have to repeat. */
struct recipe {
	struct strlist command;		/* argv, with {K} not yet replaced */
	struct strlist params;		/* "K=V1,V2" */
	struct strlist filters;		/* -f */
	struct strlist events;		/* -e */
	struct facts options;		/* the rest, by long option: "cpu" = "0-3" */
	struct strlist origins;		/* marks of the machines that ran it: see origin.h */
};

struct recording {
	char *path;			/* where it was read from, for messages */
	struct file_owner owner;	/* of the very file that was read */
	enum target target;
	bool same_inputs;		/* runs with equal params do equal work */
	/*
	 * Whether functions[] has every function that the kernel could trace,
	 * so that a name missing from it is missing from that kernel.
	 */
	bool all_functions;
	struct recipe recipe;
	struct strlist param_names;
	struct strlist metric_names;
	struct strlist metric_traits;	/* private to metric.c */
	struct strlist event_names;
	struct strlist notes;		/* what a reader has to be told */
	struct strlist run_labels;	/* of the first runs, if their source named them */
	struct function *functions;
	size_t nr_functions;
	struct boot *boots;
	size_t nr_boots;
	struct probe_set *probe_sets;
	size_t nr_probe_sets;
	struct run *runs;		/* in the order in which they ran */
	size_t nr_runs;
	struct frames frames;
	struct failure *failures;
	size_t nr_failures;
	/* Private to function.c: the names, and the variants of each as a chain that ends in -1. */
	struct names function_names;
	struct names plain_names;	/* of the functions that have a suffix */
	int *first_variant;		/* for each plain name */
	int *next_variant;		/* for each function that has one */
};

const char *phase_name(enum phase phase);
const char *target_name(enum target target);

/* Both copy their strings; facts_get() returns NULL for a missing key. */
void facts_set(struct facts *facts, const char *key, const char *value);
const char *facts_get(const struct facts *facts, const char *key);
void facts_clear(struct facts *facts);

void recipe_copy(struct recipe *to, const struct recipe *from);
void recipe_clear(struct recipe *recipe);

struct recording *recording_create(void);
void recording_destroy(struct recording *rec);

/* Each returns an index: of the equal entry if there is one, else of a new one. */
uint32_t recording_add_function(struct recording *rec, const char *name);
size_t recording_add_boot(struct recording *rec, const char *id);
int recording_add_probe_set(struct recording *rec, const uint32_t *functions, size_t nr);
/* Sort the functions, and drop any that is there twice. */
void probe_set_normalize(struct probe_set *set);

/* Takes over what @run owns. The result is valid until the next run is added. */
struct run *recording_add_run(struct recording *rec, struct run *run);
size_t recording_count_runs(const struct recording *rec, enum phase phase);
/* Copies @reason. */
void recording_add_failure(struct recording *rec, size_t boot, const char *reason);
/* "2 runs failed: exited with status 3", not yet escaped, for the caller to free. */
char *recording_describe_failures(const struct recording *rec);

/* The function of exactly that name, or -1. */
int recording_find_function(const struct recording *rec, const char *name);
/*
 * The function of @rec that stands for @function of @other, another build:
 * the same name, or else the one that differs only in compiler suffixes.
 * Returns -1 if there is none.
 */
int recording_match_function(const struct recording *rec, const struct recording *other,
			     uint32_t function);
/* How much of @name is left without ".isra.0", ".part.0", "#2" and the like. */
size_t function_plain_length(const char *name);

/* An empty run of that phase, with nothing measured. */
struct run run_init(enum phase phase);
void run_clear(const struct recording *rec, struct run *run);
/* Whether it only holds further events of the run before it, which had no slots left. */
bool run_is_continuation(const struct run *run);
bool run_probed(const struct recording *rec, const struct run *run, uint32_t function);
/* NAN if the function was not probed in that run. */
double run_calls(const struct recording *rec, const struct run *run, uint32_t function);
/* The part of the run's time that went to probes: probe_s / max(time_s, cpu_s). */
double run_probe_share(const struct run *run);
/* The same for steal_s, or 0 if that is not known. */
double run_steal_share(const struct run *run);
/* The period of the timer tick, or else the longest that a kernel has. */
double boot_tick_s(const struct boot *boot);

#endif
