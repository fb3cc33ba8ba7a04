// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/api.h"
#include "analysis/runs/api.h"
#include "collect/api.h"
#include "collect/machine/api.h"
#include "math/api.h"
#include "measure/verify/verifier.h"

/* Each block stands for a recording. They drift apart by more than their runs would suggest. */
#define BLOCKS 8
#define BLOCK_RUNS 30
#define RUN_S 0.12
#define COUNTED_BLOCK_RUNS 4
#define COUNTED_RUN_S 0.01
#define TRIAL_TURNS 100

#define MAX_STEAL_PCT 1
#define MAX_OTHERS_CPUS 0.25
#define MAX_INTERRUPTS_PER_S 500

/* A process of its own, like a workload's, has its own luck with pages. */
static int time_run(struct verifier *v, unsigned long turns, double *seconds, struct error *err)
{
	double start = clock_now();
	pid_t pid = fork();

	if (!pid) {
		load_mixed(&v->load, turns);
		_exit(0);
	}
	if (pid < 0)
		return error_set(err, -errno, "cannot start a process: %m");
	TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
	*seconds = clock_now() - start;
	return 0;
}

struct scatter {
	double runs, blocks;	/* sds of the log of the time */
};

static int measure_scatter(struct verifier *v, struct scatter *out, struct error *err)
{
	size_t nr = v->counts_instructions ? COUNTED_BLOCK_RUNS : BLOCK_RUNS;
	double y[BLOCKS * BLOCK_RUNS], levels[BLOCKS], seconds = clock_now(), turns;

	load_mixed(&v->load, TRIAL_TURNS);
	turns = TRIAL_TURNS * (v->counts_instructions ? COUNTED_RUN_S : RUN_S) / (clock_now() - seconds);
	for (size_t i = 0; i < BLOCKS * nr; i++) {
		int ret = time_run(v, (unsigned long)ceil(turns), &seconds, err);

		if (ret)
			return ret;
		y[i] = log(seconds);
	}
	for (size_t b = 0; b < BLOCKS; b++)
		levels[b] = summary_median(y + b * nr, nr);
	*out = (struct scatter){ summary_mad(y, BLOCKS * nr), summary_sd(levels, BLOCKS) };
	return 0;
}

static void judge_scatter(struct verifier *v, struct scatter scatter)
{
	double each = t_quantile(0.975, BLOCKS - 1) * scatter.blocks;
	double boots = v->counts_instructions ? 0 : boots_prior_margin(2, 2);
	double within_pct = 100 * expm1(M_SQRT2 * each);
	bool noisy = within_pct > DEFAULT_THRESHOLD_PCT;

	v->findings->resolution_pct = 100 * expm1(hypot(each, boots));
	findings_add(v->findings, "noise", noisy ? FINDING_WARN : FINDING_OK,
		     noisy ? "Mend the other warnings, or record more runs." : NULL,
		     "equal runs differ by %.2f%%, so this machine resolves a change of %.2f%% between two recordings in one boot, and about %.2f%% with two boots a side",
		     100 * scatter.runs, within_pct, v->findings->resolution_pct);
}

static void judge_steal(struct verifier *v, double pct)
{
	if (pct >= MAX_STEAL_PCT)
		fail(v, "steal", "Use an instance with cores of its own, or pin the guest's CPUs on a quiet host.",
		     "the hypervisor took %.1f%% of the CPU's time", pct);
	else if (!isnan(pct))
		ok(v, "steal", "%.1f%% of the CPU's time, as far as a hypervisor tells", pct);
}

static void judge_others(struct verifier *v, double cpus)
{
	if (cpus > MAX_OTHERS_CPUS)
		warn(v, "load", "Stop other programs: they share caches, memory and locks with a workload.",
		     "other work kept %.1f CPUs busy", cpus);
	else if (!isnan(cpus))
		ok(v, "load", "the other CPUs were idle");
}

/* Every CPU has its tick, wherever a workload runs. */
static void judge_interrupts(struct verifier *v, const struct irq_counts *before,
			     const struct irq_counts *after, double seconds)
{
	const char *busiest = NULL;
	double all = 0, most = 0;

	for (const struct irq_count *irq = after->items; irq < after->items + after->nr; irq++) {
		double per_s = (irq->count - irq_counts_get(before, irq->label)) / seconds;

		if (strcasestr(irq->name, "timer") || !(per_s > 0))
			continue;
		all += per_s;
		busiest = per_s > most ? irq->name : busiest;
		most = fmax(most, per_s);
	}
	if (all > MAX_INTERRUPTS_PER_S)
		warn(v, "interrupts", "Steer them away in /proc/irq/*/smp_affinity_list, and keep the workload to other CPUs with taskset.",
		     "%.0f a second on CPU %u, most from %s", all, v->cpu, busiest);
	else if (after->nr)
		ok(v, "interrupts", "%.0f a second on CPU %u, besides the timer's", all, v->cpu);
}

int verify_noise(struct verifier *v, struct error *err)
{
	const struct scope *scopes[] = { &v->options.scope, &(struct scope){} };
	struct irq_counts before, after;
	struct cpu_time time[2];
	struct scatter scatter = {};
	double seconds;
	int ret;

	irq_counts_read(&before, v->cpu);
	seconds = clock_now();
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++)
		time[i] = scope_cpu_time(scopes[i], v->meter.link);
	ret = measure_scatter(v, &scatter, err);
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
		struct cpu_time now = scope_cpu_time(scopes[i], v->meter.link);

		time[i] = cpu_time_between(&time[i], &now);
	}
	seconds = clock_now() - seconds;
	irq_counts_read(&after, v->cpu);

	if (!ret) {
		judge_steal(v, 100 * time[0].steal_s / seconds);
		judge_others(v, (time[1].busy_s - time[0].busy_s) / seconds);
		judge_interrupts(v, &before, &after, seconds);
		judge_scatter(v, scatter);
	}
	irq_counts_clear(&before);
	irq_counts_clear(&after);
	return ret;
}
