/* SPDX-License-Identifier: GPL-2.0 */
/* A session of the module: a set of probes, and their running totals. */
#ifndef FNCOST_COLLECT_MODULE_SESSION_H
#define FNCOST_COLLECT_MODULE_SESSION_H

#include "collect/module/kernel.h"
#include "collect/module/scope.h"
#include "collect/pmu/api.h"

/* For a site that the module needs, and whose totals nobody asked for. */
#define SITE_HIDDEN UINT32_MAX

struct site {
	uint32_t function;	/* what its totals are filed under; first, for order_u32() */
	enum fncost_site_state state;
	uint64_t address;
};

struct session_uprobe {
	int fd;
	struct fncost_uprobe request;
};

/* What uprobes add to the quantities of a timed call. */
struct session_charges {
	double cost[FNCOST_CHARGE_HINT + 1][NR_QUANTITIES];
};

struct session_config {
	bool allow_direct;
	bool sampling;
	unsigned int sample_every;	/* 0 follows each function's call rate */
	unsigned int dilate_ns;
	unsigned int profile_ns;
	const struct event *events[MAX_RUN_EVENTS];
	size_t nr_events;
	const struct event *profile_event;	/* for stack totals, or NULL */
	/* The first sites are these, and have no address. */
	const struct session_uprobe *uprobes;
	size_t nr_uprobes;
	const struct session_charges *charges;	/* or NULL */
};

struct session {
	struct netlink *link;
	uint64_t read_key;		/* with it, any socket can pull the totals */
	uint32_t id;
	bool sampling;			/* was asked for, and works */
	struct site *sites;		/* the caller's */
	size_t nr_sites;
	size_t nr_events;
	struct kernel_info info;
};

/* event_list_resolve() through the module, which may count what perf_event_open() refuses us. */
int session_resolve_events(struct netlink *link, struct event_list *list,
			   const struct strlist *names, struct error *err);

/* The first step of session_start(), for a session with no sites. It needs session->link. */
int session_create(struct session *session, const struct scope *scope,
		   const struct session_config *config, struct error *err);
/* Attach the probes, and fill in the states of @sites. They count once enabled. */
int session_start(struct session *session, struct netlink *link, const struct scope *scope,
		  const struct session_config *config, struct site *sites, size_t nr_sites,
		  struct error *err);
int session_enable(struct session *session, bool on, struct error *err);
/* From now on, only the functions of @set are drawn as samples. */
int session_sample_only(struct session *session, const struct probe_set *set, struct error *err);
/* States change when a module is unloaded. */
int session_update_states(struct session *session, struct error *err);
void session_stop(struct session *session);

struct nl_msg *session_request(const struct session *session, uint8_t command, bool dump);

static inline bool site_counted(const struct site *site)
{
	return site->state == FNCOST_SITE_STATE_ATTACHED ||
	       site->state == FNCOST_SITE_STATE_DIRECT ||
	       site->state == FNCOST_SITE_STATE_UNSAMPLED;
}

#endif
