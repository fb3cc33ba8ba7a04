// SPDX-License-Identifier: GPL-2.0
/* Counts are exact: in every context and scope, and whatever else goes on. */
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/sysfs.h"
#include "ktap.h"
#include "lib/rig.h"

#define COUNTED		"fixture_counted"
#define MAX_WORKERS	4
#define ONLINE		"/sys/devices/system/cpu/cpu%u/online"
#define KPROBES		"/sys/kernel/tracing/kprobe_events"
#define PROLOGUE_ENABLE	"/sys/kernel/tracing/events/kprobes/prologue/enable"
#define CGROUP		"/sys/fs/cgroup/fncost_test"

static const struct session_config sampling = { .sampling = true };
static struct watch watch;

static double counted(struct watch *which, int cpu)
{
	watch_read(which, cpu);
	return watch_calls(which, COUNTED);
}

/*
 * On each CPU a task, a softirq and an interrupt make calls, while we keep
 * dumping. Returns whether any dump fell among the calls.
 */
static bool dump_during_calls(int nr)
{
	double first = counted(&watch, -1), last = first;
	bool overlapped = false;
	int status;

	for (int n = 0; n < nr; n++)
		fixture_fork(n, "call-everywhere 5000 200000");
	for (int left = nr; left;) {
		double now = counted(&watch, -1);

		CHECK(now >= last);
		overlapped |= now > first && now < first + nr * 210000.0;
		last = now;
		if (waitpid(-1, &status, WNOHANG) > 0) {
			CHECK_EQ(status, 0);
			left--;
		}
		/* Where emulated CPUs take turns, a reader that never rests can starve the others. */
		usleep(2000);
	}
	return overlapped;
}

static void count_everywhere(const char *pattern, const struct session_config *config)
{
	int nr = rig.cpus.nr < MAX_WORKERS ? (int)rig.cpus.nr : MAX_WORKERS, rounds = 0;
	bool overlapped = false;

	watch_start(&watch, pattern, NULL, config);
	for (; !overlapped && rounds < 5; rounds++)
		overlapped = dump_during_calls(nr);
	CHECK(overlapped);
	CHECK_EQ(counted(&watch, -1), rounds * nr * 210000);
	for (int n = 0; n < nr; n++)
		CHECK_EQ(counted(&watch, n), rounds * 210000);
	watch_stop(&watch);
}

static void exact_in_every_context(void)
{
	count_everywhere(COUNTED, NULL);
}

static void exact_while_sampling(void)
{
	count_everywhere(COUNTED, &sampling);
}

/* Pitfall: attaching function by function. */
static void exact_among_all_functions(void)
{
	size_t before = rig_traced_functions(), attached = 0;

	watch_start(&watch, "*", NULL, NULL);
	fixture("call-everywhere 100 1000");
	CHECK_EQ(rig_shell("cat /proc/self/maps /proc/meminfo | sort >/dev/null"), 0);
	watch_enable(&watch, false);
	CHECK_EQ(counted(&watch, -1), 1200);

	for (size_t i = 0; i < watch.session.nr_sites; i++)
		attached += site_counted(&watch.session.sites[i]);
	CHECK(attached > 10000 && attached > watch.session.nr_sites * 99 / 100);
	/* Many functions ran, and those that did not were left out. */
	CHECK(watch.totals.nr_counts > 300 && watch.totals.nr_counts < attached / 2);
	watch_stop(&watch);
	CHECK_EQ(rig_traced_functions(), before);
}

static void only_while_enabled(void)
{
	watch_start(&watch, COUNTED, NULL, NULL);
	CHECK_EQ(counted(&watch, -1), 0);
	fixture("call 3");
	watch_enable(&watch, false);
	fixture("call 50");
	watch_enable(&watch, true);
	fixture("call 700");
	CHECK_EQ(counted(&watch, -1), 703);
	watch_stop(&watch);
}

static void sessions_are_independent(void)
{
	const struct session_config dilated = { .dilate_ns = 200 };
	struct watch second, third, fourth;

	watch_start(&watch, COUNTED, NULL, NULL);
	fixture("call 1");
	watch_start(&second, "fixture_*", NULL, &sampling);
	watch_start(&third, COUNTED, NULL, &sampling);
	watch_start(&fourth, COUNTED, NULL, &dilated);
	fixture("call 20");
	CHECK_EQ(counted(&second, -1), 20);
	watch_stop(&second);
	fixture("call 300");
	CHECK_EQ(counted(&watch, -1), 321);
	CHECK_EQ(counted(&third, -1), 320);
	CHECK_EQ(counted(&fourth, -1), 320);
	watch_stop(&watch);
	watch_stop(&third);
	watch_stop(&fourth);
}

static void cpu_scope(void)
{
	struct scope scope = { .cpus = { &rig.cpus.cpus[1], 1 } };

	if (rig.cpus.nr < 2)
		return ktap_skip("needs two CPUs");
	watch_start(&watch, COUNTED, &scope, &sampling);
	CHECK(child_succeeds(fixture_fork(0, "call 5")));
	CHECK(child_succeeds(fixture_fork(1, "call 60")));
	CHECK_EQ(counted(&watch, -1), 60);
	CHECK_EQ(counted(&watch, 0), 0);
	CHECK_EQ(watch.totals.nr_samples, 0);
	watch_stop(&watch);
}

static void new_children_scope(void)
{
	const struct scope scope = { .children = true };

	watch_start(&watch, COUNTED, &scope, &sampling);
	fixture("call 1");
	CHECK_EQ(rig_shell("f=/dev/fncost_fixture; echo call 20 >$f; (echo call 300 >$f; :)"), 0);
	CHECK_EQ(counted(&watch, -1), 320);
	watch_stop(&watch);
}

/* The root and a child that it already has wait, stopped, until the session has begun. */
static void process_tree_scope(void)
{
	struct scope scope = {};
	int go[2];
	char byte;

	if (!CHECK(!pipe(go)))
		return;
	fflush(stdout);
	scope.pid = fork();
	if (!scope.pid) {
		pid_t old_child = fork();

		close(go[1]);
		if (old_child)
			raise(SIGSTOP);
		if (read(go[0], &byte, 1))
			_exit(1);
		if (!old_child)
			_exit(!!fixture_try("call 20"));
		_exit(fixture_try("call 1") || !child_succeeds(old_child) ||
		      !child_succeeds(fixture_fork(-1, "call 300")));
	}
	waitpid(scope.pid, NULL, WUNTRACED);
	watch_start(&watch, COUNTED, &scope, NULL);
	close(go[0]);
	close(go[1]);
	kill(scope.pid, SIGCONT);
	fixture("call 4000");
	CHECK(child_succeeds(fixture_fork(-1, "call 50000")));
	CHECK(child_succeeds(scope.pid));
	CHECK_EQ(counted(&watch, -1), 321);
	watch_stop(&watch);
}

static void cgroup_scope(void)
{
	struct scope scope = {};
	struct error err;

	if (!sysfs_exists("/sys/fs/cgroup/cgroup.procs") || rig_shell("mkdir -p " CGROUP "/below"))
		return ktap_skip("needs cgroup2 on /sys/fs/cgroup");
	rig_must(scope_set_cgroup(&scope, "fncost_test", &err), &err);
	watch_start(&watch, COUNTED, &scope, NULL);
	fixture("call 1");
	CHECK_EQ(rig_shell("f=/dev/fncost_fixture; echo call 4000 >$f; cd " CGROUP
			   " && echo $$ >cgroup.procs && echo call 20 >$f &&"
			   " echo $$ >below/cgroup.procs && echo call 300 >$f"), 0);
	CHECK_EQ(counted(&watch, -1), 320);
	CHECK(scope_cpu_time(&scope, rig.link).busy_s > 0);
	watch_stop(&watch);
	scope_clear(&scope);
	CHECK_EQ(rig_shell("rmdir " CGROUP "/below " CGROUP), 0);
}

/* Bursts far shorter than a tick, which sampling at the tick would miss or overstate. */
static void short_bursts_are_busy_time(void)
{
	const struct scope everywhere = {};
	double busy_s;

	if (!rig_clock_counts_instructions())
		return ktap_skip("needs a clock that counts instructions");
	rig_pin(0);
	rig_set_others_online(false);
	scope_start_clock(rig.link);
	busy_s = scope_cpu_time(&everywhere, rig.link).busy_s;
	for (int i = 0; i < 100; i++) {
		fixture("leaf 1 500000");
		usleep(2700);
	}
	busy_s = scope_cpu_time(&everywhere, rig.link).busy_s - busy_s;
	printf("# 100 bursts of 0.5 ms: busy for %.1f ms\n", 1e3 * busy_s);
	/* Going to sleep and waking are on top. */
	CHECK(busy_s > 0.05 && busy_s < (rig_has_lockdep() ? 0.2 : 0.1));
	rig_set_others_online(true);
	rig_pin(-1);
}

static void time_offline_is_not_busy(void)
{
	const struct scope everywhere = {};
	struct cpu_time before, after;
	double busy_s;

	if (!rig_clock_counts_instructions() || rig.cpus.nr < 2)
		return ktap_skip("needs two CPUs, and a clock that counts instructions");
	scope_start_clock(rig.link);
	before = scope_cpu_time(&everywhere, rig.link);
	rig_set_online(rig.cpus.cpus[1], false);
	sleep(10);
	rig_set_online(rig.cpus.cpus[1], true);
	after = scope_cpu_time(&everywhere, rig.link);
	busy_s = cpu_time_between(&before, &after).busy_s;
	printf("# 10 s with a CPU offline: busy for %.2f s\n", busy_s);
	CHECK(busy_s > 0 && busy_s < 5);
}

/* A kprobe can displace an instruction by which the module finds ftrace's call. */
static void kprobes_in_the_prologue(void)
{
	int placed = 0;

	for (int offset = 0; offset <= 12; offset += 4) {
		if (rig_shell("echo p:prologue vfs_write+%d 2>/dev/null >>" KPROBES, offset))
			continue;
		placed++;
		CHECK_EQ(rig_shell("echo 1 >" PROLOGUE_ENABLE), 0);
		/* The kernel may turn it into a branch, after a few ticks. */
		usleep(200000);
		watch_start(&watch, "vfs_write," COUNTED, NULL, NULL);
		for (int i = 0; i < 100; i++)
			fixture("call 1");
		CHECK_EQ(counted(&watch, -1), 100);
		CHECK(watch_calls(&watch, "vfs_write") >= 100);
		watch_stop(&watch);
		CHECK_EQ(rig_shell("echo 0 >" PROLOGUE_ENABLE " && echo -:prologue >>" KPROBES), 0);
	}
	if (!placed)
		ktap_skip("needs kprobe events");
}

/* Pitfall: tracing one of several namesakes. */
static void namesakes_are_told_apart(void)
{
	watch_start(&watch, "fixture_twin", NULL, NULL);
	fixture("first-twin 3");
	fixture("second-twin 40");
	watch_read(&watch, -1);
	CHECK_EQ(watch_calls(&watch, "fixture_twin"), 3);
	CHECK_EQ(watch_calls(&watch, "fixture_twin#2"), 40);
	watch_stop(&watch);
}

/*
 * Pitfall: going deaf on a CPU that comes back.
 * Its totals stay, and its events come back.
 */
static void cpu_goes_offline(void)
{
	struct event clock = { .codes = { { .type = PERF_TYPE_SOFTWARE } }, .nr_codes = 1 };
	const struct session_config config = {
		.sampling = true, .sample_every = 1, .events = { &clock }, .nr_events = 1,
	};
	int last = (int)rig.cpus.nr - 1;

	if (!last || !sysfs_exists(ONLINE, rig.cpus.cpus[last]))
		return ktap_skip("needs a CPU that can go offline");
	watch_start(&watch, COUNTED, NULL, &config);
	CHECK(child_succeeds(fixture_fork(last, "call 7")));
	rig_set_online(rig.cpus.cpus[last], false);
	CHECK_EQ(counted(&watch, last), 7);
	rig_set_online(rig.cpus.cpus[last], true);

	for (int tries = 1; tries <= 500; tries++) {
		CHECK(child_succeeds(fixture_fork(last, "call 1")));
		CHECK_EQ(counted(&watch, last), 7 + tries);
		if (watch.totals.ledger.exits > 7)
			break;
		usleep(10000);
	}
	CHECK_EQ(watch.totals.ledger.exits, 8);
	watch_stop(&watch);
}

/*
 * Pitfall: overlooking modules that come and go.
 * The module tends to come back at the same address, where it must not be counted.
 */
static void traced_module_unloads(void)
{
	size_t before = rig_traced_functions(), ours;
	struct strlist added = {};
	struct error err;

	watch_start(&watch, "fixture_*,__task_pid_nr_ns", NULL, NULL);
	ours = rig_traced_functions() - before;
	fixture("call 12");
	CHECK_EQ(rig_shell("rmmod fncost_fixture"), 0);
	CHECK(catalog_is_stale(&rig.catalog, &added));
	rig_load_module("fncost_fixture");
	fixture("call 500");

	CHECK_EQ(counted(&watch, -1), 12);
	CHECK(watch_calls(&watch, "__task_pid_nr_ns") > 0);
	rig_must(session_update_states(&watch.session, &err), &err);
	for (size_t i = 0; i < watch.session.nr_sites; i++) {
		const struct site *site = &watch.session.sites[i];

		CHECK_EQ(site->state == FNCOST_SITE_STATE_UNLOADED,
			 !!rig.rec->functions[site->function].module);
	}
	CHECK_EQ(rig_traced_functions() - before, ours - (watch.session.nr_sites - 1));
	watch_stop(&watch);
	rig_reload_symbols();
}

int main(void)
{
	rig_open();
	RUN(exact_in_every_context);
	RUN(exact_while_sampling);
	RUN(exact_among_all_functions);
	RUN(only_while_enabled);
	RUN(sessions_are_independent);
	RUN(cpu_scope);
	RUN(new_children_scope);
	RUN(process_tree_scope);
	RUN(cgroup_scope);
	RUN(short_bursts_are_busy_time);
	RUN(time_offline_is_not_busy);
	RUN(kprobes_in_the_prologue);
	RUN(namesakes_are_told_apart);
	RUN(cpu_goes_offline);
	RUN(traced_module_unloads);
	return ktap_done();
}
