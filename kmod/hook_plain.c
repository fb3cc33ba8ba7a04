// SPDX-License-Identifier: GPL-2.0
/*
 * hook.h on ppc64le, where the return trampoline is itself a kprobe and loops
 * forever if it is missed. Only kprobes knows when that can happen, so each
 * function gets a plain kretprobe, which all its calls pay for. ftrace's
 * callback then only counts, and the entry handler here does the rest.
 */
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "arch.h"
#include "compat.h"
#include "handler.h"
#include "session.h"

static bool kretprobes;
module_param(kretprobes, bool, 0644);
MODULE_PARM_DESC(kretprobes, "Time calls, with a kretprobe on each function");

struct fncost_retprobe {
	struct kretprobe kretprobe;
	struct fncost_session *session;
	unsigned long ip;
	atomic_t booked;	/* of its nmissed */
};

/* The call that is entering, until the sampler takes it. Kprobes' handlers do not nest. */
struct offer {
	struct kretprobe_instance *instance;
	unsigned long stack;
};

static DEFINE_PER_CPU(struct offer, offer);

/* With no instance free, kprobes calls no handler. Book those calls with the next one. */
static void book_missed(struct fncost_retprobe *probe)
{
	int missed = READ_ONCE(probe->kretprobe.nmissed), booked = atomic_read(&probe->booked);
	unsigned long flags;

	if (likely(missed - booked <= 0) || atomic_cmpxchg(&probe->booked, booked, missed) != booked)
		return;
	raw_local_irq_save(flags);
	fncost_book_failed_entries(raw_cpu_ptr(probe->session->sampler.cpu), FNCOST_LOSS_NO_FRAME,
				   missed - booked);
	raw_local_irq_restore(flags);
}

/* Returns 0 to have the return hooked. The gate is closed until the sampler is ready. */
static int on_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct kretprobe *kretprobe = get_kretprobe(ri);
	const struct fncost_slot *slot;
	struct fncost_session *session;
	struct fncost_retprobe *probe;

	/* Unregistering clears it before it waits for the handlers. */
	if (!kretprobe)
		return 1;
	probe = container_of(kretprobe, typeof(*probe), kretprobe);
	session = probe->session;
	if (fncost_scope_by_task(&session->scope) && !fncost_scope_has_current(&session->scope))
		return 1;
	if (!fncost_table_find(&session->table, probe->ip, &slot) || !session->sampling ||
	    raw_cpu_read(fncost_in_handler))
		return 1;
	book_missed(probe);
	if (fncost_cpu_inc_return(session->sampler.cpu->hits) >= 0 &&
	    raw_cpu_read(slot->counter->calls) < raw_cpu_read(slot->counter->next))
		return 1;

	*raw_cpu_ptr(&offer) = (struct offer){ ri, kernel_stack_pointer(regs) };
	session->sampler.hook.ops->on_call(session, slot, NULL, 0);
	return !!raw_cpu_ptr(&offer)->instance;
}

int fncost_hook_register(struct fncost_hook *hook, const struct fncost_hook_ops *ops,
			 size_t frame_bytes, unsigned int nr_frames)
{
	struct fncost_session *session = container_of(hook, struct fncost_session, sampler.hook);
	struct fncost_sites *sites = &session->sites;

	if (!READ_ONCE(kretprobes) || sites->nr_requested > FNCOST_HOOK_MAX_SITES)
		return -EOPNOTSUPP;
	hook->ops = ops;
	hook->probes = kvcalloc(sites->nr, sizeof(*hook->probes), GFP_KERNEL);
	hook->registered = kcalloc(sites->nr, sizeof(*hook->registered), GFP_KERNEL);
	if (!hook->probes || !hook->registered)
		return -ENOMEM;

	for (struct fncost_site *site = sites->site; site < sites->site + sites->nr; site++) {
		struct fncost_retprobe *probe = &hook->probes[hook->nr];
		int err;

		if (!fncost_site_counted(site))
			continue;
		*probe = (struct fncost_retprobe){
			.kretprobe = {
				.kp.addr = (kprobe_opcode_t *)site->ip,
				.entry_handler = on_entry,
				.handler = ops->on_return,
				.data_size = frame_bytes,
				.maxactive = nr_frames / sites->nr,
			},
			.session = session,
			.ip = site->ip,
		};
		err = register_kretprobe(&probe->kretprobe);
		if (err == -ENOMEM)
			return err;
		if (err)
			site->state = FNCOST_SITE_STATE_UNSAMPLED;
		else
			hook->registered[hook->nr++] = &probe->kretprobe;
		if (site < sites->site + sites->nr_requested)
			hook->nr_requested = hook->nr;
	}
	return 0;
}

void fncost_hook_drop_targets(struct fncost_hook *hook)
{
	if (hook->nr > hook->nr_requested)
		unregister_kretprobes(hook->registered + hook->nr_requested,
				      hook->nr - hook->nr_requested);
	WRITE_ONCE(hook->nr, hook->nr_requested);
}

void fncost_hook_unregister(struct fncost_hook *hook)
{
	if (hook->nr)
		unregister_kretprobes(hook->registered, hook->nr);
	kfree(hook->registered);
	kvfree(hook->probes);
	*hook = (struct fncost_hook){};
}

struct fncost_frame *fncost_hook_call(struct fncost_hook *hook, struct ftrace_regs *fregs,
				      unsigned long *stack)
{
	struct offer *call = raw_cpu_ptr(&offer);
	struct kretprobe_instance *ri = call->instance;

	call->instance = NULL;
	*stack = call->stack;
	return (struct fncost_frame *)ri->data;
}

/* An instance can outlive its kretprobe, whose address may be ours by now. */
bool fncost_hook_owns(struct fncost_hook *hook, struct kretprobe_instance *ri)
{
	struct fncost_retprobe *probe = container_of(get_kretprobe(ri), typeof(*probe), kretprobe);

	return probe >= hook->probes && probe < hook->probes + hook->nr &&
	       fncost_instance_is_of(ri, &probe->kretprobe);
}
