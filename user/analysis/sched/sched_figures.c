// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/sched/sched_figures.h"

/* A field's key is the kernel's name for it. */
static const struct sched_figure cpu_figures[NR_CPU_FIGURES] = {
	[CPU_YLD_COUNT] = { NULL, "yields", UNIT_COUNT, RANK_TESTED },
	[CPU_ARRAY_EXP] = { NULL, "(unused)", UNIT_COUNT, RANK_DETAIL },
	[CPU_SCHED_COUNT] = { NULL, "schedules", UNIT_COUNT, RANK_SUMMARY },
	[CPU_SCHED_GOIDLE] = { NULL, "idle schedules", UNIT_COUNT, RANK_TESTED },
	[CPU_TTWU_COUNT] = { NULL, "wake-ups", UNIT_COUNT, RANK_SUMMARY },
	[CPU_TTWU_LOCAL] = { NULL, "local wake-ups", UNIT_COUNT, RANK_DETAIL },
	[CPU_RQ_CPU_TIME] = { NULL, "run time", UNIT_TOTAL_NS, RANK_SUMMARY },
	[CPU_RUN_DELAY] = { NULL, "wait time", UNIT_TOTAL_NS, RANK_SUMMARY },
	[CPU_PCOUNT] = { NULL, "timeslices", UNIT_COUNT, RANK_SUMMARY },
	[CPU_GOIDLE_PCT] = { "goidle_pct", "schedules that went idle", UNIT_PERCENT, RANK_SUMMARY },
	[CPU_LOCAL_PCT] = { "ttwu_local_pct", "wake-ups that were local", UNIT_PERCENT,
			    RANK_SUMMARY },
	[CPU_WAIT_PER_SLICE] = { "wait_per_timeslice_ns", "wait per timeslice", UNIT_NS,
				 RANK_SUMMARY },
	[CPU_RUN_PER_SLICE] = { "run_per_timeslice_ns", "run per timeslice", UNIT_NS,
				RANK_SUMMARY },
	[CPU_WAIT_PCT] = { "wait_over_run_pct", "wait over run time", UNIT_PERCENT, RANK_SUMMARY },
};

static const struct sched_figure lb_figures[NR_LB_FIGURES] = {
	[LB_COUNT] = { NULL, "balance attempts", UNIT_COUNT, RANK_SUMMARY },
	[LB_BALANCED] = { NULL, "found balanced", UNIT_COUNT, RANK_DETAIL },
	[LB_FAILED] = { NULL, "failed to move a task", UNIT_COUNT, RANK_DETAIL },
	[LB_IMBALANCE] = { NULL, "imbalance", UNIT_COUNT, RANK_DETAIL },
	[LB_IMBALANCE_LOAD] = { NULL, "imbalance in load", UNIT_COUNT, RANK_DETAIL },
	[LB_IMBALANCE_UTIL] = { NULL, "imbalance in utilisation", UNIT_COUNT, RANK_DETAIL },
	[LB_IMBALANCE_TASK] = { NULL, "imbalance in tasks", UNIT_COUNT, RANK_DETAIL },
	[LB_IMBALANCE_MISFIT] = { NULL, "imbalance in misfits", UNIT_COUNT, RANK_DETAIL },
	[LB_GAINED] = { NULL, "tasks pulled", UNIT_COUNT, RANK_SUMMARY },
	[LB_HOT_GAINED] = { NULL, "cache-hot tasks pulled", UNIT_COUNT, RANK_TESTED },
	[LB_NOBUSYQ] = { NULL, "no busier queue", UNIT_COUNT, RANK_DETAIL },
	[LB_NOBUSYG] = { NULL, "no busier group", UNIT_COUNT, RANK_DETAIL },
	[LB_SUCCESS] = { "lb_success", "balance successes", UNIT_COUNT, RANK_DETAIL },
	[LB_SUCCESS_PCT] = { "lb_success_pct", "attempts that succeeded", UNIT_PERCENT,
			     RANK_TESTED },
	[LB_PULLED_PER_SUCCESS] = { "pulled_per_success", "tasks pulled per success", UNIT_RATIO,
				    RANK_DETAIL },
	[LB_INTERVAL] = { "lb_interval_ns", "time between attempts", UNIT_NS, RANK_DETAIL },
	[LB_COUNT_JIFFIES] = { "lb_count_jiffies", "jiffies between attempts", UNIT_JIFFIES,
			       RANK_DETAIL },
	[LB_BALANCED_JIFFIES] = { "lb_balanced_jiffies", "jiffies per 'balanced'", UNIT_JIFFIES,
				  RANK_DETAIL },
	[LB_FAILED_JIFFIES] = { "lb_failed_jiffies", "jiffies per 'failed'", UNIT_JIFFIES,
				RANK_DETAIL },
	[LB_NOBUSYQ_JIFFIES] = { "lb_nobusyq_jiffies", "jiffies per 'no queue'", UNIT_JIFFIES,
				 RANK_DETAIL },
	[LB_NOBUSYG_JIFFIES] = { "lb_nobusyg_jiffies", "jiffies per 'no group'", UNIT_JIFFIES,
				 RANK_DETAIL },
};

static const struct sched_figure move_figures[NR_MOVE_FIELDS] = {
	[MOVE_ALB_COUNT] = { NULL, "active balances", UNIT_COUNT, RANK_TESTED },
	[MOVE_ALB_FAILED] = { NULL, "failed active balances", UNIT_COUNT, RANK_DETAIL },
	[MOVE_ALB_PUSHED] = { NULL, "tasks pushed", UNIT_COUNT, RANK_DETAIL },
	[MOVE_SBE_COUNT ... MOVE_SBF_PUSHED] = { NULL, "(unused)", UNIT_COUNT, RANK_DETAIL },
	[MOVE_TTWU_WAKE_REMOTE] = { NULL, "remote wake-ups", UNIT_COUNT, RANK_SUMMARY },
	[MOVE_TTWU_MOVE_AFFINE] = { NULL, "moves to the waker", UNIT_COUNT, RANK_TESTED },
	[MOVE_TTWU_MOVE_BALANCE] = { NULL, "(unused)", UNIT_COUNT, RANK_DETAIL },
};

static const struct sched_figure wakeup_figures[NR_WAKEUP_FIGURES] = {
	[WAKEUP_COUNT] = { "count", "wake-ups timed", UNIT_COUNT, RANK_DETAIL },
	[WAKEUP_MEAN] = { "mean_ns", "wake-up to running, mean", UNIT_NS, RANK_SUMMARY },
	[WAKEUP_P50] = { "p50_ns", "wake-up to running, p50", UNIT_NS, RANK_SUMMARY },
	[WAKEUP_P90] = { "p90_ns", "wake-up to running, p90", UNIT_NS, RANK_DETAIL },
	[WAKEUP_P99] = { "p99_ns", "wake-up to running, p99", UNIT_NS, RANK_SUMMARY },
};

static const struct sched_figure task_figures[NR_TASK_FIGURES] = {
	[TASK_RUN_NS] = { NULL, "workload's run time", UNIT_TOTAL_NS, RANK_TESTED },
	[TASK_WAIT_NS] = { NULL, "workload's wait time", UNIT_TOTAL_NS, RANK_SUMMARY },
	[TASK_VOLUNTARY] = { NULL, "workload's sleeps", UNIT_COUNT, RANK_TESTED },
	[TASK_INVOLUNTARY] = { NULL, "workload's preemptions", UNIT_COUNT, RANK_SUMMARY },
	[TASK_MIGRATIONS] = { NULL, "workload's migrations", UNIT_COUNT, RANK_SUMMARY },
	[TASK_COUNT] = { "tasks", "workload's tasks", UNIT_COUNT, RANK_DETAIL },
};

static const struct {
	const char *name;
	const struct sched_figure *figures;
	size_t nr;
	const char *const *fields;
} sections[NR_SECTIONS] = {
	[SECTION_BUSY ... SECTION_NEWIDLE] = { NULL, lb_figures, NR_LB_FIGURES, lb_field_names },
	[SECTION_MOVES] = { "domain", move_figures, NR_MOVE_FIELDS, move_field_names },
	[SECTION_CPU] = { "cpu", cpu_figures, NR_CPU_FIGURES, cpu_field_names },
	[SECTION_WAKEUPS] = { "wakeups", wakeup_figures, NR_WAKEUP_FIGURES, NULL },
	[SECTION_TASKS] = { "workload", task_figures, NR_TASK_FIGURES, task_field_names },
};

const char *sched_section_name(enum sched_section section)
{
	return section < SECTION_MOVES ? idle_type_names[section] : sections[section].name;
}

size_t sched_section_size(enum sched_section section)
{
	return sections[section].nr;
}

struct sched_figure sched_figure(enum sched_section section, size_t index)
{
	struct sched_figure figure = sections[section].figures[index];

	if (!figure.key)
		figure.key = sections[section].fields[index];
	return figure;
}

void sched_figures_init(struct sched_figures *figures)
{
	for (enum sched_section section = 0; section < NR_SECTIONS; section++)
		for (size_t i = 0; i < NR_LB_FIGURES; i++)
			figures->of[section][i] = NAN;
}

void sched_figures_add(double *sums, const uint64_t *values, size_t nr, bool first)
{
	for (size_t i = 0; i < nr; i++)
		sums[i] = (first ? 0 : sums[i]) + (values[i] == SCHED_UNKNOWN ? NAN : (double)values[i]);
}

static double ratio(double a, double b)
{
	return b > 0 ? a / b : NAN;
}

void sched_derive_cpu(double *cpu, bool wrapped)
{
	cpu[CPU_WAIT_PER_SLICE] = ratio(cpu[CPU_RUN_DELAY], cpu[CPU_PCOUNT]);
	cpu[CPU_RUN_PER_SLICE] = ratio(cpu[CPU_RQ_CPU_TIME], cpu[CPU_PCOUNT]);
	cpu[CPU_WAIT_PCT] = 100 * ratio(cpu[CPU_RUN_DELAY], cpu[CPU_RQ_CPU_TIME]);
	if (wrapped)
		return;
	cpu[CPU_GOIDLE_PCT] = 100 * ratio(cpu[CPU_SCHED_GOIDLE], cpu[CPU_SCHED_COUNT]);
	cpu[CPU_LOCAL_PCT] = 100 * ratio(cpu[CPU_TTWU_LOCAL], cpu[CPU_TTWU_COUNT]);
}

void sched_derive_balance(double *lb, double jiffies, double seconds, bool wrapped)
{
	double success = lb[LB_COUNT] - lb[LB_BALANCED] - lb[LB_FAILED];

	/* Version 17 adds the same amounts as the others do, to one of four fields. */
	if (isnan(lb[LB_IMBALANCE]))
		lb[LB_IMBALANCE] = lb[LB_IMBALANCE_LOAD] + lb[LB_IMBALANCE_UTIL] +
				   lb[LB_IMBALANCE_TASK] + lb[LB_IMBALANCE_MISFIT];
	if (wrapped)
		return;
	/* An attempt can be under way at the first reading. */
	lb[LB_SUCCESS] = success < 0 ? 0 : success;
	lb[LB_SUCCESS_PCT] = 100 * ratio(lb[LB_SUCCESS], lb[LB_COUNT]);
	lb[LB_PULLED_PER_SUCCESS] = ratio(lb[LB_GAINED], lb[LB_SUCCESS]);
	lb[LB_INTERVAL] = 1e9 * ratio(seconds, lb[LB_COUNT]);
	lb[LB_COUNT_JIFFIES] = ratio(jiffies, lb[LB_COUNT]);
	lb[LB_BALANCED_JIFFIES] = ratio(jiffies, lb[LB_BALANCED]);
	lb[LB_FAILED_JIFFIES] = ratio(jiffies, lb[LB_FAILED]);
	lb[LB_NOBUSYQ_JIFFIES] = ratio(jiffies, lb[LB_NOBUSYQ]);
	lb[LB_NOBUSYG_JIFFIES] = ratio(jiffies, lb[LB_NOBUSYG]);
}
