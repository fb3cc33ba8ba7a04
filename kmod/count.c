// SPDX-License-Identifier: GPL-2.0
/*
 * The ftrace callbacks. They run in any context, NMI included, and call
 * nothing on the common path, so they need a recursion guard only where they can fault.
 */
#include "arch.h"
#include "count.h"
#include "sample.h"
#include "session.h"

enum {
	BY_TASK = BIT(0),
	SAMPLING = BIT(1),
	DILATED = BIT(2),
};

static __always_inline void on_call(unsigned long ip, struct ftrace_ops *ops,
				    struct ftrace_regs *fregs, const unsigned int mode)
{
	struct fncost_session *session = container_of(ops, struct fncost_session, ops);
	struct fncost_counter __percpu *counter;
	const struct fncost_slot *slot;

	if ((mode & BY_TASK) && !fncost_scope_has_current(&session->scope))
		return;

	/* A miss is a closed gate, or new code where a retired site used to be. */
	if (unlikely(!fncost_table_find(&session->table, ip, &slot)))
		return;
	counter = slot->counter;

	/* An interrupt can land here, so each increment is a single operation. */
	if (mode & SAMPLING) {
		u64 calls = fncost_cpu_inc_return(counter->calls);
		s64 hits = fncost_cpu_inc_return(session->sampler.cpu->hits);

		if (unlikely(hits < 0 || calls >= raw_cpu_read(counter->next)))
			fncost_sample_call(session, slot, fregs, _RET_IP_);
	} else {
		fncost_cpu_inc(counter->calls);
	}

	/* A timer interrupt that was slowed past its period would never let go. */
	if ((mode & DILATED) && in_task())
		fncost_spin(READ_ONCE(session->dilate_loops));
}

#define DEFINE_CALLBACK(name, mode)						\
static void name(unsigned long ip, unsigned long parent_ip,			\
		 struct ftrace_ops *ops, struct ftrace_regs *fregs)		\
{										\
	on_call(ip, ops, fregs, mode);						\
}

DEFINE_CALLBACK(fncost_count, 0)
DEFINE_CALLBACK(fncost_count_task, BY_TASK)
DEFINE_CALLBACK(fncost_count_sampled, SAMPLING)
DEFINE_CALLBACK(fncost_count_sampled_task, SAMPLING | BY_TASK)
DEFINE_CALLBACK(fncost_count_dilated, DILATED)
DEFINE_CALLBACK(fncost_count_dilated_task, DILATED | BY_TASK)

ftrace_func_t fncost_count_callback(const struct fncost_session *session)
{
	bool by_task = fncost_scope_by_task(&session->scope);

	if (session->dilate_ns)
		return by_task ? fncost_count_dilated_task : fncost_count_dilated;
	/* A plain kretprobe calls the sampler itself. */
	if (session->sampling && !__is_defined(FNCOST_HOOK_PLAIN))
		return by_task ? fncost_count_sampled_task : fncost_count_sampled;
	return by_task ? fncost_count_task : fncost_count;
}
