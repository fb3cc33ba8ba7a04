// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collect/module/session.h"
#include "util/api.h"

#define ADDRESSES_PER_REQUEST (NETLINK_MAX_PAYLOAD / sizeof(uint64_t))
#define UPROBES_PER_REQUEST (NETLINK_MAX_PAYLOAD / sizeof(struct fncost_uprobe))

struct nl_msg *session_request(const struct session *session, uint8_t command, bool dump)
{
	struct nl_msg *request = netlink_request(session->link, command, dump);

	nla_put_u32(request, FNCOST_A_SESSION, session->id);
	return request;
}

static void put_event(struct nl_msg *request, int type, uint32_t slot,
		      const struct event_code *code)
{
	struct nlattr *nest = nla_nest_start(request, type | NLA_F_NESTED);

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
	if (config->allow_direct)
		nla_put_flag(request, FNCOST_A_ALLOW_DIRECT);
	if (config->dilate_ns)
		nla_put_u32(request, FNCOST_A_DILATE_NS, config->dilate_ns);
	if (config->profile_event)
		nla_put_u32(request, FNCOST_A_PROFILE_NS, config->profile_ns);
	for (size_t i = 0; config->profile_event && i < config->profile_event->nr_codes; i++)
		put_event(request, FNCOST_A_PROFILE_EVENT, 0, &config->profile_event->codes[i]);
	if (!config->sampling)
		return;
	nla_put_flag(request, FNCOST_A_SAMPLING);
	if (config->sample_every)
		nla_put_u32(request, FNCOST_A_SAMPLE_EVERY, config->sample_every);
	for (uint32_t slot = 0; slot < config->nr_events; slot++)
		for (size_t i = 0; i < config->events[slot]->nr_codes; i++)
			put_event(request, FNCOST_A_EVENT, slot, &config->events[slot]->codes[i]);
}

static void on_tried(const struct nlattr *attr, void *read_ns)
{
	if (nla_type(attr) == FNCOST_A_READ_PS)
		*(double *)read_ns = (double)nla_get_u64(attr) / 1000;
}

static int try_events(void *link, const struct event_code *codes, size_t nr, unsigned int cpu,
		      double *read_ns)
{
	struct nl_msg *request = netlink_request(link, FNCOST_CMD_EVENTS_TRY, false);
	struct error ignored;

	scope_put_cpus(request, &(struct cpulist){ &cpu, 1 });
	for (uint32_t slot = 0; slot < nr; slot++)
		put_event(request, FNCOST_A_EVENT, slot, &codes[slot]);
	return netlink_call(link, request, on_tried, read_ns, &ignored);
}

int session_resolve_events(struct netlink *link, struct event_list *list,
			   const struct strlist *names, struct error *err)
{
	return event_list_resolve(list, names, &(struct event_prober){ try_events, link }, err);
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

static int add_uprobes(struct session *session, const struct session_config *config,
		       struct error *err)
{
	struct fncost_uprobe *batch = xcalloc(UPROBES_PER_REQUEST, sizeof(*batch));
	size_t next = 0;
	int ret = 0;

	while (!ret && next < config->nr_uprobes) {
		struct nl_msg *request = session_request(session, FNCOST_CMD_UPROBES_ADD, false);
		int fd = config->uprobes[next].fd;
		size_t nr = 0;

		while (nr < UPROBES_PER_REQUEST && next < config->nr_uprobes &&
		       config->uprobes[next].fd == fd) {
			session->sites[next].state = FNCOST_SITE_STATE_ATTACHED;
			batch[nr++] = config->uprobes[next++].request;
		}
		nla_put_s32(request, FNCOST_A_FILE_FD, fd);
		nla_put(request, FNCOST_A_UPROBES, (int)(nr * sizeof(*batch)), batch);
		ret = netlink_call(session->link, request, NULL, NULL, err);
	}
	free(batch);
	return ret;
}

static int add_sites(struct session *session, size_t next, struct error *err)
{
	uint64_t *addresses = xcalloc(ADDRESSES_PER_REQUEST, sizeof(*addresses));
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

static void put_prices(struct nl_msg *request, const struct session_charges *charges)
{
	for (uint32_t charge = 0; charge < ARRAY_SIZE(charges->cost); charge++) {
		for (uint32_t q = 0; q < NR_QUANTITIES; q++) {
			double thousandths = round(1000 * charges->cost[charge][q]);
			struct fncost_price price = { .charge = charge, .quantity = q };

			if (!(fabs(thousandths) > 0 && fabs(thousandths) <= INT32_MAX))
				continue;
			price.thousandths = (int32_t)thousandths;
			nla_put(request, FNCOST_A_PRICE, sizeof(price), &price);
		}
	}
}

/* The kernel only says that it cannot probe an instruction if some process has it mapped. */
static int attach(struct session *session, const struct session_config *config, struct error *err)
{
	struct nl_msg *request = session_request(session, FNCOST_CMD_ATTACH, false);
	struct { void *start; size_t size; } *maps = NULL;
	size_t nr = 0;
	struct stat st;
	int ret;

	for (size_t i = 0; i < config->nr_uprobes; i++) {
		int fd = config->uprobes[i].fd;

		if ((i && fd == config->uprobes[i - 1].fd) || fstat(fd, &st))
			continue;
		array_push(maps, nr)->size = (size_t)st.st_size;
		maps[nr - 1].start = mmap(NULL, (size_t)st.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	}
	if (config->charges)
		put_prices(request, config->charges);
	ret = kernel_call_for_info(session->link, request, &session->info, err);
	while (nr--)
		if (maps[nr].start != MAP_FAILED)
			munmap(maps[nr].start, maps[nr].size);
	free(maps);
	return ret;
}

int session_start(struct session *session, struct netlink *link, const struct scope *scope,
		  const struct session_config *config, struct site *sites, size_t nr_sites,
		  struct error *err)
{
	int ret;

	*session = (struct session){ .link = link, .sites = sites, .nr_sites = nr_sites };
	ret = session_create(session, scope, config, err) ?:
	      add_uprobes(session, config, err) ?:
	      add_sites(session, config->nr_uprobes, err) ?:
	      attach(session, config, err) ?:
	      session_update_states(session, err);
	if (ret) {
		session_stop(session);
		return ret;
	}
	session->sampling = config->sampling && !session->info.no_sampling[0];
	session->nr_events = session->sampling ? config->nr_events : 0;
	return 0;
}

int session_sample_only(struct session *session, const struct probe_set *set, struct error *err)
{
	struct nl_msg *request = session_request(session, FNCOST_CMD_SAMPLE_ONLY, false);
	uint32_t *sites = xcalloc(session->nr_sites, sizeof(*sites));
	size_t nr = 0;

	for (uint32_t i = 0; set->nr && i < session->nr_sites; i++)
		if (bsearch(&session->sites[i].function, set->functions, set->nr, sizeof(uint32_t),
			    order_u32))
			sites[nr++] = i;
	nla_put(request, FNCOST_A_SITES, (int)(nr * sizeof(*sites)), sites);
	free(sites);
	return netlink_call(session->link, request, NULL, NULL, err);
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
