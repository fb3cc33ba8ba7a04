// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family, and its commands. dump.c fills the messages of dumps. */
#include <linux/cpu.h>
#include <linux/kernel_stat.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "busy.h"
#include "dump.h"
#include "netlink.h"
#include "registry.h"
#include "request.h"

static struct netlink_range_validation sample_every_range = {
	.min = 1,
	.max = FNCOST_MAX_SAMPLE_EVERY,
};

static struct netlink_range_validation profile_ns_range = {
	.min = FNCOST_MIN_PROFILE_NS,
	.max = NSEC_PER_SEC,
};

static const struct nla_policy event_policy[FNCOST_A_EVENT_MAX + 1] = {
	[FNCOST_A_EVENT_SLOT]		= NLA_POLICY_MAX(NLA_U32, FNCOST_MAX_EVENTS - 1),
	[FNCOST_A_EVENT_CPUS]		= FNCOST_CPUS_POLICY,
	[FNCOST_A_EVENT_TYPE]		= { .type = NLA_U32 },
	[FNCOST_A_EVENT_CONFIG]		= { .type = NLA_U64 },
	[FNCOST_A_EVENT_CONFIG1]	= { .type = NLA_U64 },
	[FNCOST_A_EVENT_CONFIG2]	= { .type = NLA_U64 },
};

static const struct nla_policy new_policy[FNCOST_A_PROFILE_NS + 1] = {
	[FNCOST_A_CPUS]		= FNCOST_CPUS_POLICY,
	[FNCOST_A_PID]		= NLA_POLICY_MIN(NLA_S32, 1),
	[FNCOST_A_NEW_CHILDREN]	= { .type = NLA_FLAG },
	[FNCOST_A_CGROUP_FD]	= NLA_POLICY_MIN(NLA_S32, 0),
	[FNCOST_A_SAMPLING]	= { .type = NLA_FLAG },
	[FNCOST_A_SAMPLE_EVERY]	= NLA_POLICY_FULL_RANGE(NLA_U32, &sample_every_range),
	[FNCOST_A_DILATE_NS]	= NLA_POLICY_RANGE(NLA_U32, 1, FNCOST_MAX_DILATE_NS),
	[FNCOST_A_EVENT]	= NLA_POLICY_NESTED(event_policy),
	[FNCOST_A_ALLOW_DIRECT]	= { .type = NLA_FLAG },
	[FNCOST_A_PROFILE_EVENT] = NLA_POLICY_NESTED(event_policy),
	[FNCOST_A_PROFILE_NS]	= NLA_POLICY_FULL_RANGE(NLA_U32, &profile_ns_range),
};

static const struct nla_policy session_policy[FNCOST_A_SESSION + 1] = {
	[FNCOST_A_SESSION]	= { .type = NLA_U32 },
};

static const struct nla_policy sites_policy[FNCOST_A_ADDRESSES + 1] = {
	[FNCOST_A_SESSION]	= { .type = NLA_U32 },
	[FNCOST_A_ADDRESSES]	= NLA_POLICY_MIN_LEN(sizeof(u64)),
};

static const struct nla_policy sample_only_policy[FNCOST_A_SITES + 1] = {
	[FNCOST_A_SESSION]	= { .type = NLA_U32 },
	[FNCOST_A_SITES]	= { .type = NLA_BINARY },
};

static const struct nla_policy uprobes_policy[FNCOST_A_UPROBES + 1] = {
	[FNCOST_A_SESSION]	= { .type = NLA_U32 },
	[FNCOST_A_FILE_FD]	= NLA_POLICY_MIN(NLA_S32, 0),
	[FNCOST_A_UPROBES]	= NLA_POLICY_MIN_LEN(sizeof(struct fncost_uprobe)),
};

static const struct nla_policy attach_policy[FNCOST_A_PRICE + 1] = {
	[FNCOST_A_SESSION]	= { .type = NLA_U32 },
	[FNCOST_A_PRICE]	= NLA_POLICY_EXACT_LEN(sizeof(struct fncost_price)),
};

static const struct nla_policy cpus_policy[FNCOST_A_CPUS + 1] = {
	[FNCOST_A_CPUS]		= FNCOST_CPUS_POLICY,
};

static const struct nla_policy events_policy[FNCOST_A_EVENT + 1] = {
	[FNCOST_A_CPUS]		= FNCOST_CPUS_POLICY,
	[FNCOST_A_EVENT]	= NLA_POLICY_NESTED(event_policy),
};

static u64 u64_or_zero(const struct nlattr *attr)
{
	return attr ? nla_get_u64(attr) : 0;
}

static int put_u64(struct sk_buff *reply, int type, u64 value)
{
	return nla_put_u64_64bit(reply, type, value, FNCOST_A_PAD);
}

static int put_probes(struct sk_buff *reply, const struct fncost_session *session)
{
	if (fncost_session_only_profiles(session))
		return 0;
	if (put_u64(reply, FNCOST_A_COUNT_PS, session->count_ps))
		return -EMSGSIZE;
	if (fncost_direct_registered(&session->direct) &&
	    put_u64(reply, FNCOST_A_DIRECT_PS, session->direct_ps))
		return -EMSGSIZE;
	if (session->no_sampling)
		return nla_put_string(reply, FNCOST_A_NO_SAMPLING, session->no_sampling);
	if (!session->sampling)
		return 0;
	if (!IS_ENABLED(CONFIG_SCHED_INFO) && nla_put_flag(reply, FNCOST_A_NO_WAIT_TIME))
		return -EMSGSIZE;
	if (FNCOST_BLIND_TO_SHARING && nla_put_flag(reply, FNCOST_A_NO_SHARING_CHECK))
		return -EMSGSIZE;
	if (FNCOST_UPROBE_COST_VARIES && fncost_has_uprobes(&session->uprobes) &&
	    nla_put_flag(reply, FNCOST_A_NO_CPU_TIME))
		return -EMSGSIZE;
	return put_u64(reply, FNCOST_A_SAMPLE_PS, session->sample_ps) ?:
	       put_u64(reply, FNCOST_A_ERROR_PS, session->error_ps);
}

static int self_test(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply)
{
	struct fncost_session *session = fncost_session_create();
	int err;

	if (!session)
		return -ENOMEM;
	session->sampling = true;
	down_write(&session->lock);
	err = fncost_session_attach(session, info->extack) ?: put_probes(reply, session);
	up_write(&session->lock);
	fncost_session_destroy(session);
	return err;
}

/* The reply is empty if the kernel does not know. */
static int busy_get(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply)
{
	cpumask_var_t cpus;
	u64 busy_ns = 0, user_ns = 0, steal_ns = 0;
	int cpu, err;

	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;
	err = fncost_request_cpus(info->attrs[FNCOST_A_CPUS], cpus, info->extack);
	if (err)
		goto free_cpus;

	cpus_read_lock();
	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		struct kernel_cpustat stat;
		u64 ns;

		if (!fncost_busy_ns(cpu, &ns))
			goto unlock;
		busy_ns += ns;
		kcpustat_cpu_fetch(&stat, cpu);
		user_ns += stat.cpustat[CPUTIME_USER] + stat.cpustat[CPUTIME_NICE];
		steal_ns += stat.cpustat[CPUTIME_STEAL];
	}
	err = put_u64(reply, FNCOST_A_BUSY_NS, busy_ns) ?:
	      put_u64(reply, FNCOST_A_USER_NS, user_ns) ?:
	      put_u64(reply, FNCOST_A_STEAL_NS, steal_ns);

unlock:
	cpus_read_unlock();
free_cpus:
	free_cpumask_var(cpus);
	return err;
}

static int add_event(struct fncost_pmu *pmu, const struct nlattr *nest,
		     struct netlink_ext_ack *extack)
{
	struct nlattr *attrs[FNCOST_A_EVENT_MAX + 1];
	struct fncost_event_code *code;
	int err;

	err = nla_parse_nested(attrs, FNCOST_A_EVENT_MAX, nest, event_policy, extack);
	if (err)
		return err;
	if (!attrs[FNCOST_A_EVENT_SLOT] || !attrs[FNCOST_A_EVENT_TYPE]) {
		NL_SET_ERR_MSG_ATTR(extack, nest, "an event needs a slot and a type");
		return -EINVAL;
	}
	code = fncost_pmu_add_code(pmu, nla_get_u32(attrs[FNCOST_A_EVENT_SLOT]));
	if (code == ERR_PTR(-E2BIG))
		NL_SET_ERR_MSG_ATTR(extack, nest, "there are too many event codes");
	if (IS_ERR(code))
		return PTR_ERR(code);

	code->type = nla_get_u32(attrs[FNCOST_A_EVENT_TYPE]);
	code->config = u64_or_zero(attrs[FNCOST_A_EVENT_CONFIG]);
	code->config1 = u64_or_zero(attrs[FNCOST_A_EVENT_CONFIG1]);
	code->config2 = u64_or_zero(attrs[FNCOST_A_EVENT_CONFIG2]);
	return fncost_request_cpus(attrs[FNCOST_A_EVENT_CPUS], code->cpus, extack);
}

/* Add the attributes of @type. */
static int add_events(struct fncost_pmu *pmu, int type, struct genl_info *info)
{
	struct nlattr *attr;
	int left, err = 0;

	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left)
		if (!err && nla_type(attr) == type)
			err = add_event(pmu, attr, info->extack);
	return err;
}

static int try_events(struct fncost_pmu *pmu, const struct cpumask *cpus, struct genl_info *info,
		      struct sk_buff *reply)
{
	unsigned int cpu = cpumask_first_and(cpus, cpu_online_mask);
	u64 read_ps;

	if (!pmu->nr_events || cpu >= nr_cpu_ids) {
		NL_SET_ERR_MSG(info->extack, "give an event, and a CPU that is online");
		return -EINVAL;
	}
	return fncost_pmu_try(pmu, cpu, &read_ps, info->extack) ?:
	       put_u64(reply, FNCOST_A_READ_PS, read_ps);
}

static int events_try(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply)
{
	struct fncost_pmu *pmu = kzalloc(sizeof(*pmu), GFP_KERNEL);
	cpumask_var_t cpus;
	int err = -ENOMEM;

	if (!pmu || !zalloc_cpumask_var(&cpus, GFP_KERNEL))
		goto free_pmu;
	err = fncost_request_cpus(info->attrs[FNCOST_A_CPUS], cpus, info->extack) ?:
	      add_events(pmu, FNCOST_A_EVENT, info) ?: try_events(pmu, cpus, info, reply);
	fncost_pmu_free(pmu);
	free_cpumask_var(cpus);

free_pmu:
	kfree(pmu);
	return err;
}

static int configure_probes(struct fncost_session *session, struct genl_info *info)
{
	struct nlattr **attrs = info->attrs;
	int err;

	session->allow_direct = nla_get_flag(attrs[FNCOST_A_ALLOW_DIRECT]);
	session->sampling = nla_get_flag(attrs[FNCOST_A_SAMPLING]);
	if (!session->sampling && (attrs[FNCOST_A_SAMPLE_EVERY] || attrs[FNCOST_A_EVENT])) {
		NL_SET_ERR_MSG(info->extack, "events and a sampling rate need the sampling flag");
		return -EINVAL;
	}
	if (session->sampling && attrs[FNCOST_A_DILATE_NS]) {
		NL_SET_ERR_MSG(info->extack, "a dilated session cannot sample");
		return -EINVAL;
	}
	if (attrs[FNCOST_A_SAMPLE_EVERY])
		session->sampler.every = nla_get_u32(attrs[FNCOST_A_SAMPLE_EVERY]);
	if (attrs[FNCOST_A_DILATE_NS])
		session->dilate_ns = nla_get_u32(attrs[FNCOST_A_DILATE_NS]);
	if (attrs[FNCOST_A_PROFILE_NS])
		session->stacks.interval_ns = nla_get_u32(attrs[FNCOST_A_PROFILE_NS]);

	err = add_events(&session->sampler.pmu, FNCOST_A_EVENT, info) ?:
	      add_events(&session->stacks.pmu, FNCOST_A_PROFILE_EVENT, info);
	if (err)
		return err;
	if (session->stacks.pmu.nr_events != !!session->stacks.interval_ns) {
		NL_SET_ERR_MSG(info->extack, "a profile needs an interval, and an event in slot 0");
		return -EINVAL;
	}
	return 0;
}

static int configure_scope(struct fncost_scope *scope, struct genl_info *info)
{
	struct nlattr *pid = info->attrs[FNCOST_A_PID], *cgroup = info->attrs[FNCOST_A_CGROUP_FD];
	bool new_children = nla_get_flag(info->attrs[FNCOST_A_NEW_CHILDREN]);
	int err;

	if ((pid && cgroup) || (new_children && !pid)) {
		NL_SET_ERR_MSG(info->extack, "name one process or one cgroup");
		return -EINVAL;
	}
	err = fncost_request_cpus(info->attrs[FNCOST_A_CPUS], scope->cpus, info->extack);
	if (!err && pid)
		err = fncost_scope_set_tree(scope, nla_get_s32(pid), new_children, info->extack);
	if (!err && cgroup)
		err = fncost_scope_set_cgroup(scope, nla_get_s32(cgroup), info->extack);
	return err;
}

static int session_new(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply)
{
	struct fncost_session *session = fncost_session_create();
	u32 id;
	int err;

	if (!session)
		return -ENOMEM;
	err = put_u64(reply, FNCOST_A_READ_KEY, session->read_key) ?:
	      configure_probes(session, info) ?:
	      configure_scope(&session->scope, info) ?:
	      fncost_registry_add(session, request, &id, info->extack);
	if (err) {
		fncost_session_destroy(session);
		return err;
	}
	return nla_put_u32(reply, FNCOST_A_SESSION, id);
}

static int session_del(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply)
{
	u32 id;

	return fncost_request_session_id(info->attrs, &id, info->extack) ?:
	       fncost_registry_delete(request, id, info->extack);
}

static int check_room(const struct fncost_session *session, u32 nr, struct netlink_ext_ack *extack)
{
	if (session->sites.nr + nr <= FNCOST_MAX_SITES)
		return 0;
	NL_SET_ERR_MSG(extack, "a session takes at most " __stringify(FNCOST_MAX_SITES) " functions");
	return -E2BIG;
}

static int sites_add(struct fncost_session *session, struct genl_info *info, struct sk_buff *reply)
{
	const struct nlattr *addresses = info->attrs[FNCOST_A_ADDRESSES];
	u32 nr;

	if (!addresses || nla_len(addresses) % sizeof(u64)) {
		NL_SET_ERR_MSG(info->extack, "give an array of 64-bit addresses");
		return -EINVAL;
	}
	nr = nla_len(addresses) / sizeof(u64);
	return check_room(session, nr, info->extack) ?:
	       fncost_sites_add(&session->sites, nla_data(addresses), nr);
}

static int uprobes_add(struct fncost_session *session, struct genl_info *info,
		       struct sk_buff *reply)
{
	const struct nlattr *fd = info->attrs[FNCOST_A_FILE_FD];
	const struct nlattr *uprobes = info->attrs[FNCOST_A_UPROBES];
	u32 nr;

	if (!fd || !uprobes || nla_len(uprobes) % sizeof(struct fncost_uprobe)) {
		NL_SET_ERR_MSG(info->extack, "give a file and an array of uprobes");
		return -EINVAL;
	}
	nr = nla_len(uprobes) / sizeof(struct fncost_uprobe);
	return check_room(session, nr, info->extack) ?:
	       fncost_uprobes_add(session, nla_get_s32(fd), nla_data(uprobes), nr, info->extack);
}

static int set_prices(struct fncost_sampler *sampler, struct genl_info *info)
{
	struct fncost_price price;
	struct nlattr *attr;
	int left;

	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left) {
		if (nla_type(attr) != FNCOST_A_PRICE)
			continue;
		nla_memcpy(&price, attr, sizeof(price));
		if (price.charge >= FNCOST_NR_CHARGES || price.quantity >= FNCOST_NR_QUANTITIES) {
			NL_SET_ERR_MSG_ATTR(info->extack, attr, "no such charge or quantity");
			return -EINVAL;
		}
		sampler->prices[price.charge][price.quantity] =
			(s64)price.thousandths * (1 << FNCOST_COST_SHIFT) / 1000;
	}
	return 0;
}

static int attach(struct fncost_session *session, struct genl_info *info, struct sk_buff *reply)
{
	if (!session->sites.nr && !fncost_session_only_profiles(session)) {
		NL_SET_ERR_MSG(info->extack, "select at least one function");
		return -EINVAL;
	}
	return set_prices(&session->sampler, info) ?:
	       fncost_session_attach(session, info->extack) ?: put_probes(reply, session);
}

static int set_gate(struct fncost_session *session, struct genl_info *info, struct sk_buff *reply)
{
	fncost_session_enable(session, info->genlhdr->cmd == FNCOST_CMD_ENABLE);
	return 0;
}

static int sample_only(struct fncost_session *session, struct genl_info *info,
		       struct sk_buff *reply)
{
	const struct nlattr *sites = info->attrs[FNCOST_A_SITES];

	if (sites && !(nla_len(sites) % sizeof(u32)) &&
	    !fncost_sites_sample_only(&session->sites, nla_data(sites),
				      nla_len(sites) / sizeof(u32)))
		return 0;
	NL_SET_ERR_MSG(info->extack,
		       "give an array of the 32-bit numbers of sites, in ascending order");
	return -EINVAL;
}

static int ledger_get(struct fncost_session *session, struct genl_info *info, struct sk_buff *reply)
{
	struct fncost_ledger ledger = {};
	cpumask_var_t cpus;
	int err;

	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;
	err = fncost_request_cpus(info->attrs[FNCOST_A_CPUS], cpus, info->extack);
	if (!err && session->sampling)
		fncost_sampler_read_ledger(&session->sampler, cpus, &ledger);
	free_cpumask_var(cpus);

	err = err ?: put_u64(reply, FNCOST_A_ENTRIES, ledger.entries) ?:
	      put_u64(reply, FNCOST_A_EXITS, ledger.exits) ?:
	      nla_put_s64(reply, FNCOST_A_IN_FLIGHT, ledger.in_flight, FNCOST_A_PAD);
	for (u32 reason = 0; reason < FNCOST_NR_LOSSES && !err; reason++) {
		struct fncost_lost lost = { .reason = reason, .calls = ledger.lost[reason] };

		if (lost.calls)
			err = nla_put(reply, FNCOST_A_LOST, sizeof(lost), &lost);
	}
	return err;
}

static int wakeups_start(struct fncost_session *session, struct genl_info *info,
			 struct sk_buff *reply)
{
	return fncost_wakeups_start(session, info->extack);
}

/* A command has @run, or else @run_locked and the stage that its session must be at. */
static const struct command {
	int (*run)(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply);
	int (*run_locked)(struct fncost_session *session, struct genl_info *info,
			  struct sk_buff *reply);
	enum fncost_stage stage;
	bool read_only;
	bool replies;
	bool admin;
} commands[FNCOST_CMD_MAX + 1] = {
	[FNCOST_CMD_SELF_TEST]	 = { self_test, .replies = true },
	[FNCOST_CMD_BUSY_GET]	 = { busy_get, .replies = true },
	[FNCOST_CMD_SESSION_NEW] = { session_new, .replies = true },
	[FNCOST_CMD_SESSION_DEL] = { session_del },
	[FNCOST_CMD_SITES_ADD]	 = { NULL, sites_add, FNCOST_STAGE_NEW },
	[FNCOST_CMD_ATTACH]	 = { NULL, attach, FNCOST_STAGE_NEW, .replies = true },
	[FNCOST_CMD_ENABLE]	 = { NULL, set_gate, FNCOST_STAGE_ATTACHED },
	[FNCOST_CMD_DISABLE]	 = { NULL, set_gate, FNCOST_STAGE_ATTACHED },
	[FNCOST_CMD_LEDGER_GET]	 = { NULL, ledger_get, FNCOST_STAGE_ATTACHED,
				     .read_only = true, .replies = true },
	[FNCOST_CMD_WAKEUPS_START] = { NULL, wakeups_start, FNCOST_STAGE_NEW },
	/* Nobody can vouch for an offset, and one inside an instruction alters the program. */
	[FNCOST_CMD_UPROBES_ADD] = { NULL, uprobes_add, FNCOST_STAGE_NEW, .admin = true },
	[FNCOST_CMD_SAMPLE_ONLY] = { NULL, sample_only, FNCOST_STAGE_ATTACHED },
	[FNCOST_CMD_EVENTS_TRY]	 = { events_try, .replies = true },
};

static int run_command(const struct command *command, struct sk_buff *request,
		       struct genl_info *info, struct sk_buff *reply)
{
	struct fncost_session *session;
	int err;

	if (command->run)
		return command->run(request, info, reply);
	session = fncost_request_session(request, info->attrs, command->stage, !command->read_only,
					 info->extack);
	if (IS_ERR(session))
		return PTR_ERR(session);
	err = command->run_locked(session, info, reply);
	fncost_registry_unlock(session, !command->read_only);
	return err;
}

static int fncost_doit(struct sk_buff *request, struct genl_info *info)
{
	const struct command *command = &commands[info->genlhdr->cmd];
	struct sk_buff *reply;
	void *header;
	int err;

	err = fncost_request_permit(request, info->extack);
	if (err)
		return err;
	if (command->admin && !netlink_capable(request, CAP_SYS_ADMIN)) {
		NL_SET_ERR_MSG(info->extack, "probing a program needs CAP_SYS_ADMIN: run it as root");
		return -EPERM;
	}
	if (!command->replies)
		return fncost_request_explain(run_command(command, request, info, NULL),
					      info->extack);

	reply = genlmsg_new(NLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!reply)
		return fncost_request_explain(-ENOMEM, info->extack);
	header = genlmsg_put_reply(reply, info, &fncost_family, 0, info->genlhdr->cmd);
	err = header ? run_command(command, request, info, reply) : -EMSGSIZE;
	if (err) {
		nlmsg_free(reply);
		return fncost_request_explain(err, info->extack);
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

/* Sends one message. Returns its length, or 0 when there is no more. */
static int fncost_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct genlmsghdr *request = nlmsg_data(cb->nlh);
	unsigned int empty_len;
	void *header;
	int err;

	err = fncost_request_permit(cb->skb, cb->extack);
	if (err)
		return err;
	header = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &fncost_family,
			     NLM_F_MULTI, request->cmd);
	if (!header)
		return -EMSGSIZE;
	empty_len = skb->len;

	err = fncost_dump_fill(skb, cb, request->cmd);
	if (skb->len == empty_len) {
		genlmsg_cancel(skb, header);
		return fncost_request_explain(err, cb->extack);
	}
	genlmsg_end(skb, header);
	return skb->len;
}

#define POLICY(attrs) .policy = (attrs), .maxattr = ARRAY_SIZE(attrs) - 1

static const struct genl_ops ops[] = {
	{ .cmd = FNCOST_CMD_SELF_TEST, .doit = fncost_doit },
	{ .cmd = FNCOST_CMD_BUSY_GET, .doit = fncost_doit, POLICY(cpus_policy) },
	{ .cmd = FNCOST_CMD_SESSION_NEW, .doit = fncost_doit, POLICY(new_policy) },
	{ .cmd = FNCOST_CMD_SESSION_DEL, .doit = fncost_doit, POLICY(session_policy) },
	{ .cmd = FNCOST_CMD_SITES_ADD, .doit = fncost_doit, POLICY(sites_policy) },
	{ .cmd = FNCOST_CMD_ATTACH, .doit = fncost_doit, POLICY(attach_policy) },
	{ .cmd = FNCOST_CMD_ENABLE, .doit = fncost_doit, POLICY(session_policy) },
	{ .cmd = FNCOST_CMD_DISABLE, .doit = fncost_doit, POLICY(session_policy) },
	{ .cmd = FNCOST_CMD_SITES_GET, .dumpit = fncost_dumpit, POLICY(session_policy) },
	{ .cmd = FNCOST_CMD_COUNTS_GET, .dumpit = fncost_dumpit, POLICY(fncost_read_policy) },
	{ .cmd = FNCOST_CMD_SAMPLES_GET, .dumpit = fncost_dumpit, POLICY(fncost_read_policy),
	  .start = fncost_dump_samples_start },
	{ .cmd = FNCOST_CMD_EDGES_GET, .dumpit = fncost_dumpit, POLICY(fncost_read_policy) },
	{ .cmd = FNCOST_CMD_LEDGER_GET, .doit = fncost_doit, POLICY(fncost_read_policy) },
	{ .cmd = FNCOST_CMD_WAKEUPS_START, .doit = fncost_doit, POLICY(session_policy) },
	{ .cmd = FNCOST_CMD_WAKEUPS_GET, .dumpit = fncost_dumpit, POLICY(session_policy) },
	{ .cmd = FNCOST_CMD_UPROBES_ADD, .doit = fncost_doit, POLICY(uprobes_policy) },
	{ .cmd = FNCOST_CMD_STACKS_GET, .dumpit = fncost_dumpit, POLICY(fncost_read_policy) },
	{ .cmd = FNCOST_CMD_SAMPLE_ONLY, .doit = fncost_doit, POLICY(sample_only_policy) },
	{ .cmd = FNCOST_CMD_EVENTS_TRY, .doit = fncost_doit, POLICY(events_policy) },
};

struct genl_family fncost_family __ro_after_init = {
	.name = FNCOST_FAMILY_NAME,
	.version = FNCOST_FAMILY_VERSION,
	.netnsok = true,
	.parallel_ops = true,
	.module = THIS_MODULE,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
};
