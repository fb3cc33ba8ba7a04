// SPDX-License-Identifier: GPL-2.0
/*
 * Up to 6.12 every call of a function with a return handler takes both traps,
 * so skipping calls would save little, and all are timed. The frames are those
 * of sample.c, which stops the meter for interrupts and context switches.
 *
 * Only user space can run a uprobe, so the client calibrates the prices.
 */
#include "frame.h"
#include "handler.h"
#include "session.h"
#include "usample.h"
#include "ustack.h"

static void deduct(const struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
		   struct fncost_frame *frame, enum fncost_charge charge)
{
	u32 dither = fncost_random(&cpu->random) >> (32 - FNCOST_COST_SHIFT);

	for (unsigned int q = 0; q < sampler->nr_quantities; q++)
		frame->quantity[q].own -= (sampler->prices[charge][q] + dither) >> FNCOST_COST_SHIFT;
}

static void deduct_opener(const struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
			  struct fncost_frame *frame, const struct fncost_ucall *call)
{
	frame->is_mispriced |= call->is_shared;
	if (call->opener == FNCOST_OPENER_STEPPED)
		deduct(sampler, cpu, frame, FNCOST_CHARGE_STEPPED);
	else if (call->opener == FNCOST_OPENER_HINT)
		deduct(sampler, cpu, frame, FNCOST_CHARGE_HINT);
}

/* Returns NULL, with interrupts as they were, if the sampler is not running. */
static struct fncost_sampler_cpu *begin(struct fncost_sampler *sampler, struct fncost_ustack *stack,
					unsigned long *flags)
{
	struct fncost_sampler_cpu *cpu;

	raw_local_irq_save(*flags);
	cpu = raw_cpu_ptr(sampler->cpu);
	if (unlikely(!READ_ONCE(cpu->running))) {
		raw_local_irq_restore(*flags);
		return NULL;
	}
	fncost_handler_begin(sampler, cpu);
	/* As when the gate closed in an interrupt, so that we never saw its end. */
	if (unlikely(stack && stack->top && stack->top != cpu->top))
		fncost_frame_lose(stack->top, FNCOST_LOSS_UNBALANCED);
	cpu->interrupted = NULL;
	return cpu;
}

static void end(struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
		struct fncost_ustack *stack, unsigned long flags)
{
	cpu->top = stack ? stack->top : NULL;
	fncost_handler_end(sampler, cpu);
	raw_local_irq_restore(flags);
}

static void pop(struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
		struct fncost_ustack *stack)
{
	struct fncost_frame *frame = stack->top;

	if (unlikely(frame->epoch != READ_ONCE(sampler->epoch)))
		fncost_frame_lose(frame, FNCOST_LOSS_SPANNED);
	fncost_frame_settle(sampler, cpu, frame);
	fncost_book_exit(cpu, frame);
	stack->top = frame->parent;
}

static void abandon_top(struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
			struct fncost_ustack *stack, enum fncost_loss loss)
{
	fncost_frame_lose(stack->top, loss);
	pop(sampler, cpu, stack);
}

/* The calls that an exec or a longjmp() has left will never return. */
static void drop_dead_frames(struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
			     struct fncost_ustack *stack, unsigned long sp)
{
	while (stack->top && stack->exec_id != current->self_exec_id)
		abandon_top(sampler, cpu, stack, FNCOST_LOSS_TASK_EXITED);
	stack->exec_id = current->self_exec_id;
	while (stack->top && stack->top->stack < sp)
		abandon_top(sampler, cpu, stack, FNCOST_LOSS_UNBALANCED);
}

static void push(struct fncost_session *session, struct fncost_sampler_cpu *cpu,
		 struct fncost_ustack *stack, u32 site, unsigned long sp)
{
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_frame *parent = stack->top, *frame;
	u32 depth = parent ? parent->depth : 0;

	frame = (struct fncost_frame *)&stack->frames[depth * fncost_frame_bytes(sampler)];
	memset(frame, 0, fncost_frame_bytes(sampler));
	frame->session = session;
	frame->parent = parent;
	frame->outer = fncost_frame_find(parent, site);
	frame->stack = sp;
	frame->site = site;
	frame->weight = 1;
	frame->epoch = READ_ONCE(sampler->epoch);
	frame->depth = depth + 1;
	frame->loss = FNCOST_NOT_LOST;
	frame->is_callee = fncost_wants_callees(sampler, parent);
	stack->top = frame;

	deduct(sampler, cpu, frame, FNCOST_CHARGE_TIMED);
	if (parent)
		deduct(sampler, cpu, parent,
		       parent->stack == sp ? FNCOST_CHARGE_JUMP : FNCOST_CHARGE_CALLEE);

	raw_write_seqcount_begin(&cpu->seq);
	cpu->entries++;
	cpu->depth = frame->depth;
	raw_write_seqcount_end(&cpu->seq);
}

static void charge_untimed(struct fncost_sampler *sampler, struct fncost_sampler_cpu *cpu,
			   struct fncost_ustack *stack, const struct fncost_ucall *call)
{
	if (!stack || !stack->top)
		return;
	deduct(sampler, cpu, stack->top, FNCOST_CHARGE_COUNTED);
	deduct_opener(sampler, cpu, stack->top, call);
}

bool fncost_usample_enter(struct fncost_session *session, const struct fncost_ucall *call)
{
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_ustack *stack = fncost_ustack_get(sampler->ustacks);
	struct fncost_sampler_cpu *cpu;
	unsigned long flags;
	bool timed;

	cpu = begin(sampler, stack, &flags);
	if (!cpu)
		return false;
	if (stack)
		drop_dead_frames(sampler, cpu, stack, call->sp);
	/* Equal stack pointers are a tail call, unless this is the call that was jumped out of. */
	if (stack && stack->top && stack->top->stack == call->sp && stack->top->site == call->site)
		abandon_top(sampler, cpu, stack, FNCOST_LOSS_UNBALANCED);

	timed = cpu->tally.functions && stack &&
		(!stack->top || stack->top->depth < FNCOST_USTACK_FRAMES);
	if (timed) {
		if (stack->top)
			stack->top->is_mispriced |= call->is_shared;
		push(session, cpu, stack, call->site, call->sp);
		deduct_opener(sampler, cpu, stack->top, call);
	} else if (cpu->tally.functions) {
		fncost_book_failed_entries(cpu, FNCOST_LOSS_NO_FRAME, 1);
		fncost_tally_add_missed(&cpu->tally, call->site, 1);
		charge_untimed(sampler, cpu, stack, call);
	}
	end(sampler, cpu, stack, flags);
	return timed;
}

/* A call that has no frame returns too: one from before a fork, or before the gate opened. */
void fncost_usample_return(struct fncost_session *session, u32 site, unsigned long sp)
{
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_ustack *stack = fncost_ustack_find(sampler->ustacks, current);
	struct fncost_sampler_cpu *cpu;
	unsigned long flags;

	cpu = stack ? begin(sampler, stack, &flags) : NULL;
	if (!cpu)
		return;
	drop_dead_frames(sampler, cpu, stack, sp);
	if (stack->top && stack->top->stack == sp && stack->top->site == site)
		pop(sampler, cpu, stack);
	end(sampler, cpu, stack, flags);
}

void fncost_usample_pass(struct fncost_session *session, const struct fncost_ucall *call)
{
	struct fncost_sampler *sampler = &session->sampler;
	struct fncost_ustack *stack = fncost_ustack_find(sampler->ustacks, current);
	struct fncost_sampler_cpu *cpu;
	unsigned long flags;

	cpu = stack ? begin(sampler, stack, &flags) : NULL;
	if (!cpu)
		return;
	charge_untimed(sampler, cpu, stack, call);
	end(sampler, cpu, stack, flags);
}
