// SPDX-License-Identifier: GPL-2.0
/*
 * The targets do nothing, so whatever they measure is the cost of the probes.
 * They go through the very code that every other function does. Each cost is
 * found with those before it already subtracted.
 *
 * A real CPU is slow at first, and changes its speed. So it is warmed up, and each
 * experiment is repeated until two rounds agree. What they differ by is the error.
 */
#include <linux/cpu.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "calibrate.h"
#include "count.h"
#include "handler.h"
#include "session.h"
#include "target.h"

/* A round gives the median of its batches; a batch is short, since interrupts are off. */
#define MAX_ROUNDS	8
#define BATCHES		15
#define BATCH_CALLS	16
/* The CPU is warm once it has got no faster for as long as a governor takes to act. */
#define STEADY_NS	(10 * NSEC_PER_MSEC)
#define MAX_WARM_UP_NS	(200 * NSEC_PER_MSEC)
#define SPIN_LOOPS	4096
#define DITHER_LOOPS	127

struct calibration {
	struct fncost_session *session;
	struct fncost_sampler_cpu *cpu;		/* NULL if the session only counts */
	const struct fncost_pmu *pmu;		/* then one with no events */
	unsigned int nr_quantities;
	s64 batch[FNCOST_NR_QUANTITIES][BATCHES];
	s64 cost[FNCOST_NR_QUANTITIES];		/* of a call, in the last experiment */
	s64 error;				/* of its time */
	struct fncost_summary before, after;
};

/* An experiment that exposes one overhead. */
struct trial {
	enum fncost_overhead overhead;
	enum fncost_target target;	/* is called, and sampled */
	int times;			/* that a call of it has the overhead */
	bool sample_jumper;		/* as well */
	bool in_callees;		/* the overhead shows there, and not in its self cost */
};

static const struct trial trials[] = {
	{ FNCOST_OVERHEAD_FRAME, FNCOST_TARGET_LEAF, 1 },
	{ FNCOST_OVERHEAD_CALLEE, FNCOST_TARGET_CALLER, FNCOST_TARGET_CALLS },
	{ FNCOST_OVERHEAD_JUMP, FNCOST_TARGET_JUMPER, 1 },
	{ FNCOST_OVERHEAD_JUMPED_TO, FNCOST_TARGET_JUMPER, 1, .in_callees = true },
	{ FNCOST_OVERHEAD_CALLEE_JUMP, FNCOST_TARGET_JUMPER_CALLER, FNCOST_TARGET_CALLS,
	  .sample_jumper = true },
};

static const struct trial direct_trials[] = {
	{ FNCOST_OVERHEAD_DIRECT_FRAME, FNCOST_TARGET_DIRECT, 1 },
	{ FNCOST_OVERHEAD_DIRECT_CALLEE, FNCOST_TARGET_DIRECT_CALLER, FNCOST_TARGET_CALLS },
};

static u32 site_of(const struct calibration *cal, enum fncost_target target)
{
	return cal->session->sites.nr_requested + target;
}

static struct fncost_counter *counter_of(const struct calibration *cal, enum fncost_target target)
{
	return raw_cpu_ptr(fncost_sites_counter(&cal->session->sites, site_of(cal, target)));
}

/* Sample every call of the targets in the bitmap @targets, and none of the others. */
static void sample_only(struct calibration *cal, unsigned int targets)
{
	for (int i = 0; i < FNCOST_NR_TARGETS; i++)
		counter_of(cal, i)->next = targets & BIT(i) ? 0 : FNCOST_NEVER;
}

static int compare_s64(const void *a, const void *b)
{
	s64 x = *(const s64 *)a, y = *(const s64 *)b;

	return (x > y) - (x < y);
}

/* The cost of one call, in fixed point, in the batch of that @rank. */
static s64 per_call(const s64 *sorted, unsigned int rank)
{
	return sorted[rank] * (1 << FNCOST_COST_SHIFT) / BATCH_CALLS;
}

static u64 to_ps(s64 ns)
{
	return max_t(s64, ns, 0) * 1000 >> FNCOST_COST_SHIFT;
}

/* While this is on, any other probed function that runs is the return path. */
static void set_calibrating(struct calibration *cal, bool on)
{
	barrier();
	if (cal->cpu) {
		cal->cpu->not_targets = on ? cal->session->sites.nr_requested : 0;
		cal->cpu->running = on;
		cal->cpu->every = 1;
	}
	barrier();
}

/* A pending reschedule would send each preempt_enable() in the probes the long way round. */
static void begin_batch(unsigned long *flags)
{
	cond_resched();
	local_irq_save(*flags);
}

/* What BATCH_CALLS calls of @repeat take. */
static __always_inline void time_batch(struct calibration *cal, void (*repeat)(unsigned int times),
				       struct fncost_stamp *took)
{
	struct fncost_stamp start = {};

	fncost_stamp_start(cal->pmu, &start);
	set_calibrating(cal, true);
	repeat(BATCH_CALLS);
	set_calibrating(cal, false);
	fncost_stamp_stop(cal->pmu, took);
	for (unsigned int q = 0; q < cal->nr_quantities; q++)
		took->value[q] -= start.value[q];
}

/* Fill in the batches with what a leaf costs more than its bare twin. */
static int time_calls(struct calibration *cal, const struct trial *trial)
{
	const struct fncost_counter *counter = counter_of(cal, trial->target);
	u64 calls = counter->calls;

	for (int b = 0; b < BATCHES; b++) {
		struct fncost_stamp probed = {}, bare = {};
		unsigned long flags;

		begin_batch(&flags);
		if (trial->target == FNCOST_TARGET_DIRECT)
			time_batch(cal, fncost_target_repeat_direct, &probed);
		else
			time_batch(cal, fncost_target_repeat, &probed);
		time_batch(cal, fncost_target_repeat_bare, &bare);
		local_irq_restore(flags);

		for (unsigned int q = 0; q < cal->nr_quantities; q++)
			cal->batch[q][b] = probed.value[q] - bare.value[q];
	}
	return counter->calls - calls == BATCHES * BATCH_CALLS ? 0 : -EIO;
}

static s64 trial_sum(const struct trial *trial, const struct fncost_sums *sums)
{
	return trial->in_callees ? sums->inclusive - sums->self : sums->self;
}

static int run_trial(struct calibration *cal, const struct trial *trial)
{
	const struct fncost_tally *tally = &cal->cpu->tally;
	u32 site = site_of(cal, trial->target);
	int spoiled = 0;

	sample_only(cal, BIT(trial->target) |
			 (trial->sample_jumper ? BIT(FNCOST_TARGET_JUMPER) : 0));
	memset(&cal->after, 0, sizeof(cal->after));
	fncost_tally_read(tally, site, &cal->after);

	for (int b = 0; b < BATCHES;) {
		u64 pmu_losses = cal->cpu->lost[FNCOST_LOSS_PMU];
		unsigned long flags;

		cal->before = cal->after;
		begin_batch(&flags);
		set_calibrating(cal, true);
		for (int i = 0; i < BATCH_CALLS; i++) {
			/* In step with a coarse clock, all calls would be rounded the same way. */
			fncost_spin(fncost_random(&cal->cpu->random) % DITHER_LOOPS);
			fncost_targets[trial->target]();
		}
		set_calibrating(cal, false);
		local_irq_restore(flags);

		fncost_tally_read(tally, site, &cal->after);
		if (cal->cpu->lost[FNCOST_LOSS_PMU] != pmu_losses) {
			if (++spoiled > BATCHES)
				return -ENOSPC;
			continue;
		}
		if (cal->after.samples - cal->before.samples != BATCH_CALLS || cal->cpu->top)
			return -EPROTO;
		for (unsigned int q = 0; q < cal->nr_quantities; q++)
			cal->batch[q][b] = trial_sum(trial, &cal->after.sums[q]) -
					   trial_sum(trial, &cal->before.sums[q]);
		b++;
	}
	return 0;
}

/* Set the cost and the error from the last two rounds of @run. */
static int measure(struct calibration *cal, const struct trial *trial,
		   int (*run)(struct calibration *cal, const struct trial *trial))
{
	const s64 *ns = cal->batch[FNCOST_QUANTITY_CPU_NS];
	s64 last[FNCOST_NR_QUANTITIES] = {};

	for (int round = 0; round < MAX_ROUNDS; round++) {
		s64 last_ns = last[FNCOST_QUANTITY_CPU_NS], drift, spread;
		int err = run(cal, trial);

		if (err)
			return err;
		for (unsigned int q = 0; q < cal->nr_quantities; q++) {
			s64 median;

			sort(cal->batch[q], BATCHES, sizeof(s64), compare_s64, NULL);
			median = per_call(cal->batch[q], BATCHES / 2);
			cal->cost[q] = (last[q] + median) / 2;
			last[q] = median;
		}
		drift = abs(last[FNCOST_QUANTITY_CPU_NS] - last_ns);
		spread = (per_call(ns, BATCHES * 3 / 4) - per_call(ns, BATCHES / 4)) / 2;
		cal->error = max(drift, spread / 2);
		if (round && drift <= max_t(s64, spread, 1 << (FNCOST_COST_SHIFT - 1)))
			break;
	}
	return 0;
}

static int time_leaf(struct calibration *cal, enum fncost_target leaf, bool sampled)
{
	sample_only(cal, sampled ? BIT(leaf) : 0);
	return measure(cal, &(struct trial){ .target = leaf }, time_calls);
}

static void set_overhead(struct calibration *cal, enum fncost_overhead overhead, int times)
{
	struct fncost_session *session = cal->session;

	for (unsigned int q = 0; q < cal->nr_quantities; q++)
		session->sampler.overhead[overhead][q] = cal->cost[q] / times;
	session->error_ps = max(session->error_ps, to_ps(cal->error / times));
}

static int run_trials(struct calibration *cal, const struct trial *trial, size_t nr)
{
	for (; nr--; trial++) {
		int err = measure(cal, trial, run_trial);

		if (err)
			return err;
		set_overhead(cal, trial->overhead, trial->times);
	}
	return 0;
}

static int price_sampling(struct calibration *cal)
{
	struct fncost_session *session = cal->session;
	int err;

	set_overhead(cal, FNCOST_OVERHEAD_HIT, 1);
	err = run_trials(cal, trials, ARRAY_SIZE(trials));
	if (err)
		return err;

	err = time_leaf(cal, FNCOST_TARGET_LEAF, true);
	session->sample_ps = to_ps(cal->cost[FNCOST_QUANTITY_CPU_NS] -
				   session->sampler.overhead[FNCOST_OVERHEAD_HIT][0]);
	return err;
}

static int price_direct(struct calibration *cal)
{
	int err = time_leaf(cal, FNCOST_TARGET_DIRECT, false);

	cal->session->direct_ps = to_ps(cal->cost[FNCOST_QUANTITY_CPU_NS]);
	if (err || !cal->session->sampling)
		return err;
	set_overhead(cal, FNCOST_OVERHEAD_DIRECT_HIT, 1);
	return run_trials(cal, direct_trials, ARRAY_SIZE(direct_trials));
}

/* Returns the time that SPIN_LOOPS then take. */
static u64 warm_up(void)
{
	u64 began = sched_clock(), sped_up = began, now = began, fastest = U64_MAX;

	while (now - sped_up < STEADY_NS && now - began < MAX_WARM_UP_NS) {
		u64 start;

		cond_resched();
		start = sched_clock();
		fncost_spin(SPIN_LOOPS);
		now = sched_clock();
		if (now - start < fastest - fastest / 32) {
			fastest = now - start;
			sped_up = now;
		}
	}
	/* A coarse clock reads 0; no CPU makes more than ten turns in a nanosecond. */
	return max_t(u64, fastest, SPIN_LOOPS / 10);
}

/* Runs in a worker that is bound to one CPU. */
static long calibrate_here(void *data)
{
	static const struct fncost_pmu no_events;
	struct calibration *cal = data;
	struct fncost_session *session = cal->session;
	int err;

	cal->nr_quantities = FNCOST_NR_TIMES;
	cal->pmu = session->sampling ? &session->sampler.pmu : &no_events;
	if (session->sampling) {
		cal->cpu = raw_cpu_ptr(session->sampler.cpu);
		cal->nr_quantities = session->sampler.nr_quantities;
		if (!cal->cpu->tally.functions)
			return -ENODEV;
	}
	WRITE_ONCE(session->dilate_loops, (u64)session->dilate_ns * SPIN_LOOPS / warm_up());

	WRITE_ONCE(session->scope.guest, current);
	fncost_table_open(&session->table);
	fncost_direct_enable(&session->direct, true);
	err = time_leaf(cal, FNCOST_TARGET_LEAF, false);
	session->count_ps = to_ps(cal->cost[FNCOST_QUANTITY_CPU_NS]);
	if (!err && session->sampling)
		err = price_sampling(cal);
	if (!err && fncost_direct_registered(&session->direct))
		err = price_direct(cal);
	fncost_direct_enable(&session->direct, false);
	fncost_table_close(&session->table);
	WRITE_ONCE(session->scope.guest, NULL);
	return err;
}

int fncost_calibrate(struct fncost_session *session)
{
	struct calibration *cal = kvzalloc(sizeof(*cal), GFP_KERNEL);
	unsigned int cpu;
	int err = -ENODEV;

	if (!cal)
		return -ENOMEM;
	cal->session = session;

	cpus_read_lock();
	cpu = cpumask_first_and(session->scope.cpus, cpu_online_mask);
	if (cpu < nr_cpu_ids)
		err = work_on_cpu(cpu, calibrate_here, cal);
	cpus_read_unlock();

	kvfree(cal);
	return err;
}
