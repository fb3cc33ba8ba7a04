/* SPDX-License-Identifier: GPL-2.0 */
/* Every scheduler figure that is reported: the kernel's fields, and what follows from them. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_FIGURES_H
#define FNCOST_ANALYSIS_SCHED_SCHED_FIGURES_H

#include "recording/api.h"

/* The first four belong to a level of domains, and the others to a set of CPUs. */
enum sched_section {
	SECTION_BUSY = IDLE_BUSY,
	SECTION_IDLE = IDLE_IDLE,
	SECTION_NEWIDLE = IDLE_NEWIDLE,
	SECTION_MOVES,
	SECTION_CPU,
	SECTION_WAKEUPS,
	SECTION_TASKS,
	NR_SECTIONS
};

/* A section starts with its fields in recording/schedstat.h, and goes on with these. */
enum {
	CPU_GOIDLE_PCT = NR_CPU_FIELDS,
	CPU_LOCAL_PCT,
	CPU_WAIT_PER_SLICE,
	CPU_RUN_PER_SLICE,
	CPU_WAIT_PCT,
	NR_CPU_FIGURES
};

enum {
	LB_SUCCESS = NR_LB_FIELDS,
	LB_SUCCESS_PCT,
	LB_PULLED_PER_SUCCESS,
	LB_INTERVAL,
	LB_COUNT_JIFFIES,
	LB_BALANCED_JIFFIES,
	LB_FAILED_JIFFIES,
	LB_NOBUSYQ_JIFFIES,
	LB_NOBUSYG_JIFFIES,
	NR_LB_FIGURES
};

enum { WAKEUP_COUNT, WAKEUP_MEAN, WAKEUP_P50, WAKEUP_P90, WAKEUP_P99, NR_WAKEUP_FIGURES };
enum { TASK_COUNT = NR_TASK_FIELDS, NR_TASK_FIGURES };

/* NAN is "not measured", or a ratio with nothing to divide by. */
struct sched_figures {
	double of[NR_SECTIONS][NR_LB_FIGURES];
};

enum sched_unit {
	UNIT_COUNT,
	UNIT_TOTAL_NS,	/* this and the one before grow with the length of a run */
	UNIT_NS,
	UNIT_PERCENT,
	UNIT_RATIO,
	UNIT_JIFFIES,
};

/* How prominent a figure is. Each rank is also shown wherever those before it are. */
enum sched_rank {
	RANK_DETAIL,
	RANK_TESTED,	/* "compare" looks for a change in it */
	RANK_SUMMARY,
};

struct sched_figure {
	const char *key;
	const char *label;
	enum sched_unit unit;
	enum sched_rank rank;
};

const char *sched_section_name(enum sched_section section);
size_t sched_section_size(enum sched_section section);
struct sched_figure sched_figure(enum sched_section section, size_t index);

/* Set all to NAN. */
void sched_figures_init(struct sched_figures *figures);
/* Add a row of fields to their sums. The first row has to say so. */
void sched_figures_add(double *sums, const uint64_t *values, size_t nr, bool first);
/* Fill in the rest of SECTION_CPU. @wrapped: its 32-bit counters went round unseen. */
void sched_derive_cpu(double *cpu, bool wrapped);
/* The same for one idle type. The times are summed over the CPUs, like the fields. */
void sched_derive_balance(double *lb, double jiffies, double seconds, bool wrapped);

#endif
