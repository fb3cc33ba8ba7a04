// SPDX-License-Identifier: GPL-2.0
/* Hooking returns harms no task, and every timed call is accounted for. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ktap.h"
#include "lib/rig.h"

static const struct session_config every_call = { .sampling = true, .sample_every = 1 };
static struct watch watch;

static const struct ledger *check_ledger(void)
{
	const struct ledger *ledger = &watch.totals.ledger;

	watch_read(&watch, -1);
	CHECK_EQ(ledger->entries, ledger->exits + ledger->in_flight + ledger_lost(ledger));
	return ledger;
}

static void stack_traces_stay_whole(void)
{
	if (rig_plain_kretprobes())
		return ktap_skip("a stack trace here shows any kretprobe's trampoline");
	fixture("trace 0");
	watch_start(&watch, "fixture_trace_*,vfs_write,ksys_write", NULL, &every_call);
	CHECK_EQ(fixture_try("trace 1"), 0);
	watch_read(&watch, -1);
	CHECK(!isnan(watch_inclusive(&watch, "fixture_trace_inner", Q_CPU_NS)));
	CHECK(!isnan(watch_inclusive(&watch, "fixture_trace_jumper", Q_CPU_NS)));
	CHECK(!isnan(watch_inclusive(&watch, "fixture_trace_outer", Q_CPU_NS)));
	watch_stop(&watch);
}

static pid_t start_sleeper(void)
{
	pid_t pid = fixture_fork(-1, "block");
	int tries = 6000;

	while (fixture_try("blocked 1") && --tries)
		usleep(10000);
	CHECK(tries);
	return pid;
}

/* Pitfall: losing returns without a word. */
static void sleeper_is_in_flight(void)
{
	pid_t sleeper;

	watch_start(&watch, "fixture_block", NULL, &every_call);
	sleeper = start_sleeper();
	CHECK_EQ(check_ledger()->in_flight, 1);
	CHECK_EQ(rig_shell("grep -q fixture_block /proc/%d/stack && grep -q vfs_write /proc/%d/stack",
			   sleeper, sleeper), 0);
	fixture("unblock");
	CHECK(child_succeeds(sleeper));
	CHECK_EQ(check_ledger()->exits, 1);
	CHECK(watch_inclusive(&watch, "fixture_block", Q_SLEEP_NS) > 0);
	watch_stop(&watch);
}

/* Before 6.7 each CPU has a pool of frames. More sleep here than the small pools hold. */
static void frames_come_from_small_pools_first(void)
{
	const int nr = 65 * (int)rig.cpus.nr, old = !rig_shell("uname -r | grep -q '^6\\.[1-6]\\.'");
	char all_blocked[32];

	if (rig_plain_kretprobes())
		return ktap_skip("each function has a kretprobe of its own");
	watch_start(&watch, "fixture_block", NULL, &every_call);
	CHECK_EQ(rig_shell("exit $(grep -c fncost_hook_anchor /sys/kernel/debug/kprobes/list)"),
		 1 + (old ? rig.cpus.nr : 1));
	for (int i = 0; i < nr; i++)
		fixture_fork(-1, "block");
	snprintf(all_blocked, sizeof(all_blocked), "blocked %d", nr);
	for (int tries = 6000; fixture_try(all_blocked) && tries; tries--)
		usleep(10000);
	CHECK_EQ(check_ledger()->in_flight, nr);
	for (int i = 0; i < nr; i++)
		fixture("unblock");
	while (wait(NULL) > 0)
		;
	CHECK_EQ(check_ledger()->exits, nr);
	watch_stop(&watch);
}

/* Pitfall: timing a call that outlasts the run. */
static void sample_across_a_pause_is_dropped(void)
{
	pid_t sleeper;

	watch_start(&watch, "fixture_block", NULL, &every_call);
	sleeper = start_sleeper();
	watch_enable(&watch, false);
	watch_enable(&watch, true);
	fixture("unblock");
	CHECK(child_succeeds(sleeper));
	CHECK_EQ(check_ledger()->lost[LOSS_SPANNED], 1);
	CHECK_EQ(watch.totals.nr_samples, 0);
	watch_stop(&watch);
}

/* Pitfall: losing returns without a word. */
static void exiting_task_is_lost(void)
{
	const struct scope children = { .children = true };
	int tries = 6000;

	watch_start(&watch, "do_exit", &children, &every_call);
	CHECK(child_succeeds(fixture_fork(-1, "call")));
	/* It is reaped a moment before it leaves its CPU. */
	while (check_ledger()->in_flight && --tries)
		usleep(10000);
	CHECK_EQ(watch.totals.ledger.lost[LOSS_TASK_EXITED], 1);
	CHECK_EQ(watch_calls(&watch, "do_exit"), 1);
	watch_stop(&watch);
}

static void leaving_the_cpus_is_lost(void)
{
	const struct scope first = { .cpus = { rig.cpus.cpus, 1 } };

	if (rig.cpus.nr < 2)
		return ktap_skip("needs two CPUs");
	watch_start(&watch, "fixture_migrant", &first, &every_call);
	CHECK(child_succeeds(fixture_fork(0, "migrant 1 4")));
	CHECK_EQ(check_ledger()->lost[LOSS_LEFT_SCOPE], 1);
	CHECK_EQ(watch.totals.nr_samples, 0);
	watch_stop(&watch);
}

/* Pausing in the middle of interrupts hides their ends, while sampled tasks sleep and move. */
static void pauses_under_load(void)
{
	pid_t workers[2];

	if (rig.cpus.nr < 3)
		return ktap_skip("needs three CPUs");
	rig_pin(0);
	watch_start(&watch, "fixture_*,vfs_write", NULL, &every_call);
	workers[0] = fixture_fork(1, "interrupted 2000 1");
	workers[1] = fixture_fork(2, "migrant 50 20000");
	for (int i = 1; i <= 400; i++) {
		watch_enable(&watch, i % 2 == 0);
		usleep(100);
	}
	CHECK(child_succeeds(workers[0]) && child_succeeds(workers[1]));
	CHECK(check_ledger()->lost[LOSS_SPANNED] > 0);
	watch_stop(&watch);
	rig_pin(-1);
}

static void software_event_counts(void)
{
	struct event switches = {
		.codes = { { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CONTEXT_SWITCHES } },
		.nr_codes = 1,
	};
	struct session_config config = every_call;

	config.events[config.nr_events++] = &switches;
	watch_start(&watch, "fixture_nap", NULL, &config);
	fixture("nap 5 100000");
	watch_read(&watch, -1);
	/* It may be preempted as well. */
	CHECK(watch_inclusive(&watch, "fixture_nap", Q_EVENT) >= 1);
	CHECK(watch_inclusive(&watch, "fixture_nap", Q_EVENT) <= 2);
	watch_stop(&watch);
}

static void module_unloads_under_a_sleeper(void)
{
	struct error err;
	pid_t sleeper;

	watch_start(&watch, "fixture_block,vfs_write,schedule", NULL, &every_call);
	sleeper = start_sleeper();
	CHECK(check_ledger()->in_flight >= 2);
	watch_stop(&watch);
	netlink_close(rig.link);
	CHECK_EQ(rig_shell("rmmod fncost"), 0);

	fixture("unblock");
	CHECK(child_succeeds(sleeper));
	rig_load_module("fncost");
	rig_must(kernel_open(&rig.link, &err), &err);
}

/* Its hook goes on from inside kprobes' own functions, which we are asked to time. */
static void beside_another_kretprobe(void)
{
	const char *const tracing = "cd /sys/kernel/tracing &&";

	if (rig_shell("%s echo r:fncost/hook fixture_counted >>kprobe_events", tracing))
		return ktap_skip("needs kprobe events");
	CHECK_EQ(rig_shell("%s echo 1 >events/fncost/hook/enable", tracing), 0);
	watch_start(&watch, rig_plain_kretprobes() ?
		    "*kprobe_*handler*,*pre_handler*,fixture_counted" :
		    "*handler*,fixture_counted", NULL, &every_call);
	fixture("call 100");
	watch_enable(&watch, false);
	check_ledger();
	CHECK_EQ(watch_calls(&watch, "fixture_counted"), 100);
	watch_stop(&watch);
	CHECK_EQ(rig_shell("%s echo 0 >events/fncost/hook/enable && grep -q 'hook  *100 ' kprobe_profile",
			   tracing), 0);
	CHECK_EQ(rig_shell("%s echo -:fncost/hook >>kprobe_events", tracing), 0);
}

static void survives(const struct session_config *config, const char *workload)
{
	const struct ledger *ledger;
	int64_t throttled;

	if (rig_plain_kretprobes())
		return ktap_skip("plain kretprobes time only a few functions");
	if (rig_shell("set -- %s; command -v $1 >/dev/null", workload))
		return ktap_skip("the workload is not installed");
	watch_start(&watch, "*", NULL, config);
	CHECK_EQ(rig_shell("cd /tmp && said=$(%s 2>&1) || { echo \"status $?: $said\" | sed 's/^/# /'; exit 1; }",
			   workload), 0);
	check_ledger();
	watch_enable(&watch, false);
	ledger = check_ledger();

	printf("# %zu functions; %" PRId64 " entries, %" PRId64 " in flight; lost:",
	       watch.totals.nr_samples, ledger->entries, ledger->in_flight);
	for (enum loss loss = 0; loss < NR_LOSSES; loss++)
		printf(" %s %" PRId64, loss_name(loss), ledger->lost[loss]);
	putchar('\n');
	CHECK(watch.totals.nr_samples > 1000);
	CHECK(ledger->in_flight >= 0 && ledger->in_flight < 2000);
	/* How much is throttled goes by the machine's speed; cost_test checks that. */
	throttled = ledger->lost[LOSS_THROTTLED];
	CHECK(ledger_lost(ledger) - throttled < (ledger->entries - throttled) / 10);
	watch_stop(&watch);
}

#define HACKBENCH "hackbench -g 1 -f 8 -l 30"
#define STRESS_NG "stress-ng --fork 1 --fork-ops 5 --pipe 1 --pipe-ops 100 --mmap 1 --mmap-bytes 256k --mmap-ops 1 --udp 1 --udp-ops 50 --signal 1 --signal-ops 50 --switch 1 --switch-ops 100 --pthread 1 --pthread-ops 8 --pthread-max 4 --futex 1 --futex-ops 20"

static void everything_under_hackbench(void)
{
	const struct session_config adaptive = { .sampling = true };

	survives(&adaptive, HACKBENCH);
}

static void every_call_under_hackbench(void)
{
	survives(&every_call, HACKBENCH);
}

/*
 * Pitfall: probing what the probe calls.
 * With the default events too, whose code is probed like the rest.
 */
static void every_call_under_stress_ng(void)
{
	struct session_config config = every_call;
	const struct strlist defaults = {};
	struct event_list events;
	struct error err;

	rig_must(session_resolve_events(rig.link, &events, &defaults, &err), &err);
	for (size_t i = 0; events.nr_groups && i < events.groups[0].nr; i++)
		config.events[config.nr_events++] = &events.events[events.groups[0].events[i]];
	survives(&config, STRESS_NG);
	event_list_clear(&events);
}

int main(void)
{
	rig_open();
	RUN(stack_traces_stay_whole);
	RUN(sleeper_is_in_flight);
	RUN(frames_come_from_small_pools_first);
	RUN(sample_across_a_pause_is_dropped);
	RUN(exiting_task_is_lost);
	RUN(leaving_the_cpus_is_lost);
	RUN(pauses_under_load);
	RUN(software_event_counts);
	RUN(module_unloads_under_a_sleeper);
	RUN(beside_another_kretprobe);
	RUN(everything_under_hackbench);
	RUN(every_call_under_hackbench);
	RUN(every_call_under_stress_ng);
	return ktap_done();
}
