// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/sched/clock.h>
#include <linux/smp.h>

#include "pmu.h"

struct fncost_event_code *fncost_pmu_add_code(struct fncost_pmu *pmu, u32 slot)
{
	struct fncost_event_code *code;

	if (pmu->nr_codes == FNCOST_MAX_EVENT_CODES)
		return ERR_PTR(-E2BIG);
	code = &pmu->code[pmu->nr_codes];
	if (!zalloc_cpumask_var(&code->cpus, GFP_KERNEL))
		return ERR_PTR(-ENOMEM);
	cpumask_copy(code->cpus, cpu_possible_mask);
	code->slot = slot;
	pmu->nr_codes++;
	pmu->nr_events = max(pmu->nr_events, slot + 1);
	return code;
}

static void free_codes(struct fncost_pmu *pmu)
{
	for (unsigned int i = 0; i < pmu->nr_codes; i++)
		free_cpumask_var(pmu->code[i].cpus);
}

#ifdef CONFIG_PERF_EVENTS

/* Some of Intel's PMUs refuse a period under 128, and take one of 1 to ask for a branch trace. */
#define FIRST_PMU_PERIOD 1024

static enum cpuhp_state hotplug_state;

/*
 * perf_event_read_local() is not exported. We may be running inside perf's own
 * scheduling, where an event is active before it has a running counter.
 */
static bool is_counting(const struct perf_event *event)
{
	if (!event || READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE ||
	    READ_ONCE(event->oncpu) != raw_smp_processor_id())
		return false;
	return event->attr.type == PERF_TYPE_SOFTWARE ||
	       (event->hw.idx >= 0 && !(event->hw.state & PERF_HES_STOPPED));
}

bool fncost_pmu_read(const struct fncost_pmu *pmu, u64 *values)
{
	for (unsigned int slot = 0; slot < pmu->nr_events; slot++) {
		struct perf_event *event = READ_ONCE(raw_cpu_ptr(pmu->cpu)->event[slot]);

		if (!is_counting(event))
			return false;
		event->pmu->read(event);
		values[slot] = local64_read(&event->count);
	}
	return true;
}

static const struct fncost_event_code *find_code(const struct fncost_pmu *pmu, u32 slot, int cpu)
{
	for (unsigned int i = 0; i < pmu->nr_codes; i++)
		if (pmu->code[i].slot == slot && cpumask_test_cpu(cpu, pmu->code[i].cpus))
			return &pmu->code[i];
	return NULL;
}

static struct perf_event *create_event(const struct fncost_pmu *pmu,
				       const struct fncost_event_code *code, int cpu,
				       struct netlink_ext_ack *extack)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = code->type,
		.config = code->config,
		.config1 = code->config1,
		.config2 = code->config2,
		.pinned = 1,
		/* A guest's work is no function's, and a mediated PMU cannot count both. */
		.exclude_guest = 1,
	};
	struct perf_event *event;
	int err;

	if (code->type == PERF_TYPE_TRACEPOINT || code->type == PERF_TYPE_BREAKPOINT) {
		NL_SET_ERR_MSG(extack, "tracepoints and breakpoints cannot be counted");
		return ERR_PTR(-EINVAL);
	}
	if (pmu->on_overflow)
		attr.sample_period = code->type == PERF_TYPE_SOFTWARE ? 1 : FIRST_PMU_PERIOD;
	event = perf_event_create_kernel_counter(&attr, cpu, NULL, pmu->on_overflow, pmu->context);
	if (IS_ERR(event)) {
		NL_SET_ERR_MSG(extack, "this CPU does not support one of the events");
		return event;
	}

	/* Other PMUs may sleep in read(), or count on some other CPU. */
	if (code->type != PERF_TYPE_SOFTWARE && event->pmu->task_ctx_nr != perf_hw_context) {
		NL_SET_ERR_MSG(extack, "only software events and the core PMU's can be counted");
		err = -EINVAL;
	} else if (READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE) {
		NL_SET_ERR_MSG(extack,
			       "an event found no free counter: ask for fewer, or stop other users of the PMU");
		err = -ENOSPC;
	} else {
		return event;
	}
	perf_event_release_kernel(event);
	return ERR_PTR(err);
}

static int create_events(struct fncost_pmu *pmu, int cpu, struct netlink_ext_ack *extack)
{
	for (u32 slot = 0; slot < pmu->nr_events; slot++) {
		const struct fncost_event_code *code = find_code(pmu, slot, cpu);
		struct perf_event *event;

		if (!code) {
			NL_SET_ERR_MSG(extack, "each event slot needs a code for every CPU in scope");
			return -EINVAL;
		}
		event = create_event(pmu, code, cpu, extack);
		if (IS_ERR(event))
			return PTR_ERR(event);
		/* Pairs with the address dependency in fncost_pmu_read(). */
		smp_store_release(&per_cpu_ptr(pmu->cpu, cpu)->event[slot], event);
	}
	return 0;
}

static void release_events(struct fncost_pmu *pmu, int cpu, bool has_readers)
{
	struct perf_event *old[FNCOST_MAX_EVENTS];

	for (u32 slot = 0; slot < pmu->nr_events; slot++)
		old[slot] = xchg(&per_cpu_ptr(pmu->cpu, cpu)->event[slot], NULL);
	if (has_readers)
		synchronize_rcu();
	for (u32 slot = 0; slot < pmu->nr_events; slot++)
		if (old[slot])
			perf_event_release_kernel(old[slot]);
}

/* If this fails, the CPU's samples are counted as lost. */
static void renew_events(struct work_struct *work)
{
	struct fncost_pmu *pmu = container_of(work, struct fncost_pmu, renew);
	int cpu;

	for_each_cpu(cpu, pmu->cpus) {
		struct fncost_pmu_cpu *events = per_cpu_ptr(pmu->cpu, cpu);

		if (!READ_ONCE(events->stale))
			continue;
		WRITE_ONCE(events->stale, false);
		release_events(pmu, cpu, true);
		create_events(pmu, cpu, NULL);
	}
}

/* perf takes the hotplug lock for some events, so they cannot be made here. */
static int on_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct fncost_pmu *pmu = container_of(node, struct fncost_pmu, hotplug);

	WRITE_ONCE(per_cpu_ptr(pmu->cpu, cpu)->stale, true);
	schedule_work(&pmu->renew);
	return 0;
}

int fncost_pmu_start(struct fncost_pmu *pmu, const struct cpumask *cpus,
		     struct netlink_ext_ack *extack)
{
	int cpu, err;

	if (!pmu->nr_events)
		return 0;
	pmu->cpu = alloc_percpu(struct fncost_pmu_cpu);
	if (!pmu->cpu)
		return -ENOMEM;
	pmu->cpus = cpus;
	INIT_WORK(&pmu->renew, renew_events);

	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		err = create_events(pmu, cpu, extack);
		if (err)
			return err;
	}
	err = cpuhp_state_add_instance_nocalls(hotplug_state, &pmu->hotplug);
	if (err)
		return err;

	/* Catch up with a CPU that came online in between. */
	for_each_cpu_and(cpu, cpus, cpu_online_mask)
		if (!READ_ONCE(per_cpu_ptr(pmu->cpu, cpu)->event[0]))
			on_cpu_online(cpu, &pmu->hotplug);
	return 0;
}

void fncost_pmu_free(struct fncost_pmu *pmu)
{
	int cpu;

	if (!hlist_unhashed(&pmu->hotplug))
		cpuhp_state_remove_instance_nocalls(hotplug_state, &pmu->hotplug);
	if (pmu->cpu) {
		cancel_work_sync(&pmu->renew);
		for_each_possible_cpu(cpu)
			release_events(pmu, cpu, false);
		free_percpu(pmu->cpu);
	}
	free_codes(pmu);
}

int fncost_pmu_module_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "fncost:online",
					    on_cpu_online, NULL);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void fncost_pmu_module_exit(void)
{
	cpuhp_remove_multi_state(hotplug_state);
}

#else /* !CONFIG_PERF_EVENTS */

bool fncost_pmu_read(const struct fncost_pmu *pmu, u64 *values)
{
	return true;
}

int fncost_pmu_start(struct fncost_pmu *pmu, const struct cpumask *cpus,
		     struct netlink_ext_ack *extack)
{
	if (!pmu->nr_events)
		return 0;
	NL_SET_ERR_MSG(extack, "this kernel was built without CONFIG_PERF_EVENTS");
	return -EOPNOTSUPP;
}

void fncost_pmu_free(struct fncost_pmu *pmu)
{
	free_codes(pmu);
}

int fncost_pmu_module_init(void)
{
	return 0;
}

void fncost_pmu_module_exit(void)
{
}

#endif

#define TIMED_READS	4
#define READ_ROUNDS	4

struct read_timing {
	const struct fncost_pmu *pmu;
	u64 least_ns;
};

static void time_reads(void *data)
{
	struct read_timing *timing = data;
	u64 values[FNCOST_MAX_EVENTS];

	for (int round = 0; round < READ_ROUNDS; round++) {
		u64 start = sched_clock();

		for (int i = 0; i < TIMED_READS; i++)
			fncost_pmu_read(timing->pmu, values);
		timing->least_ns = min(timing->least_ns, sched_clock() - start);
	}
}

int fncost_pmu_try(struct fncost_pmu *pmu, unsigned int cpu, u64 *read_ps,
		   struct netlink_ext_ack *extack)
{
	struct read_timing timing = { .pmu = pmu, .least_ns = U64_MAX };
	int err = fncost_pmu_start(pmu, cpumask_of(cpu), extack) ?:
		  smp_call_function_single(cpu, time_reads, &timing, true);

	if (!err)
		*read_ps = timing.least_ns * 1000 / TIMED_READS / pmu->nr_events;
	return err;
}
