// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel survives our probes while all else happens to it. ROUNDS, SESSIONS
 * and LOADS in the environment change how long each part goes on.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/sysfs.h"
#include "ktap.h"
#include "lib/rig.h"
#include "util/alloc.h"

#define TRACING		"cd /sys/kernel/tracing && "
#define CONTESTED	"vfs_read,vfs_write,ksys_write,pipe_*,schedule,fixture_*"

#define ONLINE		"/sys/devices/system/cpu/cpu1/online"
#define HOTPLUG		"for on in 0 1; do n=0; until echo $on >" ONLINE "; do"	\
			" [ $((n += 1)) -lt 100 ] || exit; sleep 1; done 2>/dev/null; done"

/* With a kretprobe for each, ppc64le times no more than 128 functions. */
#define SAMPLED		(rig_plain_kretprobes() ? CONTESTED : "*")
#define LEAST_SAMPLED	(rig_plain_kretprobes() ? 5U : 1000U)

static struct event clock_event = { .codes = { { .type = PERF_TYPE_SOFTWARE } }, .nr_codes = 1 };

static const struct session_config configs[] = {
	{ .sampling = true, .events = { &clock_event }, .nr_events = 1 },
	{ .sampling = true, .sample_every = 1 },
	{ .dilate_ns = 100 },
	{ .allow_direct = true, .profile_event = &clock_event, .profile_ns = 20000000 },
	{ .allow_direct = true, .sampling = true, .profile_event = &clock_event,
	  .profile_ns = 20000000 },
};

/* A child with a session of its own, which dies @delay_us after it has asked for it. */
static bool kill_a_session(struct session *like, const struct session_config *config, long delay_us)
{
	int status, began[2];
	char byte;
	pid_t pid;

	fflush(stdout);
	if (pipe(began))
		return false;
	pid = fork();
	if (!pid) {
		const struct scope everywhere = {};
		struct session session;
		struct error err;

		rig_must(netlink_open(&rig.link, &err), &err);
		if (delay_us)
			close(began[1]);
		rig_must(session_start(&session, rig.link, &everywhere, config, like->sites,
				       like->nr_sites, &err) ?:
			 session_enable(&session, true, &err), &err);
		if (!delay_us)
			close(began[1]);
		for (;;)
			usleep(1000);
	}
	close(began[1]);
	if (!read(began[0], &byte, 1))
		usleep(delay_us);
	close(began[0]);
	kill(pid, SIGKILL);
	return waitpid(pid, &status, 0) == pid && WIFSIGNALED(status);
}

static struct watch contested;

static int kill_sessions(long round)
{
	return !kill_a_session(&contested.session, &configs[round % 2], 0) ||
	       !kill_a_session(&contested.session, &configs[round % 4], 1 + round % 7 * 30000);
}

/* A suspend and a CPU that comes or goes can make a command fail, so some try again. */
static const struct disturbance {
	const char *name;
	const char *needs;
	const char *command;
	int (*run)(long round);
} disturbances[] = {
	/* stress-ng 0.15 crashes if a CPU goes while it reads that CPU's files, so hide them. */
	{ "stress-ng", "command -v stress-ng",
	  .command = "cd /tmp && said=$(unshare -m sh -c 'mount -t tmpfs none /sys/devices/system/cpu"
	  " && exec stress-ng --fork 1 --fork-ops 3 --pipe 1 --pipe-ops 50"
	  " --mmap 1 --mmap-bytes 64k --mmap-ops 1 --udp 1 --udp-ops 20 --signal 1 --signal-ops 20"
	  " --switch 1 --switch-ops 50 --futex 1 --futex-ops 10' 2>&1) ||"
	  " { echo \"status $?: $said\" | sed 's/^/# /'; exit 1; }" },
	{ "CPU hotplug", "[ -e " ONLINE " ]", .command = HOTPLUG },
	{ "module reload", "true",
	  .command = "echo call-everywhere 50 100 >/dev/fncost_fixture && rmmod fncost_fixture &&"
	  " modprobe fncost_fixture" },
	{ "suspend", "grep deep /sys/power/mem_sleep && [ -e /sys/class/rtc/rtc0/wakealarm ]",
	  .command = "cd /sys/power && n=0 && a=/sys/class/rtc/rtc0/wakealarm && echo deep >mem_sleep &&"
	  " until echo 0 >$a && echo +60 >$a && echo mem >state; do"
	  " [ $((n += 1)) -lt 100 ] || exit; sleep 1; done 2>/dev/null && sleep 5" },
	{ "function_graph", TRACING "grep function_graph available_tracers",
	  .command = TRACING "echo 'vfs_read vfs_write ksys_write pipe_* schedule' >set_ftrace_filter &&"
	  " echo function_graph >current_tracer && grep -q '[{}]' trace_pipe &&"
	  " echo nop >current_tracer && echo >set_ftrace_filter" },
	{ "kprobes", TRACING "[ -e kprobe_events ]",
	  .command = TRACING "printf 'p:torture/a vfs_write\\nr:torture/b vfs_write\\nr:torture/c schedule\\n'"
	  " >>kprobe_events && echo 1 >events/torture/enable && echo >/dev/null && sleep 0.2 &&"
	  " echo 0 >events/torture/enable && awk '$1 == \"a\" && $2 { n++ } END { exit !n }'"
	  " kprobe_profile && echo -:torture/ >>kprobe_events" },
	{ "bpftrace", "command -v bpftrace",
	  .command = "for try in 1 2 3 4 5; do said=$(bpftrace -e 'kprobe:vfs_write,"
	  " kretprobe:vfs_write, kretprobe:vfs_read { @calls = count(); }'"
	  " -c '/bin/dd if=/dev/zero of=/dev/null count=50' 2>&1);"
	  " echo \"$said\" | grep -q '@calls: [1-9]' && exit; done; echo \"# $said\"; exit 1" },
	{ "killed sessions", "true", .run = kill_sessions },
};

#define NR_DISTURBANCES ARRAY_SIZE(disturbances)

/* Shared among the processes. A disturbance that fails or cannot run is at -1. */
static volatile long *rounds_done;

static bool all_have_done(long rounds)
{
	for (size_t i = 0; i < NR_DISTURBANCES; i++)
		if (rounds_done[i] >= 0 && rounds_done[i] < rounds)
			return false;
	return true;
}

/* The quick ones go on until the slowest is done, but leave it most of the time. */
static pid_t disturb(size_t i, long rounds)
{
	const struct disturbance *it = &disturbances[i];
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (pid)
		return pid;
	while (!all_have_done(rounds)) {
		if (it->run ? it->run(rounds_done[i]) : rig_shell("%s", it->command)) {
			printf("# %s failed in round %ld\n", it->name, rounds_done[i]);
			rounds_done[i] = -1;
			exit(1);
		}
		if (++rounds_done[i] == rounds)
			printf("# %s: enough rounds\n", it->name);
		for (long s = rounds; i && s < rounds_done[i] * 3 && !all_have_done(rounds); s++)
			sleep(1);
	}
	exit(0);
}

static void everything_at_once(struct watch *all, long rounds)
{
	pid_t pids[NR_DISTURBANCES] = {};

	rounds_done = mmap(NULL, NR_DISTURBANCES * sizeof(long), PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	for (size_t i = 0; i < NR_DISTURBANCES; i++)
		if (rig_shell("{ %s; } >/dev/null 2>&1", disturbances[i].needs))
			rounds_done[i] = -1;

	for (size_t i = 0; i < NR_DISTURBANCES; i++)
		if (!rounds_done[i])
			pids[i] = disturb(i, rounds);
	while (!all_have_done(rounds)) {
		watch_read(all, -1);
		sleep(20);
	}
	for (size_t i = 0; i < NR_DISTURBANCES; i++) {
		if (!pids[i])
			printf("# %s: not possible here\n", disturbances[i].name);
		else if (CHECK(child_succeeds(pids[i])))
			printf("# %s: %ld rounds\n", disturbances[i].name, rounds_done[i]);
	}
	watch_enable(all, false);
	watch_read(all, -1);
}

static void while_sampling(void)
{
	long rounds = rig_setting("ROUNDS", 3);
	size_t before = rig_traced_functions();
	const struct ledger *ledger;
	struct watch all;

	if (!rounds)
		return ktap_skip("ROUNDS is 0");
	watch_start(&all, SAMPLED, NULL, &configs[0]);
	everything_at_once(&all, rounds);
	ledger = &all.totals.ledger;
	printf("# %zu functions; %" PRId64 " entries, %" PRId64 " lost\n", all.totals.nr_samples,
	       ledger->entries, ledger_lost(ledger));
	CHECK_EQ(ledger->entries, ledger->exits + ledger->in_flight + ledger_lost(ledger));
	CHECK(all.totals.nr_samples > LEAST_SAMPLED);
	watch_stop(&all);
	CHECK_EQ(rig_traced_functions(), before);
	rig_reload_symbols();
}

static void while_sampling_directly(void)
{
	long rounds = rig_setting("ROUNDS", 3);
	size_t before = rig_traced_functions();
	struct frames frames = {};
	struct stack_pull stacks;
	struct watch all;
	struct error err;

	if (!rounds || !rig_has_direct_calls())
		return ktap_skip("needs ftrace's direct calls, and ROUNDS");
	watch_start(&all, rig_takes_few_direct_calls() ? CONTESTED ",vfs_fallocate" : "*", NULL,
		    &configs[4]);
	CHECK(all.session.info.direct_ns >= 0);
	call_vfs_fallocate(5);
	everything_at_once(&all, rounds);
	watch_enable(&all, true);
	call_vfs_fallocate(70);
	watch_read(&all, -1);
	CHECK_EQ(watch_calls(&all, "vfs_fallocate"), 75);
	rig_must(stacks_pull(&all.session, &rig.catalog.symbols, "", &frames, &stacks, &err), &err);
	printf("# %.0f samples of %zu stacks; %.0f lost\n", stacks.samples, stacks.nr, stacks.lost);
	CHECK(stacks.nr > 20);
	free(stacks.totals);
	frames_clear(&frames);
	watch_stop(&all);
	CHECK_EQ(rig_traced_functions(), before);
	rig_reload_symbols();
}

/* The last switch on a CPU that goes offline is from a thread that parks, and is not traced. */
static void idle_inherits_no_frame(void)
{
	struct watch watch;

	if (access(ONLINE, W_OK))
		return ktap_skip("needs a second CPU");
	watch_start(&watch, "kthread_parkme,arch_cpu_idle_dead,cpu_startup_entry", NULL,
		    &configs[1]);
	CHECK_EQ(rig_shell(HOTPLUG), 0);
	watch_read(&watch, -1);
	CHECK(watch_calls(&watch, "kthread_parkme") > 0);
	CHECK_EQ(watch.totals.ledger.in_flight, 0);
	watch_stop(&watch);
}

static void counts_exactly(const struct scope *scope, const struct session_config *config)
{
	struct watch watch;

	watch_start(&watch, "fixture_counted,vfs_fallocate", scope, config);
	fixture("call 33");
	call_vfs_fallocate(4);
	watch_read(&watch, -1);
	CHECK_EQ(watch_calls(&watch, "fixture_counted"), 33);
	CHECK_EQ(watch_calls(&watch, "vfs_fallocate"), 4);
	watch_stop(&watch);
}

/* Of the kinds that kmemleak may not see, in KiB. */
static long memory_in_use(void)
{
	char *text = sysfs_read("/proc/meminfo");
	long kib = strtol(strstr(text, "Percpu:") + strlen("Percpu:"), NULL, 10) +
		   strtol(strstr(text, "VmallocUsed:") + strlen("VmallocUsed:"), NULL, 10);

	free(text);
	return kib;
}

static void session_cycles(void)
{
	const struct scope scopes[] = { {}, {}, { .pid = getpid() } };
	long cycles = rig_setting("SESSIONS", 1000), memory = memory_in_use(), i;
	size_t before = rig_traced_functions();

	for (i = 0; i < cycles && !ktap.failed; i++) {
		if (i % 5)
			counts_exactly(&scopes[i % 3], &configs[i % 4]);
		else
			CHECK(kill_a_session(&contested.session, &configs[i % 4], i % 7 * 3000));
	}
	printf("# %ld cycles; %ld KiB more in use\n", i, memory_in_use() - memory);
	CHECK(memory_in_use() - memory < 2048);
	CHECK_EQ(rig_traced_functions(), before);
	CHECK_EQ(sysfs_read_long(-1, "/sys/module/fncost/refcnt"), 0);
}

static void load_cycles(void)
{
	long cycles = rig_setting("LOADS", 100), i;
	struct error err;

	for (i = 0; i < cycles && !ktap.failed; i++) {
		netlink_close(rig.link);
		CHECK_EQ(rig_shell("rmmod fncost && modprobe fncost"), 0);
		rig_must(kernel_open(&rig.link, &err), &err);
		counts_exactly(NULL, &configs[i % 4]);
	}
	printf("# %ld cycles\n", i);
}

int main(void)
{
	rig_open();
	watch_start(&contested, CONTESTED, NULL, NULL);
	session_stop(&contested.session);

	RUN(idle_inherits_no_frame);
	RUN(while_sampling);
	RUN(while_sampling_directly);
	RUN(session_cycles);
	RUN(load_cycles);
	return ktap_done();
}
