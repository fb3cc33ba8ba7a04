// SPDX-License-Identifier: GPL-2.0
#include <linux/security.h>

#include "registry.h"
#include "request.h"

const struct nla_policy fncost_read_policy[FNCOST_A_READ_KEY + 1] = {
	[FNCOST_A_SESSION]	= { .type = NLA_U32 },
	[FNCOST_A_CPUS]		= FNCOST_CPUS_POLICY,
	[FNCOST_A_READ_KEY]	= { .type = NLA_U64 },
};

/* Of both the sender and whoever opened the socket, in the initial user namespace. */
int fncost_request_permit(const struct sk_buff *request, struct netlink_ext_ack *extack)
{
	if (!netlink_capable(request, CAP_PERFMON) && !netlink_capable(request, CAP_SYS_ADMIN)) {
		NL_SET_ERR_MSG(extack, "this needs CAP_PERFMON or CAP_SYS_ADMIN: run it as root");
		return -EPERM;
	}
	if (security_locked_down(LOCKDOWN_KPROBES)) {
		NL_SET_ERR_MSG(extack, "the kernel is locked down: boot without lockdown=confidentiality");
		return -EPERM;
	}
	return 0;
}

int fncost_request_explain(int err, struct netlink_ext_ack *extack)
{
	if (err >= 0 || !extack || extack->_msg)
		return err;
	if (err == -ENOMEM)
		NL_SET_ERR_MSG(extack, "the kernel is out of memory: select fewer functions or CPUs");
	else
		NL_SET_ERR_MSG(extack, "the kernel could not carry out the request");
	return err;
}

int fncost_request_cpus(const struct nlattr *attr, struct cpumask *cpus,
			struct netlink_ext_ack *extack)
{
	if (!attr) {
		cpumask_copy(cpus, cpu_possible_mask);
		return 0;
	}
	if (cpulist_parse(nla_data(attr), cpus) || cpumask_empty(cpus) ||
	    !cpumask_subset(cpus, cpu_possible_mask)) {
		NL_SET_ERR_MSG_ATTR(extack, attr, "list CPUs that this machine has, as in 0-3,8");
		return -EINVAL;
	}
	return 0;
}

int fncost_request_session_id(struct nlattr **attrs, u32 *id, struct netlink_ext_ack *extack)
{
	if (!attrs[FNCOST_A_SESSION]) {
		NL_SET_ERR_MSG(extack, "name a session");
		return -EINVAL;
	}
	*id = nla_get_u32(attrs[FNCOST_A_SESSION]);
	return 0;
}

struct fncost_session *fncost_request_session(const struct sk_buff *request, struct nlattr **attrs,
					      enum fncost_stage stage, bool write,
					      struct netlink_ext_ack *extack)
{
	const struct nlattr *key = write ? NULL : attrs[FNCOST_A_READ_KEY];
	struct fncost_session *session;
	u32 id;

	if (fncost_request_session_id(attrs, &id, extack))
		return ERR_PTR(-EINVAL);
	session = fncost_registry_lock(request, id, key ? nla_get_u64(key) : 0, write, extack);
	if (IS_ERR(session) || session->stage == stage)
		return session;

	if (session->stage == FNCOST_STAGE_NEW)
		NL_SET_ERR_MSG(extack, "attach the session first");
	else if (session->stage == FNCOST_STAGE_ATTACHED)
		NL_SET_ERR_MSG(extack, "the session is attached already");
	else
		NL_SET_ERR_MSG(extack, "the session failed to attach: delete it");
	fncost_registry_unlock(session, write);
	return ERR_PTR(-EBUSY);
}
