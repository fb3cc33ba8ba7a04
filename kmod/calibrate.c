// SPDX-License-Identifier: GPL-2.0
/*
 * The targets do nothing, so whatever they measure is the cost of the probes.
 * They go through the very code that every other function does. Each cost is
 * found with those before it already subtracted.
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

/* The median of the batches; a batch is short, since interrupts are off. */
#define BATCHES		15
#define BATCH_CALLS	16
#define SPIN_LOOPS	4096
#define DITHER_LOOPS	127

struct calibration {
	struct fncost_session *session;
	struct fncost_sampler_cpu *cpu;		/* NULL if the session only counts */
	unsigned int nr_quantities;
	s64 batch[FNCOST_NR_QUANTITIES][BATCHES];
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

/* The cost of one call, in fixed point. */
static s64 median(s64 *batch)
{
	sort(batch, BATCHES, sizeof(*batch), compare_s64, NULL);
	return batch[BATCHES / 2] * (1 << FNCOST_COST_SHIFT) / BATCH_CALLS;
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

static void read_stamp(const struct calibration *cal, struct fncost_stamp *stamp)
{
	if (cal->cpu)
		fncost_handler_stamp(&cal->session->sampler, stamp);
	else
		stamp->value[FNCOST_QUANTITY_CPU_NS] = sched_clock();
}

/* Fill in the batches with what the target of @repeat costs more than its bare twin. */
static __always_inline int time_calls(struct calibration *cal, void (*repeat)(unsigned int times),
				      const struct fncost_counter *counter)
{
	u64 calls = counter->calls;

	for (int b = 0; b < BATCHES; b++) {
		struct fncost_stamp stamp[3] = {};
		unsigned long flags;

		begin_batch(&flags);
		read_stamp(cal, &stamp[0]);
		set_calibrating(cal, true);
		repeat(BATCH_CALLS);
		set_calibrating(cal, false);
		read_stamp(cal, &stamp[1]);
		set_calibrating(cal, true);
		fncost_target_repeat_bare(BATCH_CALLS);
		set_calibrating(cal, false);
		read_stamp(cal, &stamp[2]);
		local_irq_restore(flags);

		for (unsigned int q = 0; q < cal->nr_quantities; q++)
			cal->batch[q][b] = (stamp[1].value[q] - stamp[0].value[q]) -
					   (stamp[2].value[q] - stamp[1].value[q]);
	}
	return counter->calls - calls == BATCHES * BATCH_CALLS ? 0 : -EIO;
}

static int time_leaf(struct calibration *cal, bool sampled)
{
	sample_only(cal, sampled ? BIT(FNCOST_TARGET_LEAF) : 0);
	return time_calls(cal, fncost_target_repeat, counter_of(cal, FNCOST_TARGET_LEAF));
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

static void set_overhead(struct calibration *cal, enum fncost_overhead overhead, int times)
{
	for (unsigned int q = 0; q < cal->nr_quantities; q++)
		cal->session->sampler.overhead[overhead][q] = median(cal->batch[q]) / times;
}

static int run_trials(struct calibration *cal, const struct trial *trial, size_t nr)
{
	for (; nr--; trial++) {
		int err = run_trial(cal, trial);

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

	err = time_leaf(cal, true);
	session->sample_ps = to_ps(median(cal->batch[FNCOST_QUANTITY_CPU_NS]) -
				   session->sampler.overhead[FNCOST_OVERHEAD_HIT][0]);
	return err;
}

static int price_direct(struct calibration *cal)
{
	int err;

	sample_only(cal, 0);
	err = time_calls(cal, fncost_target_repeat_direct, counter_of(cal, FNCOST_TARGET_DIRECT));
	cal->session->direct_ps = to_ps(median(cal->batch[FNCOST_QUANTITY_CPU_NS]));
	if (err || !cal->session->sampling)
		return err;
	set_overhead(cal, FNCOST_OVERHEAD_DIRECT_HIT, 1);
	return run_trials(cal, direct_trials, ARRAY_SIZE(direct_trials));
}

static unsigned int loops_for(unsigned int ns)
{
	u64 fastest = U64_MAX;

	for (int b = 0; b < BATCHES; b++) {
		u64 start = sched_clock();

		fncost_spin(SPIN_LOOPS);
		fastest = min(fastest, sched_clock() - start);
	}
	/* A coarse clock reads 0; no CPU makes more than ten turns in a nanosecond. */
	return (u64)ns * SPIN_LOOPS / max_t(u64, fastest, SPIN_LOOPS / 10);
}

/* Runs in a worker that is bound to one CPU. */
static long calibrate_here(void *data)
{
	struct calibration *cal = data;
	struct fncost_session *session = cal->session;
	int err;

	cal->nr_quantities = FNCOST_NR_TIMES;
	if (session->sampling) {
		cal->cpu = raw_cpu_ptr(session->sampler.cpu);
		cal->nr_quantities = session->sampler.nr_quantities;
		if (!cal->cpu->tally.functions)
			return -ENODEV;
	}
	if (session->dilate_ns)
		WRITE_ONCE(session->dilate_loops, loops_for(session->dilate_ns));

	WRITE_ONCE(session->scope.guest, current);
	fncost_table_open(&session->table);
	fncost_direct_enable(&session->direct, true);
	err = time_leaf(cal, false);
	session->count_ps = to_ps(median(cal->batch[FNCOST_QUANTITY_CPU_NS]));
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
