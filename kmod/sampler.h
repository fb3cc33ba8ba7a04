/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a session that times calls: sampler.c owns it, sample.c runs on it. */
#ifndef FNCOST_SAMPLER_H
#define FNCOST_SAMPLER_H

#include "hook.h"
#include "hotplug.h"
#include "pmu.h"
#include "tally.h"
#include "throttle.h"
#include "tracepoint.h"

#define FNCOST_NR_LOSSES	(FNCOST_LOSS_THROTTLED + 1)
#define FNCOST_NR_CHARGES	(FNCOST_CHARGE_HINT + 1)
/* Probe costs have this many fractional bits. */
#define FNCOST_COST_SHIFT	8

/* What probes add to a timed call. It is charged each of these once for ... */
enum fncost_overhead {
	FNCOST_OVERHEAD_HIT,		/* every call counted while it was innermost */
	FNCOST_OVERHEAD_FRAME,		/* being timed */
	FNCOST_OVERHEAD_CALLEE,		/* every timed call that it made */
	FNCOST_OVERHEAD_JUMP,		/* a timed tail call that it made */
	FNCOST_OVERHEAD_JUMPED_TO,	/* being such a tail call */
	FNCOST_OVERHEAD_CALLEE_JUMP,	/* every such tail call of its callees */
	FNCOST_OVERHEAD_DIRECT_HIT,	/* like HIT, for a direct call */
	/* A direct call is a shorter way to the sampler, so these are below zero. */
	FNCOST_OVERHEAD_DIRECT_FRAME,	/* being timed by one */
	FNCOST_OVERHEAD_DIRECT_CALLEE,	/* every call of its own that was */
	FNCOST_NR_OVERHEADS
};

/* A reading of the clock and the events. */
struct fncost_stamp {
	u64 value[FNCOST_NR_QUANTITIES];
	bool valid;
};

/* Every call that was to be timed is an entry, and ends up as one of the rest. */
struct fncost_ledger {
	u64 entries;
	u64 exits;
	s64 in_flight;
	u64 lost[FNCOST_NR_LOSSES];
};

struct fncost_sampler_cpu {
	/*
	 * Calls counted since the last stamp. While the sign bit is set, the
	 * callback hands every call to the sampler.
	 */
	s64 hits;
	u64 direct_hits;			/* the same, by the trampoline */
	struct fncost_frame *top;		/* the innermost frame that is running */
	struct fncost_frame *interrupted;	/* what was on top at irq_enter_rcu() */
	struct fncost_stamp since;		/* when the top frame was last charged */
	struct fncost_span span;
	s64 softirq_paid_ns;			/* for fncost_throttle_softirq() */
	u64 random;
	bool running;		/* nothing is timed without this */
	u32 every;		/* a fixed mean gap between samples, or 0 */
	u32 not_targets;	/* during calibration, the number of the first target; else 0 */
	struct fncost_tally tally;

	seqcount_t seq;		/* for the rest */
	u32 depth;		/* frames of the running task */
	s64 parked;		/* frames that were switched out here, less those switched in */
	u64 entries;
	u64 exits;
	u64 lost[FNCOST_NR_LOSSES];
	u64 refused;		/* outside seq, since an NMI adds to it */
};

struct fncost_sampler {
	struct fncost_sampler_cpu __percpu *cpu;
	u32 epoch;		/* changes when the gate opens or closes */
	u32 every;
	unsigned int nr_quantities;
	s64 overhead[FNCOST_NR_OVERHEADS][FNCOST_NR_QUANTITIES];
	unsigned long priced_from;	/* where ftrace called us from while those were measured */
	struct fncost_hook hook;
	struct fncost_hotplug hotplug;
	struct fncost_pmu pmu;
	struct fncost_tracepoint sched_switch;
	/* Set if the session has uprobes. It then times no kernel function. */
	struct fncost_ustacks *ustacks;
	s64 prices[FNCOST_NR_CHARGES][FNCOST_NR_QUANTITIES];
};

struct fncost_session;

/* Returns -EOPNOTSUPP, without a message, if this kernel can only count. */
int fncost_sampler_start(struct fncost_session *session, struct netlink_ext_ack *extack);
/* After calibration, and before the gate opens. */
void fncost_sampler_run(struct fncost_sampler *sampler);
void fncost_sampler_read_ledger(const struct fncost_sampler *sampler, const struct cpumask *cpus,
				struct fncost_ledger *ledger);
/* After the ftrace callback is gone. Undoes a failed start, too. */
void fncost_sampler_free(struct fncost_sampler *sampler);

#endif
