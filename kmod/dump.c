// SPDX-License-Identifier: GPL-2.0
/*
 * Dumps of a session's totals. Nothing is held between two messages but a
 * position, so a reader that stalls keeps no session alive.
 */
#include <linux/sizes.h>
#include <linux/slab.h>

#include "dump.h"
#include "registry.h"
#include "request.h"

#define LO(wide) ((u64)(wide))
#define HI(wide) ((u64)((wide) >> 64))

struct position {
	u32 site;
	u32 cpu;
	u32 stack;
	u16 callee;	/* 0 for the head of the list */
};

struct dump {
	struct sk_buff *skb;
	struct fncost_session *session;
	struct position *at;
	cpumask_var_t cpus;
	struct fncost_summary *scratch;	/* two */
};

/* Adds what there is on one site. Returns -EMSGSIZE to be called again. */
typedef int put_site_fn(struct dump *dump, u32 site);

static int put_status(struct dump *dump, u32 site)
{
	struct fncost_site_status status = {
		.site = site,
		.state = READ_ONCE(dump->session->sites.site[site].state),
	};

	if (status.state == FNCOST_SITE_STATE_ATTACHED)
		return 0;
	return nla_put(dump->skb, FNCOST_A_SITE_STATUS, sizeof(status), &status);
}

static int put_count(struct dump *dump, u32 site)
{
	struct fncost_count count = {
		.site = site,
		.calls = fncost_sites_calls(&dump->session->sites, site, dump->cpus),
	};

	return count.calls ? nla_put(dump->skb, FNCOST_A_COUNT, sizeof(count), &count) : 0;
}

static const struct fncost_tally *tally_of(const struct dump *dump, int cpu)
{
	return &per_cpu_ptr(dump->session->sampler.cpu, cpu)->tally;
}

static int put_moments(struct sk_buff *skb, u32 quantity, const struct fncost_sums *sums)
{
	struct fncost_moments moments = {
		.quantity = quantity,
		.inclusive_lo = LO(sums->inclusive),
		.inclusive_hi = HI(sums->inclusive),
		.inclusive_sq_lo = LO(sums->inclusive_sq),
		.inclusive_sq_hi = HI(sums->inclusive_sq),
		.self_lo = LO(sums->self),
		.self_hi = HI(sums->self),
		.self_sq_lo = LO(sums->self_sq),
		.self_sq_hi = HI(sums->self_sq),
	};

	if (!sums->inclusive_sq && !sums->self_sq)
		return 0;
	return nla_put(skb, FNCOST_A_SAMPLE_MOMENTS, sizeof(moments), &moments);
}

static int put_buckets(struct sk_buff *skb, const struct fncost_summary *summary)
{
	for (u64 used = summary->octaves_used; used; used &= used - 1) {
		u32 octave = __ffs64(used);

		for (u32 i = 0; i < FNCOST_OCTAVE_BUCKETS; i++) {
			struct fncost_bucket bucket = {
				.index = octave * FNCOST_OCTAVE_BUCKETS + i,
				.weight = summary->buckets[octave][i],
			};

			if (bucket.weight &&
			    nla_put(skb, FNCOST_A_SAMPLE_BUCKET, sizeof(bucket), &bucket))
				return -EMSGSIZE;
		}
	}
	return 0;
}

static int put_summary(struct sk_buff *skb, u32 site, const struct fncost_summary *summary)
{
	const int pad = FNCOST_A_SAMPLE_PAD;
	struct nlattr *nest = nla_nest_start(skb, FNCOST_A_SAMPLE);
	int err;

	if (!nest)
		return -EMSGSIZE;
	err = nla_put_u32(skb, FNCOST_A_SAMPLE_SITE, site) ?:
	      nla_put_u64_64bit(skb, FNCOST_A_SAMPLE_SAMPLES, summary->samples, pad) ?:
	      nla_put_u64_64bit(skb, FNCOST_A_SAMPLE_WEIGHT, summary->weight, pad) ?:
	      nla_put_u64_64bit(skb, FNCOST_A_SAMPLE_WEIGHT_SQ, summary->weight_sq, pad) ?:
	      put_buckets(skb, summary);
	if (!err && summary->missed)
		err = nla_put_u64_64bit(skb, FNCOST_A_SAMPLE_MISSED, summary->missed, pad);
	if (!err && summary->bytes)
		err = nla_put_u64_64bit(skb, FNCOST_A_SAMPLE_BYTES, summary->bytes, pad);
	for (u32 q = 0; q < FNCOST_NR_QUANTITIES && !err; q++)
		err = put_moments(skb, q, &summary->sums[q]);

	if (err)
		nla_nest_cancel(skb, nest);
	else
		nla_nest_end(skb, nest);
	return err;
}

static int put_sample(struct dump *dump, u32 site)
{
	struct fncost_summary *total = &dump->scratch[0], *part = &dump->scratch[1];
	const struct fncost_sites *sites = &dump->session->sites;
	bool found = false;
	u64 unplaced = 0;
	int cpu;

	if (!dump->session->sampling)
		return 0;
	for_each_cpu(cpu, dump->cpus) {
		const struct fncost_tally *tally = tally_of(dump, cpu);

		if (!fncost_tally_find(tally, site)) {
			if (fncost_tally_lacks_room(tally, site))
				unplaced += fncost_sites_calls(sites, site, cpumask_of(cpu));
			continue;
		}
		if (!fncost_tally_read(tally, site, found ? part : total))
			continue;
		if (found)
			fncost_summary_add(total, part);
		found = true;
	}
	if (!found)
		return 0;
	total->missed += unplaced;
	return put_summary(dump->skb, site, total);
}

static int put_edge(struct sk_buff *skb, u32 caller, const struct fncost_callee *callee)
{
	struct fncost_edge edge = {
		.caller = caller,
		.callee = callee->site,
		.calls = callee->calls,
		.cpu_ns_lo = LO(callee->ns[FNCOST_QUANTITY_CPU_NS]),
		.cpu_ns_hi = HI(callee->ns[FNCOST_QUANTITY_CPU_NS]),
		.sleep_ns_lo = LO(callee->ns[FNCOST_QUANTITY_SLEEP_NS]),
		.sleep_ns_hi = HI(callee->ns[FNCOST_QUANTITY_SLEEP_NS]),
		.wait_ns_lo = LO(callee->ns[FNCOST_QUANTITY_WAIT_NS]),
		.wait_ns_hi = HI(callee->ns[FNCOST_QUANTITY_WAIT_NS]),
	};

	return edge.calls ? nla_put(skb, FNCOST_A_EDGE, sizeof(edge), &edge) : 0;
}

/* An edge is sent once for each CPU that saw it. */
static int put_edges(struct dump *dump, u32 site)
{
	struct position *at = dump->at;

	if (!dump->session->sampling)
		return 0;
	for_each_set_bit_from(at->cpu, cpumask_bits(dump->cpus), nr_cpu_ids) {
		const struct fncost_tally *tally = tally_of(dump, at->cpu);

		if (!at->callee)
			at->callee = fncost_tally_first_callee(tally, site);
		while (at->callee) {
			struct fncost_callee callee;

			fncost_tally_read_callee(tally, site, at->callee, &callee);
			if (callee.site < dump->session->sites.nr_requested &&
			    put_edge(dump->skb, site, &callee))
				return -EMSGSIZE;
			at->callee = callee.next;
		}
	}
	at->cpu = 0;
	return 0;
}

static int put_sites(struct dump *dump, put_site_fn *put_site)
{
	for (; dump->at->site < dump->session->sites.nr_requested; dump->at->site++) {
		int err = put_site(dump, dump->at->site);

		if (err)
			return err;
		if (!(dump->at->site % 1024))
			cond_resched();
	}
	return 0;
}

static int put_stack(struct sk_buff *skb, const struct fncost_stack *stack)
{
	const int pad = FNCOST_A_STACK_PAD;
	struct nlattr *nest = nla_nest_start(skb, FNCOST_A_STACK);

	if (!nest)
		return -EMSGSIZE;
	if (nla_put_u32(skb, FNCOST_A_STACK_KIND, stack->kind) ||
	    nla_put_u64_64bit(skb, FNCOST_A_STACK_SAMPLES, READ_ONCE(stack->samples), pad) ||
	    nla_put_u64_64bit(skb, FNCOST_A_STACK_WEIGHT, READ_ONCE(stack->weight), pad) ||
	    (stack->depth &&
	     nla_put(skb, FNCOST_A_STACK_ADDRESSES, stack->depth * sizeof(u64), stack->ip))) {
		nla_nest_cancel(skb, nest);
		return -EMSGSIZE;
	}
	nla_nest_end(skb, nest);
	return 0;
}

/* A stack is sent once for each CPU that saw it. */
static int put_stacks(struct dump *dump)
{
	struct position *at = dump->at;

	for_each_set_bit_from(at->cpu, cpumask_bits(dump->cpus), nr_cpu_ids) {
		const struct fncost_stack *stack;

		while ((stack = fncost_stacks_at(&dump->session->stacks, at->cpu, at->stack))) {
			if (READ_ONCE(stack->samples) && put_stack(dump->skb, stack))
				return -EMSGSIZE;
			at->stack += fncost_stack_bytes(stack->depth);
		}
		at->stack = 0;
	}
	return 0;
}

/* With no @put_site, it dumps the stacks. */
static int dump_totals(struct sk_buff *skb, struct netlink_callback *cb, struct nlattr **attrs,
		       put_site_fn *put_site, struct fncost_summary *scratch)
{
	struct dump dump = { .skb = skb, .at = (struct position *)cb->ctx, .scratch = scratch };
	int err;

	BUILD_BUG_ON(sizeof(struct position) > sizeof(cb->ctx));
	if (!zalloc_cpumask_var(&dump.cpus, GFP_KERNEL))
		return -ENOMEM;
	err = fncost_request_cpus(attrs[FNCOST_A_CPUS], dump.cpus, cb->extack);
	if (err)
		goto free_cpus;

	dump.session = fncost_request_session(cb->skb, attrs, FNCOST_STAGE_ATTACHED, false,
					      cb->extack);
	err = PTR_ERR_OR_ZERO(dump.session);
	if (err)
		goto free_cpus;
	cpumask_and(dump.cpus, dump.cpus, dump.session->scope.cpus);
	err = put_site ? put_sites(&dump, put_site) : put_stacks(&dump);
	fncost_registry_unlock(dump.session, false);

free_cpus:
	free_cpumask_var(dump.cpus);
	return err;
}

static int dump_samples(struct sk_buff *skb, struct netlink_callback *cb, struct nlattr **attrs)
{
	struct fncost_summary *scratch = kvmalloc_array(2, sizeof(*scratch), GFP_KERNEL);
	int err;

	if (!scratch)
		return -ENOMEM;
	err = dump_totals(skb, cb, attrs, put_sample, scratch);
	kvfree(scratch);
	return err;
}

/* The histogram needs no sites, so it can be read at any stage. */
static int dump_wakeups(struct sk_buff *skb, struct netlink_callback *cb, struct nlattr **attrs)
{
	struct fncost_session *session;
	u32 id;
	int err;

	err = fncost_request_session_id(attrs, &id, cb->extack);
	if (err)
		return err;
	session = fncost_registry_lock(cb->skb, id, 0, false, cb->extack);
	if (IS_ERR(session))
		return PTR_ERR(session);
	err = fncost_wakeups_put(skb, cb, session->wakeups);
	fncost_registry_unlock(session, false);
	return err;
}

/* The largest sample outgrows the page that netlink starts a dump with. */
int fncost_dump_samples_start(struct netlink_callback *cb)
{
	cb->min_dump_alloc = SZ_16K - SZ_1K;
	return 0;
}

int fncost_dump_fill(struct sk_buff *skb, struct netlink_callback *cb, u8 cmd)
{
	struct nlattr *attrs[FNCOST_A_READ_KEY + 1];
	int err;

	err = nlmsg_parse(cb->nlh, GENL_HDRLEN, attrs, FNCOST_A_READ_KEY, fncost_read_policy,
			  cb->extack);
	if (err)
		return err;

	switch (cmd) {
	case FNCOST_CMD_SITES_GET:
		return dump_totals(skb, cb, attrs, put_status, NULL);
	case FNCOST_CMD_COUNTS_GET:
		return dump_totals(skb, cb, attrs, put_count, NULL);
	case FNCOST_CMD_EDGES_GET:
		return dump_totals(skb, cb, attrs, put_edges, NULL);
	case FNCOST_CMD_STACKS_GET:
		return dump_totals(skb, cb, attrs, NULL, NULL);
	case FNCOST_CMD_SAMPLES_GET:
		return dump_samples(skb, cb, attrs);
	case FNCOST_CMD_WAKEUPS_GET:
		return dump_wakeups(skb, cb, attrs);
	default:
		return -EOPNOTSUPP;
	}
}
