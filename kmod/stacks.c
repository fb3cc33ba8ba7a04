// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU's table is written only by that CPU's overflow handler, which may be an
 * NMI. Stacks are appended and never move, so readers need no lock.
 */
#include <linux/hardirq.h>
#include <linux/jhash.h>
#include <linux/math64.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/tick.h>
#include <linux/vmalloc.h>

#include "pace.h"
#include "stacks.h"
#include "unwind.h"

#define NR_BUCKETS 2048
/* Samples take at most one part in this many of a CPU. perf guards only a PMU's interrupts so. */
#define TIME_SHARE 4

struct fncost_stack_table {
	u64 random;
	u64 last_count;		/* of the event, at the last overflow */
	u64 last_ns;
	u64 period;		/* the mean, in events */
	u64 sample_ns;		/* what one has taken of late */
	bool busy;		/* a software event can overflow within its own handler */
	u32 used;
	u32 buckets[NR_BUCKETS];
	unsigned long trace[FNCOST_TRACE_ROOM];
	/* First one for each kind that has no addresses, so that those always have room. */
	u8 stacks[] __aligned(sizeof(u64));
};

#define CAPACITY (FNCOST_STACKS_BYTES - sizeof(struct fncost_stack_table))

static struct fncost_stack *stack_at(struct fncost_stack_table *table, u32 position)
{
	return (struct fncost_stack *)&table->stacks[position];
}

static struct fncost_stack *stack_of_kind(struct fncost_stack_table *table,
					  enum fncost_stack_kind kind)
{
	return stack_at(table, kind * fncost_stack_bytes(0));
}

#ifdef CONFIG_PERF_EVENTS

static struct fncost_stack *find_or_add(struct fncost_stack_table *table, const unsigned long *ip,
					unsigned int depth)
{
	u32 *bucket = &table->buckets[jhash(ip, depth * sizeof(*ip), 0) % NR_BUCKETS];
	struct fncost_stack *stack;

	for (u32 position = *bucket; position; position = stack->next) {
		stack = stack_at(table, position);
		if (stack->depth == depth && !memcmp(stack->ip, ip, depth * sizeof(*ip)))
			return stack;
	}
	if (table->used + fncost_stack_bytes(depth) > CAPACITY)
		return stack_of_kind(table, FNCOST_STACK_KIND_LOST);

	stack = stack_at(table, table->used);
	stack->kind = FNCOST_STACK_KIND_KERNEL;
	stack->depth = depth;
	stack->next = *bucket;
	memcpy(stack->ip, ip, depth * sizeof(*ip));
	*bucket = table->used;
	/* Pairs with the acquire in fncost_stacks_at(). */
	smp_store_release(&table->used, table->used + fncost_stack_bytes(depth));
	return stack;
}

static void add(struct fncost_stack *stack, u64 weight)
{
	WRITE_ONCE(stack->weight, stack->weight + weight);
	WRITE_ONCE(stack->samples, stack->samples + 1);
}

/*
 * Steer the mean period to the interval, from the event's latest rate, and draw the next one at
 * random: a fixed one locks on to a loop. Returns the events since the last overflow.
 */
static u64 draw_period(struct fncost_stack_table *table, struct perf_event *event, u32 interval_ns)
{
	u64 count = local64_read(&event->count), now = local_clock();
	/* After hotplug the event is a new one. */
	u64 events = count - (count < table->last_count ? 0 : table->last_count);
	u64 wanted = div64_u64(min_t(u64, events, U32_MAX) * interval_ns,
			       max_t(s64, now - table->last_ns, 1));

	table->period = clamp_t(u64, (3 * table->period + wanted + 2) / 4, 1, U32_MAX);
	table->last_count = count;
	table->last_ns = now;
	event->hw.sample_period = (table->period + 1) / 2 +
				  (fncost_random(&table->random) * table->period >> 32);
	return events;
}

static bool is_wanted(const struct fncost_stacks *stacks)
{
	if (!READ_ONCE(stacks->enabled) || (is_idle_task(current) && !in_serving_softirq()))
		return false;
	return !fncost_scope_by_task(stacks->scope) || fncost_scope_has_current(stacks->scope);
}

static struct fncost_stack *current_stack(struct fncost_stack_table *table, struct pt_regs *regs)
{
	const unsigned long *ip;
	unsigned int depth;

	if (user_mode(regs))
		return stack_of_kind(table, fncost_follows_syscall(regs) ? FNCOST_STACK_KIND_RETURN :
									   FNCOST_STACK_KIND_USER);
	ip = fncost_unwind(regs, table->trace, &depth);
	return find_or_add(table, ip, depth);
}

/* Until the next tick. perf's name for this value, MAX_INTERRUPTS, is private. */
static bool is_throttled(const struct perf_event *event)
{
	return event->hw.interrupts == U64_MAX;
}

static void on_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct fncost_stacks *stacks = event->overflow_handler_context;
	struct fncost_stack_table *table = stacks->tables[raw_smp_processor_id()];
	u32 interval_ns;
	u64 events;

	if (READ_ONCE(table->busy))
		return;
	WRITE_ONCE(table->busy, true);
	barrier();
	interval_ns = clamp_t(u64, TIME_SHARE * table->sample_ns, stacks->interval_ns, U32_MAX);
	events = draw_period(table, event, interval_ns);
	if (is_wanted(stacks)) {
		add(current_stack(table, regs), events);
		/* The limit is for a virtual CPU that was stopped meanwhile. */
		table->sample_ns = (7 * table->sample_ns +
				    min_t(u64, local_clock() - table->last_ns, interval_ns)) / 8;
		if (is_throttled(event))
			add(stack_of_kind(table, FNCOST_STACK_KIND_THROTTLED), 0);
	}
	/* perf counts overflows from tick to tick, and these CPUs may have stopped theirs. */
	if ((is_idle_task(current) || tick_nohz_full_cpu(raw_smp_processor_id())) &&
	    !is_throttled(event))
		event->hw.interrupts = 0;
	barrier();
	WRITE_ONCE(table->busy, false);
}

#else
#define on_overflow NULL
#endif

static int prepare_cpu(struct fncost_hotplug *hotplug, unsigned int cpu)
{
	struct fncost_stacks *stacks = container_of(hotplug, struct fncost_stacks, hotplug);
	struct fncost_stack_table *table;

	if (stacks->tables[cpu] || !cpumask_test_cpu(cpu, stacks->scope->cpus))
		return 0;
	table = vzalloc_node(FNCOST_STACKS_BYTES, cpu_to_node(cpu));
	if (!table)
		return -ENOMEM;
	table->random = get_random_u64() | 1;
	table->last_ns = local_clock();
	for (int kind = 0; kind < FNCOST_STACK_KIND_KERNEL; kind++)
		stack_of_kind(table, kind)->kind = kind;
	table->used = FNCOST_STACK_KIND_KERNEL * fncost_stack_bytes(0);
	/* A dump may be under way. Pairs with the dependency in fncost_stacks_at(). */
	smp_store_release(&stacks->tables[cpu], table);
	return 0;
}

int fncost_stacks_start(struct fncost_stacks *stacks, const struct fncost_scope *scope,
			struct netlink_ext_ack *extack)
{
	if (!stacks->interval_ns)
		return 0;
	stacks->scope = scope;
	stacks->tables = kcalloc(nr_cpu_ids, sizeof(*stacks->tables), GFP_KERNEL);
	if (!stacks->tables)
		return -ENOMEM;
	stacks->pmu.on_overflow = on_overflow;
	stacks->pmu.context = stacks;
	return fncost_hotplug_start(&stacks->hotplug, prepare_cpu) ?:
	       fncost_pmu_start(&stacks->pmu, scope->cpus, extack);
}

void fncost_stacks_free(struct fncost_stacks *stacks)
{
	fncost_pmu_free(&stacks->pmu);
	fncost_hotplug_stop(&stacks->hotplug);
	if (!stacks->tables)
		return;
	/* A software event's handler is only protected by RCU. */
	synchronize_rcu_expedited();
	for (unsigned int cpu = 0; cpu < nr_cpu_ids; cpu++)
		vfree(stacks->tables[cpu]);
	kfree(stacks->tables);
}

const struct fncost_stack *fncost_stacks_at(const struct fncost_stacks *stacks, int cpu,
					    u32 position)
{
	struct fncost_stack_table *table = stacks->tables ? READ_ONCE(stacks->tables[cpu]) : NULL;

	/* Pairs with the release in find_or_add(). */
	return table && position < smp_load_acquire(&table->used) ? stack_at(table, position) : NULL;
}
