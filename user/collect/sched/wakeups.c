// SPDX-License-Identifier: GPL-2.0
#include "collect/module/api.h"
#include "collect/sched/wakeups.h"
#include "util/api.h"

int wakeups_start(struct session *session, struct netlink *link, const struct scope *scope,
		  struct error *err)
{
	const struct session_config config = {};
	int ret;

	*session = (struct session){ .link = link };
	ret = session_create(session, scope, &config, err) ?:
	      netlink_call(link, session_request(session, FNCOST_CMD_WAKEUPS_START, false), NULL,
			   NULL, err);
	if (ret)
		session_stop(session);
	return ret;
}

struct reading {
	struct schedstat *stat;
	uint64_t lost;
};

static void on_attr(const struct nlattr *attr, void *data)
{
	struct reading *reading = data;
	struct schedstat *stat = reading->stat;
	struct fncost_wakeup_bucket bucket;

	if (nla_type(attr) == FNCOST_A_WAKEUPS_LOST)
		reading->lost = nla_get_u64(attr);
	if (nla_type(attr) == FNCOST_A_WAKEUP_BUCKET &&
	    netlink_get_struct(attr, &bucket, sizeof(bucket)))
		*array_push(stat->wakeups, stat->nr_wakeups) = (struct wakeup_bucket){
			.cpu = bucket.cpu,
			.low_ns = (uint64_t)pull_bucket_start_ns(bucket.index),
			.high_ns = (uint64_t)pull_bucket_start_ns(bucket.index + 1),
			.wakeups = bucket.wakeups,
			.sum_ns = bucket.ns,
		};
}

int wakeups_read(const struct session *session, struct schedstat *stat, uint64_t *lost,
		 struct error *err)
{
	struct reading reading = { .stat = stat };
	int ret = netlink_call(session->link, session_request(session, FNCOST_CMD_WAKEUPS_GET, true),
			       on_attr, &reading, err);

	*lost = reading.lost;
	return ret;
}
