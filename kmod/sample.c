// SPDX-License-Identifier: GPL-2.0
/*
 * A timed call has a frame, and the frames of a task form a stack. Whatever
 * the clock and the PMU count is charged to the frame on top. Each handler
 * stops the meter when it starts and restarts it when it ends, and nothing is
 * on top during an interrupt or while another task runs.
 *
 * A call is timed for one of three reasons: it was drawn as a sample; it is a
 * direct callee of a sample, which gives self cost and caller edges; or it is
 * a recursive call inside a sample, which must not be counted twice.
 */
#include <linux/hardirq.h>

#include "arch.h"
#include "compat.h"
#include "frame.h"
#include "handler.h"
#include "hibernate.h"
#include "index.h"
#include "rcu_check.h"
#include "sample.h"
#include "session.h"
#include "target.h"
#include "ustack.h"

/* How a call got to the sampler, which decides what that cost. */
enum way { BY_CALLBACK, BY_TRAMPOLINE, BY_LIST_WALK };

/* While a sample of a function is open, every call of it has to be seen. */
static void arm(struct fncost_counter *counter, const struct fncost_pace *pace)
{
	WRITE_ONCE(counter->next, pace->open ? 0 : pace->due);
}

static void count_open(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
		       struct fncost_frame *frame, bool open)
{
	struct fncost_function *function;

	if (!frame->weight || frame->is_open == open)
		return;
	function = fncost_tally_get(&cpu->tally, frame->site);
	if (!function) {
		fncost_frame_lose(frame, FNCOST_LOSS_NO_MEMORY);
		return;
	}
	frame->is_open = open;
	function->pace.open += open ? 1 : -1;
	arm(raw_cpu_ptr(fncost_sites_counter(&session->sites, frame->site)), &function->pace);
}

static struct fncost_frame *new_frame(struct fncost_session *session,
				      struct fncost_sampler_cpu *cpu, struct ftrace_regs *fregs)
{
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_frame *frame;
	unsigned long stack;

	frame = fncost_hook_call(&sampler->hook, fregs, &stack);
	if (!frame)
		return NULL;
	memset(frame, 0, fncost_frame_bytes(sampler));
	frame->session = session;
	frame->stack = stack;
	frame->epoch = READ_ONCE(sampler->epoch);
	frame->depth = cpu->depth;
	frame->loss = FNCOST_NOT_LOST;
	return frame;
}

static s64 price_of_a_sample(const struct fncost_session *session,
			     const struct fncost_sampler_cpu *cpu)
{
	return fncost_pace_price(cpu->tally.nr_functions, session->sample_ps / 1000);
}

/* In a flood of softirqs a fixed gap gives way to the pace. The weights allow for that. */
static u32 fixed_gap(const struct fncost_sampler_cpu *cpu)
{
	if (cpu->every && in_serving_softirq() && fncost_softirq_throttled(cpu->softirq_paid_ns))
		return 0;
	return cpu->every;
}

/* Returns the number of calls that this one stands for, or 0 if it is no sample. */
static u32 draw(struct fncost_session *session, struct fncost_sampler_cpu *cpu, u32 site,
		struct fncost_counter *counter)
{
	struct fncost_function *function;
	u64 calls = READ_ONCE(counter->calls);
	u32 weight = 0;

	if (calls < counter->next)
		return 0;
	if (READ_ONCE(session->sites.site[site].callee_only)) {
		WRITE_ONCE(counter->next, FNCOST_NEVER);
		return 0;
	}
	function = fncost_tally_get(&cpu->tally, site);
	if (!function) {
		fncost_book_failed_entries(cpu, FNCOST_LOSS_NO_MEMORY, 1);
		WRITE_ONCE(counter->next, calls + FNCOST_PACE_MAX_GAP);
		return 0;
	}
	if (calls >= function->pace.due)
		weight = fncost_pace_draw(&function->pace, calls, fixed_gap(cpu),
					  price_of_a_sample(session, cpu), &cpu->random);
	arm(counter, &function->pace);

	/* The idle task's time is nobody's cost, and it leaves RCU's sight. */
	return is_idle_task(current) && in_task() ? 0 : weight;
}

/*
 * A function that has another tracer reaches us through ftrace's list walk. That
 * and the other handler take an unknown time, from the call and from its caller.
 */
static enum way way_of(struct fncost_session *session, u32 site, unsigned long from)
{
	if (from == FNCOST_FROM_TRAMPOLINE)
		return BY_TRAMPOLINE;
	if (site == session->sites.nr_requested + FNCOST_TARGET_LEAF)
		session->sampler.priced_from = from;
	return from == session->sampler.priced_from ? BY_CALLBACK : BY_LIST_WALK;
}

static void enter_call(struct fncost_session *session, struct fncost_sampler_cpu *cpu, u32 site,
		       struct fncost_counter *counter, struct ftrace_regs *fregs, enum way way)
{
	struct fncost_frame *parent = cpu->top, *frame;
	struct fncost_frame *outer = counter->next ? NULL : fncost_frame_find(parent, site);
	/* The second test is for the few interrupts that bypass irq_enter_rcu(). */
	bool is_callee = fncost_wants_callees(&session->sampler, parent) &&
			 parent->in_hardirq == !!in_hardirq();
	u32 weight = draw(session, cpu, site, counter);

	if (!weight && !is_callee && !outer) {
		/* Not exact, but the way in and out of a handler is most of a callee's cost. */
		if (parent) {
			parent->probes[FNCOST_OVERHEAD_CALLEE]++;
			parent->probes[FNCOST_OVERHEAD_DIRECT_CALLEE] += way == BY_TRAMPOLINE;
		}
		return;
	}

	frame = new_frame(session, cpu, fregs);
	if (!frame) {
		fncost_book_failed_entries(cpu, FNCOST_LOSS_NO_FRAME, 1);
		fncost_tally_add_missed(&cpu->tally, site, weight);
		if (parent)
			fncost_frame_lose(parent, FNCOST_LOSS_NO_FRAME);
		return;
	}
	if (cpu->every && in_serving_softirq())
		fncost_throttle_softirq(&cpu->softirq_paid_ns, session->sample_ps / 1000);
	frame->parent = parent;
	frame->outer = outer;
	frame->site = site;
	frame->weight = weight;
	frame->is_callee = is_callee;
	frame->is_mispriced = way == BY_LIST_WALK;
	if (is_callee)
		parent->is_mispriced |= frame->is_mispriced;
	frame->in_hardirq = in_hardirq();
	frame->probes[FNCOST_OVERHEAD_FRAME] = 1;
	frame->probes[FNCOST_OVERHEAD_DIRECT_FRAME] = way == BY_TRAMPOLINE;
	frame->probes[FNCOST_OVERHEAD_JUMPED_TO] = parent && parent->stack == frame->stack;
	count_open(session, cpu, frame, true);
	cpu->top = frame;

	raw_write_seqcount_begin(&cpu->seq);
	cpu->entries++;
	frame->depth = ++cpu->depth;
	raw_write_seqcount_end(&cpu->seq);
}

static bool is_hardirq(const struct fncost_frame *frame)
{
	return frame && frame->in_hardirq;
}

/* A sample that has begun still needs its callees, unless it was given up. */
static bool is_throttled(const struct fncost_sampler_cpu *cpu)
{
	return (!cpu->top || cpu->top->loss == FNCOST_LOSS_THROTTLED) && fncost_throttled();
}

static void enter_hardirq_call(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
			       u32 site, struct fncost_counter *counter, struct ftrace_regs *fregs,
			       enum way way)
{
	if (is_throttled(cpu)) {
		/* Use up its turn, which a task's next call would otherwise take. */
		u32 weight = draw(session, cpu, site, counter);

		fncost_book_failed_entries(cpu, FNCOST_LOSS_THROTTLED, !!weight);
		fncost_tally_add_missed(&cpu->tally, site, weight);
		return;
	}
	if (!is_hardirq(cpu->top))
		fncost_throttle_begin(&cpu->span);
	enter_call(session, cpu, site, counter, fregs, way);

	if (!is_hardirq(cpu->top))		/* it got no frame */
		fncost_throttle_end(&cpu->span);
	else if (fncost_throttle_overrun(&cpu->span))
		for (struct fncost_frame *frame = cpu->top; is_hardirq(frame); frame = frame->parent)
			frame->loss = FNCOST_LOSS_THROTTLED;
}

/* Some handlers enter a second time, with nothing left on top. */
static void enter_interrupt(struct fncost_sampler_cpu *cpu)
{
	cpu->interrupted = cpu->top ?: cpu->interrupted;
	cpu->top = NULL;
}

/* Softirqs run inside irq_exit_rcu(), so the interrupt ends when that returns. */
static void finish_interrupt(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
			     struct ftrace_regs *fregs)
{
	struct fncost_frame *interrupted = cpu->interrupted, *frame;

	if (!interrupted)
		return;
	cpu->interrupted = NULL;
	interrupted->probes[FNCOST_OVERHEAD_CALLEE]++;

	frame = new_frame(session, cpu, fregs);
	if (frame) {
		frame->is_interrupt = true;
		frame->parent = interrupted;
	} else {
		fncost_frame_lose(interrupted, FNCOST_LOSS_NO_FRAME);
		cpu->top = interrupted;
	}
}

/*
 * Where a return cannot be hooked, or a handler cannot run. Nor does sched_switch fire on an
 * offline CPU, so the frame on top may be another task's until the CPU is active again.
 */
static bool is_unsafe_context(void)
{
	return in_nmi() || fncost_in_debug_exception() || fncost_returns_paused() ||
	       READ_ONCE(fncost_hibernating) || !rcu_is_watching() ||
	       !cpu_active(raw_smp_processor_id());
}

/* The rest of the checks, which leave no trace in the frames. Interrupts are off. */
static bool should_handle(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
			  u32 index, struct fncost_counter __percpu *counter)
{
	struct fncost_site *site = &session->sites.site[index];

	if (raw_cpu_read(fncost_in_handler) && !in_nmi()) {
		this_cpu_dec(counter->calls);	/* we made that call ourselves */
		return false;
	}
	/* Calibration has to take the way that it prices, so it only branches off here. */
	if (unlikely(index < READ_ONCE(cpu->not_targets))) {
		/* Nothing but a target and its return can be running. */
		if (!in_nmi()) {
			fncost_index_retire(session->direct.mask, site);
			fncost_table_retire(&session->table, site, FNCOST_SITE_STATE_RETURN_PATH);
		}
		return false;
	}
	if (!READ_ONCE(cpu->running))
		return false;
	if (!cpu->tally.functions ||
	    (!fncost_site_timed(site) && site->role == FNCOST_ROLE_PLAIN)) {
		raw_cpu_write(counter->next, FNCOST_NEVER);
		return false;
	}
	if (is_unsafe_context()) {
		if (site->role == FNCOST_ROLE_PLAIN && !is_idle_task(current) &&
		    !READ_ONCE(site->callee_only) &&
		    raw_cpu_read(counter->calls) >= raw_cpu_read(counter->next))
			this_cpu_inc(session->sampler.cpu->refused);
		return false;
	}
	/* With nothing to suspend or resume, an interrupt costs no more than this. */
	return site->role == FNCOST_ROLE_PLAIN || cpu->top || cpu->interrupted;
}

void fncost_sample_call(struct fncost_session *session, const struct fncost_slot *slot,
			struct ftrace_regs *fregs, unsigned long from)
{
	u32 site = fncost_table_site(&session->table, slot);
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_sampler_cpu *cpu;
	unsigned long flags;

	raw_local_irq_save(flags);
	cpu = raw_cpu_ptr(sampler->cpu);
	if (should_handle(session, cpu, site, slot->counter)) {
		struct fncost_counter *counter = raw_cpu_ptr(slot->counter);
		enum way way;

		fncost_handler_begin(sampler, cpu);
		switch (session->sites.site[site].role) {
		case FNCOST_ROLE_IRQ_ENTER:
			enter_interrupt(cpu);
			break;
		case FNCOST_ROLE_IRQ_EXIT:
			finish_interrupt(session, cpu, fregs);
			break;
		default:
			way = way_of(session, site, from);
			if (in_hardirq())
				enter_hardirq_call(session, cpu, site, counter, fregs, way);
			else
				enter_call(session, cpu, site, counter, fregs, way);
		}
		fncost_handler_end(sampler, cpu);
	}
	raw_local_irq_restore(flags);
}

static void exit_call(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
		      struct fncost_frame *frame, unsigned long result)
{
	struct fncost_function *function;

	/* Neither an error nor an address is so small. */
	if (session->sites.site[frame->site].returns_size && result <= INT_MAX)
		frame->bytes = result;
	if (unlikely(frame->epoch != READ_ONCE(session->sampler.epoch)))
		fncost_frame_lose(frame, FNCOST_LOSS_SPANNED);
	/* As when the gate closed in an interrupt, so that we never saw its end. */
	if (unlikely(frame != cpu->top)) {
		fncost_frame_lose(frame, FNCOST_LOSS_UNBALANCED);
		cpu->interrupted = NULL;
	}

	/* While a session ends, a frame can come still open from a CPU that has stopped. */
	function = frame->is_open ? fncost_tally_find(&cpu->tally, frame->site) : NULL;
	if (function)
		fncost_pace_spend(&function->pace, frame->probes[FNCOST_OVERHEAD_CALLEE],
				  price_of_a_sample(session, cpu));
	count_open(session, cpu, frame, false);
	fncost_frame_settle(&session->sampler, cpu, frame);
	fncost_book_exit(cpu, frame);
}

int fncost_sample_return(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct fncost_frame *frame = (struct fncost_frame *)ri->data;
	struct fncost_session *session = frame->session;
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_sampler_cpu *cpu;
	unsigned long flags;

	raw_local_irq_save(flags);
	cpu = raw_cpu_ptr(sampler->cpu);
	if (likely(READ_ONCE(cpu->running))) {
		fncost_handler_begin(sampler, cpu);
		if (IS_ENABLED(CONFIG_PROVE_RCU))
			fncost_rcu_check_deduct(sampler, frame);
		if (!frame->is_interrupt)
			exit_call(session, cpu, frame, regs_return_value(regs));
		cpu->top = frame->parent;
		if (is_hardirq(frame) && !is_hardirq(frame->parent))
			fncost_throttle_end(&cpu->span);
		fncost_handler_end(sampler, cpu);
	}
	raw_local_irq_restore(flags);
	return 0;
}

static struct fncost_frame *innermost(struct fncost_sampler *sampler, struct task_struct *task)
{
	struct fncost_ustack *stack;

	if (likely(!sampler->ustacks))
		return fncost_hook_innermost(&sampler->hook, task);
	stack = fncost_ustack_find(sampler->ustacks, task);
	return stack ? stack->top : NULL;
}

/* Calls in user space are all timed, so their functions have no pace to keep. */
static void switch_out(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
		       struct task_struct *task, bool preempt, unsigned int state)
{
	struct fncost_hook *hook = &session->sampler.hook;
	struct fncost_frame *top = innermost(&session->sampler, task);

	if (top) {
		if (top != cpu->top)
			fncost_frame_lose(top, FNCOST_LOSS_UNBALANCED);
		fncost_frame_switch_out(top, task, preempt || state == TASK_RUNNING);
	}
	/* Not by parent: an interrupt whose end we missed leaves a break in that chain. */
	if (!session->sampler.ustacks)
		for (struct fncost_frame *frame = top; frame; frame = fncost_hook_next(hook, frame))
			count_open(session, cpu, frame, false);

	raw_write_seqcount_begin(&cpu->seq);
	if (state == TASK_DEAD)
		cpu->lost[FNCOST_LOSS_TASK_EXITED] += cpu->depth;
	else
		cpu->parked += cpu->depth;
	cpu->depth = 0;
	raw_write_seqcount_end(&cpu->seq);
	cpu->top = NULL;
	cpu->interrupted = NULL;
}

static void switch_in(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
		      struct task_struct *task, struct fncost_frame *top)
{
	fncost_frame_switch_in(top, task);
	if (!cpu->tally.functions)
		fncost_frame_lose(top, FNCOST_LOSS_LEFT_SCOPE);
	else if (!session->sampler.ustacks)
		for (struct fncost_frame *frame = top; frame; frame = frame->parent)
			count_open(session, cpu, frame, true);

	raw_write_seqcount_begin(&cpu->seq);
	cpu->depth = top->depth;
	cpu->parked -= cpu->depth;
	raw_write_seqcount_end(&cpu->seq);
	cpu->top = top;
}

/* Interrupts are off. The rest of the switch is charged to the task that comes in. */
void fncost_sample_switch(void *data, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state)
{
	struct fncost_session *session = data;
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_sampler_cpu *cpu = raw_cpu_ptr(sampler->cpu);
	struct fncost_frame *incoming;

	if (!READ_ONCE(cpu->running))
		return;
	incoming = innermost(sampler, next);
	if (cpu->depth || incoming) {
		fncost_handler_begin(sampler, cpu);
		if (cpu->depth)
			switch_out(session, cpu, prev, preempt, prev_state);
		if (incoming)
			switch_in(session, cpu, next, incoming);
		fncost_handler_end(sampler, cpu);
	}
	if (unlikely(sampler->ustacks) && prev_state == TASK_DEAD)
		fncost_ustack_release(sampler->ustacks, prev);
}
