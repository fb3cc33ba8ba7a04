/* SPDX-License-Identifier: GPL-2.0 */
/* What the handlers of calls in the kernel and in user space have in common. */
#ifndef FNCOST_HANDLER_H
#define FNCOST_HANDLER_H

#include "compat.h"
#include "frame.h"

#define FNCOST_SEE_EVERY_CALL S64_MIN

/* Our handlers call functions that may be probed, by any session. */
DECLARE_PER_CPU(bool, fncost_in_handler);

/* The two ends of what is measured. Interrupts are off. */
void fncost_stamp_start(const struct fncost_pmu *pmu, struct fncost_stamp *stamp);
void fncost_stamp_stop(const struct fncost_pmu *pmu, struct fncost_stamp *stamp);

/* Interrupts stay off from here to fncost_handler_end(), which also holds off RCU. */
static inline void fncost_handler_begin(const struct fncost_sampler *sampler,
					struct fncost_sampler_cpu *cpu)
{
	s64 hits = READ_ONCE(cpu->hits) & ~FNCOST_SEE_EVERY_CALL;
	u64 direct_hits = READ_ONCE(cpu->direct_hits);
	struct fncost_stamp now __uninitialized;

	raw_cpu_write(fncost_in_handler, true);
	/* We take no lock, and lockdep has not been told that interrupts are off. */
	lockdep_off();
	WRITE_ONCE(cpu->hits, FNCOST_SEE_EVERY_CALL);
	barrier();
	if (!cpu->top)
		return;
	fncost_stamp_stop(&sampler->pmu, &now);
	fncost_frame_charge(sampler, cpu->top, &cpu->since, &now);
	cpu->top->probes[FNCOST_OVERHEAD_HIT] += hits;
	cpu->top->probes[FNCOST_OVERHEAD_DIRECT_HIT] += direct_hits;
}

static inline bool fncost_wants_callees(const struct fncost_sampler *sampler,
					const struct fncost_frame *frame)
{
	return frame && frame->weight && frame->loss == FNCOST_NOT_LOST &&
	       frame->epoch == READ_ONCE(sampler->epoch);
}

static inline void fncost_handler_end(const struct fncost_sampler *sampler,
				      struct fncost_sampler_cpu *cpu)
{
	s64 hits = fncost_wants_callees(sampler, cpu->top) ? FNCOST_SEE_EVERY_CALL : 0;

	if (cpu->top)
		fncost_stamp_start(&sampler->pmu, &cpu->since);
	barrier();
	WRITE_ONCE(cpu->direct_hits, 0);
	WRITE_ONCE(cpu->hits, hits);
	lockdep_on();
	raw_cpu_write(fncost_in_handler, false);
}

static inline void fncost_book_failed_entries(struct fncost_sampler_cpu *cpu, enum fncost_loss loss,
					      unsigned int nr)
{
	raw_write_seqcount_begin(&cpu->seq);
	cpu->entries += nr;
	cpu->lost[loss] += nr;
	raw_write_seqcount_end(&cpu->seq);
}

static inline void fncost_book_exit(struct fncost_sampler_cpu *cpu,
				    const struct fncost_frame *frame)
{
	raw_write_seqcount_begin(&cpu->seq);
	if (likely(frame->loss == FNCOST_NOT_LOST))
		cpu->exits++;
	else
		cpu->lost[frame->loss]++;
	cpu->depth = frame->depth - 1;
	raw_write_seqcount_end(&cpu->seq);
}

#endif
