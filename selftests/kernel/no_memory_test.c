// SPDX-License-Identifier: GPL-2.0
/* Each allocation in a session's life fails in turn. That gives an error, or no harm at all. */
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <unistd.h>

#include "collect/module/pull.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "lib/rig.h"

#define CALLS 7

static struct site *sites;
static size_t nr_sites;
static int fail_nth;

/* Returns what was left of the last count: 0 if it ran out, so that an allocation failed. */
static long fail_after(long nth)
{
	char text[24] = "";

	CHECK(pread(fail_nth, text, sizeof(text) - 1, 0) > 0);
	CHECK(dprintf(fail_nth, "%ld", nth) > 0);
	return strtol(text, NULL, 10);
}

/* The fixture's calls are left out of the count, which goes on after them. */
static int live(struct netlink *link, const struct scope *scope,
		const struct session_config *config, struct error *err)
{
	const struct cpulist all = {};
	struct totals totals = {};
	struct session session;
	long left;
	int ret;

	ret = session_start(&session, link, scope, config, sites, nr_sites, err) ?:
	      session_enable(&session, true, err);
	if (ret)
		return ret;
	left = fail_after(0);
	fixture("call %d", CALLS);
	call_vfs_fallocate(CALLS);
	fail_after(left);

	ret = pull_totals(&session, &all, &totals, err);
	if (!ret) {
		CHECK_EQ(session.sampling, config->sampling);
		CHECK_EQ(totals_calls(&totals, rig_function("fixture_counted")), CALLS);
		CHECK_EQ(totals_calls(&totals, rig_function("vfs_fallocate")), CALLS);
		CHECK_EQ(totals.ledger.exits, config->sampling ? 2 * CALLS : 0);
		session_stop(&session);
	}
	totals_clear(&totals);
	return ret;
}

static void fail_each(const struct scope *scope, const struct session_config *config)
{
	size_t before = rig_traced_functions();
	long nth, errors = 0;

	for (nth = 1; !ktap.failed; nth++) {
		struct netlink *link;
		struct error err;
		long left;
		int ret;

		rig_must(netlink_open(&link, &err), &err);
		fail_after(nth);
		ret = live(link, scope, config, &err);
		netlink_close(link);
		left = fail_after(0);

		/* The second is netlink's own: it had no room for the request or the answer. */
		if (ret && !CHECK(!left && (ret == -ENOMEM || strstr(err.msg, "cannot talk"))))
			printf("# allocation %ld: %d, %s\n", nth, ret, err.msg);
		errors += !!ret;
		if (left)
			break;
	}
	printf("# %ld allocations failed in turn, and %ld gave an error\n", nth - 1, errors);
	CHECK(errors > 20);
	CHECK_EQ(rig_traced_functions(), before);
	CHECK_EQ(sysfs_read_long(-1, "/sys/module/fncost/refcnt"), 0);
}

static void counting_with_a_profile(void)
{
	const struct event clock = { .codes = { { .type = PERF_TYPE_SOFTWARE } }, .nr_codes = 1 };
	const struct session_config config = {
		.allow_direct = true, .profile_event = &clock, .profile_ns = 10000000,
	};

	fail_each(&(struct scope){}, &config);
}

static void sampling_a_process_with_an_event(void)
{
	struct event clock = { .codes = { { .type = PERF_TYPE_SOFTWARE } }, .nr_codes = 1 };
	const struct session_config config = {
		.sampling = true, .sample_every = 1, .events = { &clock }, .nr_events = 1,
	};

	fail_each(&(struct scope){ .pid = getpid() }, &config);
}

/* By default, faults spare all allocations that may sleep, and each prints a stack trace. */
static int set_faults(bool ours)
{
	return rig_shell("cd /sys/kernel/debug && echo %d >fail_page_alloc/min-order &&"
			 " for d in failslab fail_page_alloc; do"
			 " echo %d >$d/verbose && echo %d >$d/ignore-gfp-wait || exit; done",
			 !ours, ours ? 0 : 2, !ours);
}

int main(void)
{
	struct watch watch;

	rig_open();
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR | O_CLOEXEC);
	if (fail_nth < 0 || set_faults(true)) {
		puts("KTAP version 1\n1..0 # SKIP needs FAILSLAB and FAIL_PAGE_ALLOC, in debugfs");
		return 4;
	}
	watch_start(&watch, "fixture_counted,vfs_fallocate", NULL, NULL);
	session_stop(&watch.session);
	sites = watch.session.sites;
	nr_sites = watch.session.nr_sites;

	RUN(counting_with_a_profile);
	RUN(sampling_a_process_with_an_event);
	set_faults(false);
	return ktap_done();
}
