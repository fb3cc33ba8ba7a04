// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "collect/session.h"
#include "util/alloc.h"

#define ADDRESSES_PER_REQUEST (NETLINK_MAX_PAYLOAD / sizeof(uint64_t))

struct nl_msg *session_request(const struct session *session, uint8_t command, bool dump)
{
	struct nl_msg *request = netlink_request(session->link, command, dump);

	nla_put_u32(request, FNCOST_A_SESSION, session->id);
	return request;
}

static void put_event(struct nl_msg *request, uint32_t slot, const struct event_code *code)
{
	struct nlattr *nest = nla_nest_start(request, FNCOST_A_EVENT | NLA_F_NESTED);

	nla_put_u32(request, FNCOST_A_EVENT_SLOT, slot);
	if (code->cpus)
		nla_put_string(request, FNCOST_A_EVENT_CPUS, code->cpus);
	nla_put_u32(request, FNCOST_A_EVENT_TYPE, code->type);
	nla_put_u64(request, FNCOST_A_EVENT_CONFIG, code->config);
	nla_put_u64(request, FNCOST_A_EVENT_CONFIG1, code->config1);
	nla_put_u64(request, FNCOST_A_EVENT_CONFIG2, code->config2);
	nla_nest_end(request, nest);
}

static void put_config(struct nl_msg *request, const struct session_config *config)
{
	if (config->dilate_ns)
		nla_put_u32(request, FNCOST_A_DILATE_NS, config->dilate_ns);
	if (!config->sampling)
		return;
	nla_put_flag(request, FNCOST_A_SAMPLING);
	if (config->sample_every)
		nla_put_u32(request, FNCOST_A_SAMPLE_EVERY, config->sample_every);
	for (uint32_t slot = 0; slot < config->nr_events; slot++)
		for (size_t i = 0; i < config->events[slot]->nr_codes; i++)
			put_event(request, slot, &config->events[slot]->codes[i]);
}

static void on_created(const struct nlattr *attr, void *data)
{
	struct session *session = data;

	if (nla_type(attr) == FNCOST_A_SESSION)
		session->id = nla_get_u32(attr);
	else if (nla_type(attr) == FNCOST_A_READ_KEY)
		session->read_key = nla_get_u64(attr);
}

int session_create(struct session *session, const struct scope *scope,
		   const struct session_config *config, struct error *err)
{
	int cgroup = scope->cgroup ? open(scope->cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	struct nl_msg *request;
	int ret;

	if (scope->cgroup && cgroup < 0)
		return error_set(err, -errno, "cannot open the cgroup %s: %m", scope->cgroup);

	request = netlink_request(session->link, FNCOST_CMD_SESSION_NEW, false);
	scope_put_cpus(request, &scope->cpus);
	if (cgroup >= 0)
		nla_put_s32(request, FNCOST_A_CGROUP_FD, cgroup);
	if (scope->pid || scope->children)
		nla_put_s32(request, FNCOST_A_PID, scope->pid ?: getpid());
	if (scope->children)
		nla_put_flag(request, FNCOST_A_NEW_CHILDREN);
	put_config(request, config);

	ret = netlink_call(session->link, request, on_created, session, err);
	if (cgroup >= 0)
		close(cgroup);
	return ret;
}

static int add_sites(struct session *session, struct error *err)
{
	uint64_t *addresses = xcalloc(ADDRESSES_PER_REQUEST, sizeof(*addresses));
	size_t next = 0;
	int ret = 0;

	while (!ret && next < session->nr_sites) {
		struct nl_msg *request = session_request(session, FNCOST_CMD_SITES_ADD, false);
		size_t nr = 0;

		while (nr < ADDRESSES_PER_REQUEST && next < session->nr_sites) {
			session->sites[next].state = FNCOST_SITE_STATE_ATTACHED;
			addresses[nr++] = session->sites[next++].address;
		}
		nla_put(request, FNCOST_A_ADDRESSES, (int)(nr * sizeof(*addresses)), addresses);
		ret = netlink_call(session->link, request, NULL, NULL, err);
	}
	free(addresses);
	return ret;
}

int session_start(struct session *session, struct netlink *link, const struct scope *scope,
		  const struct session_config *config, struct site *sites, size_t nr_sites,
		  struct error *err)
{
	int ret;

	*session = (struct session){ .link = link, .sites = sites, .nr_sites = nr_sites };
	ret = session_create(session, scope, config, err) ?:
	      add_sites(session, err) ?:
	      kernel_call_for_info(link, session_request(session, FNCOST_CMD_ATTACH, false),
				   &session->info, err) ?:
	      session_update_states(session, err);
	if (ret) {
		session_stop(session);
		return ret;
	}
	session->sampling = config->sampling && !session->info.no_sampling[0];
	session->nr_events = session->sampling ? config->nr_events : 0;
	return 0;
}

int session_enable(struct session *session, bool on, struct error *err)
{
	uint8_t command = on ? FNCOST_CMD_ENABLE : FNCOST_CMD_DISABLE;

	return netlink_call(session->link, session_request(session, command, false), NULL, NULL,
			    err);
}

static void on_status(const struct nlattr *attr, void *data)
{
	struct fncost_site_status status;
	struct session *session = data;

	if (nla_type(attr) == FNCOST_A_SITE_STATUS &&
	    netlink_get_struct(attr, &status, sizeof(status)) && status.site < session->nr_sites)
		session->sites[status.site].state = status.state;
}

int session_update_states(struct session *session, struct error *err)
{
	return netlink_call(session->link, session_request(session, FNCOST_CMD_SITES_GET, true),
			    on_status, session, err);
}

/* Should this fail, the session still ends with its socket. */
void session_stop(struct session *session)
{
	struct error err;

	if (session->id)
		netlink_call(session->link, session_request(session, FNCOST_CMD_SESSION_DEL, false),
			     NULL, NULL, &err);
	session->id = 0;
}
