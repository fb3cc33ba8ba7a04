// SPDX-License-Identifier: GPL-2.0
/* The netlink family refuses what it should, says why, and cleans up after its clients. */
#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/module/pull.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "lib/rig.h"
#include "lib/wire.h"
#include "util/alloc.h"

#define NOBODY 65534

static const struct scope everywhere;
static const struct session_config counting;
static struct error err;

static struct nl_msg *request(uint8_t command)
{
	return netlink_request(rig.link, command, false);
}

static struct nl_msg *with_u32(struct nl_msg *msg, int type, uint32_t value)
{
	nla_put_u32(msg, type, value);
	return msg;
}

static struct nl_msg *with_data(struct nl_msg *msg, int type, const void *data, size_t len)
{
	nla_put(msg, type, (int)len, data);
	return msg;
}

static void refused_on(struct netlink *link, struct nl_msg *msg, int code, const char *why)
{
	err.msg[0] = '\0';
	CHECK_EQ(netlink_call(link, msg, NULL, NULL, &err), -code);
	CHECK_CONTAINS(err.msg, why);
}

static void refused(struct nl_msg *msg, int code, const char *why)
{
	refused_on(rig.link, msg, code, why);
}

static void on_created(const struct nlattr *attr, void *id)
{
	if (nla_type(attr) == FNCOST_A_SESSION)
		*(uint32_t *)id = nla_get_u32(attr);
}

static struct session new_session(void)
{
	struct session session = { .link = rig.link };

	rig_must(netlink_call(rig.link, request(FNCOST_CMD_SESSION_NEW), on_created, &session.id,
			      &err), &err);
	return session;
}

static uint64_t address_of(const char *name)
{
	for (size_t i = 0; i < rig.catalog.symbols.nr; i++)
		if (!strcmp(rig.catalog.symbols.items[i].name, name))
			return rig.catalog.symbols.items[i].address;
	return 0;
}

static void bad_session_options(void)
{
	const uint8_t new = FNCOST_CMD_SESSION_NEW;

	refused(with_data(request(new), FNCOST_A_CPUS, "x", 2), EINVAL, "list CPUs");
	refused(with_data(request(new), FNCOST_A_CPUS, "99999", 6), EINVAL, "list CPUs");
	refused(with_data(request(new), FNCOST_A_CPUS, "", 1), EINVAL, "list CPUs");
	refused(with_u32(request(new), FNCOST_A_PID, 0), ERANGE, "out of range");
	refused(with_u32(request(new), FNCOST_A_PID, INT32_MAX), ESRCH, "no process");
	refused(with_u32(request(new), FNCOST_A_CGROUP_FD, 1), EBADF, "cgroup2");
	refused(with_u32(with_u32(request(new), FNCOST_A_PID, 1), FNCOST_A_CGROUP_FD, 0), EINVAL,
		"one process or one cgroup");
	refused(with_u32(request(new), FNCOST_A_DILATE_NS, FNCOST_MAX_DILATE_NS + 1), ERANGE,
		"out of range");
	refused(with_u32(request(new), FNCOST_A_SAMPLE_EVERY, 8), EINVAL, "sampling flag");
	refused(with_u32(request(new), FNCOST_A_MAX, 1), EINVAL, "attribute");
}

static void commands_out_of_order(void)
{
	uint64_t address = address_of("fixture_counted");
	struct session s = new_session();

	refused(request(FNCOST_CMD_ATTACH), EINVAL, "name a session");
	refused(session_request(&s, FNCOST_CMD_ATTACH, false), EINVAL, "at least one function");
	refused(session_request(&s, FNCOST_CMD_ENABLE, false), EBUSY, "attach the session first");
	refused(session_request(&s, FNCOST_CMD_COUNTS_GET, true), EBUSY, "attach the session");
	refused(with_data(session_request(&s, FNCOST_CMD_SITES_ADD, false), FNCOST_A_ADDRESSES,
			  "twelve bytes", 12), EINVAL, "64-bit addresses");

	CHECK(!netlink_call(rig.link, with_data(session_request(&s, FNCOST_CMD_SITES_ADD, false),
						FNCOST_A_ADDRESSES, &address, sizeof(address)),
			    NULL, NULL, &err));
	CHECK(!netlink_call(rig.link, session_request(&s, FNCOST_CMD_ATTACH, false), NULL, NULL,
			    &err));
	refused(session_request(&s, FNCOST_CMD_ATTACH, false), EBUSY, "attached already");
	refused(with_data(session_request(&s, FNCOST_CMD_COUNTS_GET, true), FNCOST_A_CPUS, "3-1", 4),
		EINVAL, "list CPUs");
	CHECK(!netlink_call(rig.link, session_request(&s, FNCOST_CMD_SESSION_DEL, false), NULL, NULL,
			    &err));
	refused(session_request(&s, FNCOST_CMD_SESSION_DEL, false), ENOENT, "no session");
}

/* Pitfall: giving up at one untraceable function. */
static void bad_addresses_are_skipped(void)
{
	uint64_t good = address_of("fixture_counted");
	struct site sites[] = {
		{ .address = 0 }, { .address = (uintptr_t)&good }, { .address = good, .function = 1 },
		{ .address = good + 1 }, { .address = UINT64_MAX }, { .address = good },
	};
	const struct cpulist all = {};
	struct session session;
	struct totals totals;

	rig_must(session_start(&session, rig.link, &everywhere, &counting, sites, ARRAY_SIZE(sites),
			       &err) ?: session_enable(&session, true, &err), &err);
	fixture("call 9");
	rig_must(pull_totals(&session, &all, &totals, &err), &err);
	CHECK(totals.nr_counts == 1 && totals_calls(&totals, 1) == 9);
	for (size_t i = 0; i < ARRAY_SIZE(sites); i++)
		if (sites[i].address != good)
			CHECK_EQ(sites[i].state, FNCOST_SITE_STATE_UNTRACEABLE);
	CHECK_EQ(sites[5].state, FNCOST_SITE_STATE_DUPLICATE);
	totals_clear(&totals);
	session_stop(&session);
}

/* Their statuses fill several messages, and the filter must not become "everything". */
static void only_bad_addresses(void)
{
	size_t nr = 6000, before = rig_traced_functions(), skipped = 0;
	struct site *sites = xcalloc(nr, sizeof(*sites));
	struct session session;

	rig_must(session_start(&session, rig.link, &everywhere, &counting, sites, nr, &err), &err);
	for (size_t i = 0; i < nr; i++)
		skipped += sites[i].state == FNCOST_SITE_STATE_UNTRACEABLE;
	CHECK_EQ(skipped, nr);
	CHECK(rig_traced_functions() < before + 10);
	session_stop(&session);
	free(sites);
}

static void start_fails(const struct session_config *config, const char *why)
{
	struct site site = { .address = address_of("fixture_counted") };
	struct session session;

	CHECK(session_start(&session, rig.link, &everywhere, config, &site, 1, &err) < 0);
	CHECK_CONTAINS(err.msg, why);
}

static void unusable_events(void)
{
	struct event event = { .codes = { { .type = PERF_TYPE_SOFTWARE, .config = 999 } },
			       .nr_codes = 1 };
	const struct session_config config = { .sampling = true, .events = { &event },
					       .nr_events = 1 };

	start_fails(&config, "does not support");
	if (rig.cpus.nr < 2)
		return;
	event.codes[0] = (struct event_code){ .type = PERF_TYPE_SOFTWARE, .cpus = "0" };
	start_fails(&config, "every CPU");
}

static void limits(void)
{
	struct session sessions[FNCOST_MAX_SESSIONS];
	struct site *sites = xcalloc(FNCOST_MAX_SITES + 1, sizeof(*sites));

	CHECK_EQ(session_start(sessions, rig.link, &everywhere, &counting, sites,
			       FNCOST_MAX_SITES + 1, &err), -E2BIG);
	CHECK_CONTAINS(err.msg, "at most");
	free(sites);

	for (int i = 0; i < FNCOST_MAX_SESSIONS; i++)
		sessions[i] = new_session();
	refused(request(FNCOST_CMD_SESSION_NEW), EMFILE, "sessions already");
	for (int i = 0; i < FNCOST_MAX_SESSIONS; i++)
		session_stop(&sessions[i]);
}

static size_t nr_possible_cpus(void)
{
	char *text = sysfs_read("/sys/devices/system/cpu/possible");
	struct cpulist cpus;
	size_t nr;

	rig_must(cpulist_parse(&cpus, text, &err), &err);
	nr = cpus.nr;
	cpulist_clear(&cpus);
	free(text);
	return nr;
}

#define MEMORY_MB "/sys/module/fncost/parameters/memory_mb"

/* The sessions share the limit, and one that ends gives back its part. */
static void memory_limit(void)
{
	/* 16 bytes for each site and CPU come to 640 KiB. */
	size_t nr = 40960 / nr_possible_cpus(), before = rig_traced_functions();
	struct site *sites = xcalloc(nr, sizeof(*sites));
	struct session first, second;

	for (size_t i = 0; i < nr; i++)
		sites[i].address = i ? sites->address : address_of("fixture_counted");
	CHECK_EQ(rig_shell("echo 1 >" MEMORY_MB), 0);
	rig_must(session_start(&first, rig.link, &everywhere, &counting, sites, nr, &err), &err);
	CHECK_EQ(session_start(&second, rig.link, &everywhere, &counting, sites, nr, &err), -E2BIG);
	CHECK_CONTAINS(err.msg, MEMORY_MB);
	session_stop(&first);
	CHECK_EQ(rig_traced_functions(), before);
	CHECK_EQ(session_start(&second, rig.link, &everywhere, &counting, sites, nr, &err), 0);
	session_stop(&second);

	/* The table of samples takes more than that by itself. */
	CHECK_EQ(session_start(&second, rig.link, &everywhere,
			       &(struct session_config){ .sampling = true }, sites, 1000, &err),
		 -E2BIG);
	CHECK_EQ(rig_shell("echo 0 >" MEMORY_MB), 0);
	free(sites);
}

/* Every command that takes a session, from another socket of the same privileged process. */
static void others_cannot_touch_a_session(void)
{
	static struct packet packet;
	struct form forms[FNCOST_CMD_MAX + 1];
	struct watch watch;
	struct wire wire;

	watch_start(&watch, "fixture_counted", NULL, NULL);
	wire_open(&wire);
	wire_read_forms(&wire, forms);
	for (int command = FNCOST_CMD_SESSION_DEL; command <= FNCOST_CMD_MAX; command++) {
		if (!forms[command].rules[FNCOST_A_SESSION].type)
			continue;
		packet_begin(&packet, &wire, command, forms[command].dump);
		packet_put_u32(&packet, FNCOST_A_SESSION, watch.session.id);
		CHECK_EQ(wire_call(&wire, &packet), -ENOENT);
		CHECK_EQ(wire.nr_attrs, 0);
	}
	close(wire.fd);
	fixture("call 2");
	watch_read(&watch, -1);
	CHECK_EQ(watch_calls(&watch, "fixture_counted"), 2);
	watch_stop(&watch);
}

static void only_the_key_lets_others_read(void)
{
	struct session stolen;
	struct watch watch;

	watch_start(&watch, "fixture_counted", NULL, NULL);
	stolen = watch.session;
	rig_must(netlink_open(&stolen.link, &err), &err);
	refused_on(stolen.link, session_request(&stolen, FNCOST_CMD_COUNTS_GET, true), ENOENT,
		   "no session");
	refused_on(stolen.link, session_request(&stolen, FNCOST_CMD_SESSION_DEL, false), ENOENT,
		   "no session");

	fixture("call 2");
	CHECK(!pull_totals(&stolen, &rig.cpus, &watch.totals, &err));
	CHECK_EQ(watch_calls(&watch, "fixture_counted"), 2);
	stolen.read_key ^= 2;
	CHECK_EQ(pull_totals(&stolen, &rig.cpus, &watch.totals, &err), -ENOENT);
	netlink_close(stolen.link);
	watch_stop(&watch);
}

/* Neither the session's number nor its key is of any use. */
static void check_all_refused(struct wire *wire, const struct session *session)
{
	static struct packet packet;
	struct form forms[FNCOST_CMD_MAX + 1];

	wire_read_forms(wire, forms);
	for (int command = 1; command <= FNCOST_CMD_MAX; command++) {
		packet_begin(&packet, wire, command, forms[command].dump);
		if (forms[command].rules[FNCOST_A_SESSION].type)
			packet_put_u32(&packet, FNCOST_A_SESSION, session->id);
		if (forms[command].rules[FNCOST_A_READ_KEY].type)
			packet_put(&packet, FNCOST_A_READ_KEY, &session->read_key, sizeof(uint64_t));
		CHECK_EQ(wire_call(wire, &packet), -EPERM);
		CHECK_EQ(wire->nr_attrs, 0);
	}
}

/* Of whatever mentions the module, only the hidden form of an address can be read. */
static void check_no_address(void)
{
	CHECK(rig_shell("cd /sys/module/fncost && { cat sections/.text parameters/* /proc/modules;"
			" grep fncost /proc/kallsyms; dmesg | grep fncost; fncost list vfs_read;"
			" fncost doctor; } 2>&1 | grep -E '(ffff|c00[08])[0-9a-f]{12}'"));
}

/* Having every capability in a user namespace is not enough, and nor is root's socket. */
static void needs_privilege(void)
{
	struct wire roots, own;
	struct watch watch;

	watch_start(&watch, "fixture_counted", NULL, NULL);
	wire_open(&roots);
	for (int in_namespace = 0; in_namespace < 2; in_namespace++) {
		pid_t pid;

		fflush(stdout);
		pid = fork();
		if (!pid) {
			if (in_namespace ? unshare(CLONE_NEWUSER | CLONE_NEWNET) : setuid(NOBODY))
				_exit(1);
			wire_open(&own);
			check_all_refused(&own, &watch.session);
			check_all_refused(&roots, &watch.session);
			rig_must(netlink_open(&rig.link, &err), &err);
			refused(request(FNCOST_CMD_SESSION_NEW), EPERM, "CAP_PERFMON");
			check_no_address();
			fflush(stdout);
			_exit(ktap.failed);
		}
		CHECK(child_succeeds(pid));
	}
	close(roots.fd);
	watch_stop(&watch);
}

static void session_dies_with_its_socket(void)
{
	size_t before = rig_traced_functions();
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (!pid) {
		const struct session_config sampling = { .sampling = true };
		struct watch watch;

		rig_must(netlink_open(&rig.link, &err), &err);
		watch_start(&watch, "vfs_*", NULL, &sampling);
		raise(SIGSTOP);
		_exit(1);
	}
	waitpid(pid, NULL, WUNTRACED);
	CHECK(rig_traced_functions() > before + 20);
	CHECK(rig_shell("rmmod fncost 2>/dev/null"));
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	CHECK_EQ(rig_traced_functions(), before);
}

/* Counting can neither start without ftrace, nor have it turned off under it. */
static void ftrace_disabled(void)
{
	const char *const off = "echo 0 2>/dev/null >/proc/sys/kernel/ftrace_enabled";
	struct watch watch;

	watch_start(&watch, "fixture_counted", NULL, NULL);
	CHECK(rig_shell("%s", off));
	watch_stop(&watch);

	if (rig_shell("%s", off))
		return ktap_skip("this kernel, or a live patch, keeps ftrace on");
	start_fails(&counting, "kernel.ftrace_enabled=1");
	CHECK_EQ(rig_shell("echo 1 >/proc/sys/kernel/ftrace_enabled"), 0);
}

static void self_test_prices_the_probes(void)
{
	struct kernel_info info;

	rig_must(kernel_info(rig.link, &info, &err), &err);
	CHECK(!info.no_sampling[0]);
	CHECK(isfinite(info.count_ns) && isfinite(info.sample_ns));
	CHECK(info.error_ns >= 0 && info.error_ns < info.sample_ns);
}

static void events_are_tried_by_the_module(void)
{
	char *name = "page-faults";
	struct event_list events;

	rig_must(session_resolve_events(rig.link, &events, &(struct strlist){ &name, 1 }, &err), &err);
	CHECK_EQ(events.nr, 1);
	event_list_clear(&events);
	refused(netlink_request(rig.link, FNCOST_CMD_EVENTS_TRY, false), EINVAL, "give an event");
}

int main(void)
{
	rig_open();
	RUN(self_test_prices_the_probes);
	RUN(events_are_tried_by_the_module);
	RUN(bad_session_options);
	RUN(commands_out_of_order);
	RUN(bad_addresses_are_skipped);
	RUN(only_bad_addresses);
	RUN(unusable_events);
	RUN(limits);
	RUN(memory_limit);
	RUN(others_cannot_touch_a_session);
	RUN(only_the_key_lets_others_read);
	RUN(needs_privilege);
	RUN(session_dies_with_its_socket);
	RUN(ftrace_disabled);
	return ktap_done();
}
