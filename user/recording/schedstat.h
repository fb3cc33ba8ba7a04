/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's statistics: one reading of /proc/schedstat, or what they gained in a run. */
#ifndef FNCOST_RECORDING_SCHEDSTAT_H
#define FNCOST_RECORDING_SCHEDSTAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/api.h"

/* In place of a number that was not measured. All others are below 2^63. */
#define SCHED_UNKNOWN UINT64_MAX
#define SCHED_MAX_CPUS 16384
#define SCHED_MAX_LEVELS 64

/* The numbers of a cpu line. The last three move even with the statistics off. */
enum cpu_field {
	CPU_YLD_COUNT,
	CPU_ARRAY_EXP,
	CPU_SCHED_COUNT,
	CPU_SCHED_GOIDLE,
	CPU_TTWU_COUNT,
	CPU_TTWU_LOCAL,
	CPU_RQ_CPU_TIME,
	CPU_RUN_DELAY,
	CPU_PCOUNT,
	NR_CPU_FIELDS
};

/* What a CPU was doing when it tried to balance. */
enum idle_type { IDLE_BUSY, IDLE_IDLE, IDLE_NEWIDLE, NR_IDLE_TYPES };

/* Version 17 has the four kinds of imbalance, and the others their sum. */
enum lb_field {
	LB_COUNT,
	LB_BALANCED,
	LB_FAILED,
	LB_IMBALANCE,
	LB_IMBALANCE_LOAD,
	LB_IMBALANCE_UTIL,
	LB_IMBALANCE_TASK,
	LB_IMBALANCE_MISFIT,
	LB_GAINED,
	LB_HOT_GAINED,
	LB_NOBUSYQ,
	LB_NOBUSYG,
	NR_LB_FIELDS
};

/* The end of a domain line. */
enum move_field {
	MOVE_ALB_COUNT,
	MOVE_ALB_FAILED,
	MOVE_ALB_PUSHED,
	MOVE_SBE_COUNT,
	MOVE_SBE_BALANCED,
	MOVE_SBE_PUSHED,
	MOVE_SBF_COUNT,
	MOVE_SBF_BALANCED,
	MOVE_SBF_PUSHED,
	MOVE_TTWU_WAKE_REMOTE,
	MOVE_TTWU_MOVE_AFFINE,
	MOVE_TTWU_MOVE_BALANCE,
	NR_MOVE_FIELDS
};

/* Indices in a domain's values. */
#define DOMAIN_LB(idle, field)	((size_t)(idle) * NR_LB_FIELDS + (field))
#define DOMAIN_MOVE(field)	DOMAIN_LB(NR_IDLE_TYPES, field)
#define NR_DOMAIN_FIELDS	DOMAIN_MOVE(NR_MOVE_FIELDS)

struct sched_domain {
	unsigned int level;	/* N, of "domainN" */
	char *name;		/* "MC"; NULL before version 17 */
	char *mask;		/* as the kernel prints it */
	bool partial;		/* it was rebuilt, so some of its counts are missing */
	uint64_t values[NR_DOMAIN_FIELDS];
};

/* Where a CPU is. A core goes by its lowest CPU. */
enum sched_place { PLACE_CORE, PLACE_PACKAGE, PLACE_NODE, NR_PLACES };

struct sched_cpu {
	unsigned int cpu;
	int place[NR_PLACES];		/* -1 if unknown */
	bool partial;			/* it was offline for some of the time */
	uint64_t values[NR_CPU_FIELDS];
	struct sched_domain *domains;	/* a rebuilt one is listed under each mask that it had */
	size_t nr_domains;
};

enum task_field {
	TASK_RUN_NS,
	TASK_WAIT_NS,
	TASK_VOLUNTARY,
	TASK_INVOLUNTARY,
	TASK_MIGRATIONS,
	NR_TASK_FIELDS
};

/* A thread of the workload. */
struct sched_task {
	uint32_t tid;
	uint32_t pid;
	char comm[16];
	uint64_t values[NR_TASK_FIELDS];
};

/* Wake-ups that took from @low_ns up to @high_ns until their task ran on @cpu. */
struct wakeup_bucket {
	unsigned int cpu;
	uint64_t low_ns;
	uint64_t high_ns;
	uint64_t wakeups;
	uint64_t sum_ns;
};

struct schedstat {
	unsigned int version;
	uint64_t ticks;			/* in jiffies: a reading's timestamp, or a run's length */
	struct sched_cpu *cpus;		/* ascending */
	size_t nr_cpus;
	struct sched_task *tasks;
	size_t nr_tasks;
	struct wakeup_bucket *wakeups;
	size_t nr_wakeups;
};

/* The kernel's names, which files and reports use too. */
extern const char *const cpu_field_names[NR_CPU_FIELDS];
extern const char *const idle_type_names[NR_IDLE_TYPES];
extern const char *const lb_field_names[NR_LB_FIELDS];
extern const char *const move_field_names[NR_MOVE_FIELDS];
extern const char *const sched_place_names[NR_PLACES];
extern const char *const task_field_names[NR_TASK_FIELDS];

struct schedstat *schedstat_create(void);
/* @stat may be NULL. */
void schedstat_destroy(struct schedstat *stat);

/* NULL if there is none. */
struct sched_cpu *schedstat_find_cpu(const struct schedstat *stat, unsigned int cpu);
/* The same, but a missing CPU is added with nothing known of it. That can move the others. */
struct sched_cpu *schedstat_get_cpu(struct schedstat *stat, unsigned int cpu);
/* Add a copy of @domain. */
struct sched_domain *sched_cpu_add_domain(struct sched_cpu *cpu, const struct sched_domain *domain);
/* The domain of @cpu with the level, name and mask of @like, or NULL. */
struct sched_domain *sched_cpu_find_domain(const struct sched_cpu *cpu,
					   const struct sched_domain *like);
void sched_cpu_drop_domains(struct sched_cpu *cpu);

/* Add a later stretch of time to @total. A field that either does not know stays unknown. */
void schedstat_add(struct schedstat *total, const struct schedstat *part);
/* Leave out the CPUs that are not in @cpus. */
void schedstat_restrict(struct schedstat *stat, const struct cpulist *cpus);
/*
 * If the fields that depend on kernel.sched_schedstats are zero on every CPU,
 * they were not measured: make them unknown. Do this before leaving CPUs out.
 */
void schedstat_mark_disabled(struct schedstat *stat);
/* Whether those fields are known. */
bool schedstat_enabled(const struct schedstat *stat);

/* Hexadecimal words with commas between them. */
bool sched_mask_valid(const char *mask);
/* The CPUs of a valid mask. */
struct cpulist sched_mask_cpus(const char *mask);

#endif
