// SPDX-License-Identifier: GPL-2.0
#include <linux/random.h>

#include "known.h"
#include "frame.h"
#include "sample.h"
#include "session.h"
#include "ustack.h"

/* Sleeping tasks hold on to their frames, so there have to be plenty. */
#define FRAMES_PER_SITE	1024U

static const struct fncost_hook_ops hook_ops = {
	.on_call = fncost_sample_call,
	.on_return = fncost_sample_return,
};

static int prepare_cpu(struct fncost_hotplug *hotplug, unsigned int cpu)
{
	struct fncost_session *session = container_of(hotplug, typeof(*session), sampler.hotplug);
	struct fncost_tally *tally = &per_cpu_ptr(session->sampler.cpu, cpu)->tally;

	if (tally->functions || !cpumask_test_cpu(cpu, session->scope.cpus))
		return 0;
	return fncost_tally_init(tally, session->sites.nr, cpu_to_node(cpu));
}

static int alloc_cpus(struct fncost_sampler *sampler)
{
	int cpu;

	sampler->cpu = alloc_percpu(struct fncost_sampler_cpu);
	if (!sampler->cpu)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct fncost_sampler_cpu *state = per_cpu_ptr(sampler->cpu, cpu);

		seqcount_init(&state->seq);
		state->random = get_random_u64() | 1;
	}
	return fncost_hotplug_start(&sampler->hotplug, prepare_cpu);
}

/* A uprobe's handler runs inside kernel functions, so the two kinds of frame would not nest. */
static int time_user_space_only(struct fncost_session *session)
{
	struct fncost_sites *sites = &session->sites;

	for (u32 i = 0; i < sites->nr_requested; i++)
		if (fncost_site_counted(&sites->site[i]))
			sites->site[i].state = FNCOST_SITE_STATE_UNSAMPLED;
	session->sampler.ustacks = fncost_ustacks_create(fncost_frame_bytes(&session->sampler));
	return session->sampler.ustacks ? 0 : -ENOMEM;
}

int fncost_sampler_start(struct fncost_session *session, struct netlink_ext_ack *extack)
{
	struct fncost_sampler *sampler = &session->sampler;
	int err;

	sampler->nr_quantities = FNCOST_NR_TIMES + sampler->pmu.nr_events;
	err = fncost_hook_register(&sampler->hook, &hook_ops, fncost_frame_bytes(sampler),
				   min_t(u32, FNCOST_MAX_FRAMES,
					 session->sites.nr * FRAMES_PER_SITE));
	if (err)
		return err == -ENOMEM ? err : -EOPNOTSUPP;
	err = alloc_cpus(sampler);
	if (err)
		return err;
	err = fncost_pmu_start(&sampler->pmu, session->scope.cpus, extack);
	if (err)
		return err == -EOPNOTSUPP ? -ENOENT : err;
	fncost_known_mark(&session->sites);
	err = fncost_has_uprobes(&session->uprobes) ? time_user_space_only(session) : 0;
	if (err)
		return err;
	return fncost_tracepoint_start(&sampler->sched_switch, "sched_switch",
				       fncost_sample_switch, session);
}

void fncost_sampler_run(struct fncost_sampler *sampler)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct fncost_sampler_cpu *state = per_cpu_ptr(sampler->cpu, cpu);

		state->entries = 0;
		state->exits = 0;
		state->refused = 0;
		memset(state->lost, 0, sizeof(state->lost));
		state->every = sampler->every;
		WRITE_ONCE(state->running, true);
	}
}

static void read_cpu_ledger(struct fncost_sampler_cpu *state, struct fncost_ledger *ledger)
{
	u64 refused = READ_ONCE(state->refused);
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&state->seq);
		ledger->entries = state->entries;
		ledger->exits = state->exits;
		ledger->in_flight = state->depth + state->parked;
		memcpy(ledger->lost, state->lost, sizeof(ledger->lost));
	} while (read_seqcount_retry(&state->seq, seq));

	ledger->entries += refused;
	ledger->lost[FNCOST_LOSS_UNSAFE_CONTEXT] += refused;
}

void fncost_sampler_read_ledger(const struct fncost_sampler *sampler, const struct cpumask *cpus,
				struct fncost_ledger *ledger)
{
	int cpu;

	memset(ledger, 0, sizeof(*ledger));
	for_each_cpu(cpu, cpus) {
		struct fncost_ledger part;

		read_cpu_ledger(per_cpu_ptr(sampler->cpu, cpu), &part);
		ledger->entries += part.entries;
		ledger->exits += part.exits;
		ledger->in_flight += part.in_flight;
		for (int i = 0; i < FNCOST_NR_LOSSES; i++)
			ledger->lost[i] += part.lost[i];
	}
}

void fncost_sampler_free(struct fncost_sampler *sampler)
{
	int cpu;

	/* Once the handlers have seen this, which each step waits for, none follows a frame. */
	if (sampler->cpu) {
		for_each_possible_cpu(cpu)
			WRITE_ONCE(per_cpu_ptr(sampler->cpu, cpu)->running, false);
	}
	fncost_hotplug_stop(&sampler->hotplug);
	fncost_tracepoint_stop(&sampler->sched_switch);
	fncost_hook_unregister(&sampler->hook);
	fncost_ustacks_destroy(sampler->ustacks);
	fncost_pmu_free(&sampler->pmu);
	if (!sampler->cpu)
		return;
	/* rethook frees its idle frames in an RCU callback, which the next run should not pay for. */
	if (IS_ENABLED(CONFIG_KRETPROBE_ON_RETHOOK))
		rcu_barrier();
	for_each_possible_cpu(cpu)
		fncost_tally_free(&per_cpu_ptr(sampler->cpu, cpu)->tally);
	free_percpu(sampler->cpu);
}
