// SPDX-License-Identifier: GPL-2.0
/*
 * Functions of known length measure as that long. It takes instruction counting
 * to know what the clock should say; the PMU is checked too where there is one.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "ktap.h"
#include "lib/rig.h"
#include "util/alloc.h"

#define LONG_CALL	10000
/* What fixture_leaf() runs besides its loop: its patch site, a shift and a return. */
#define LEAF_EXTRA	3
/* No pause of the throttle lasts this long. */
#define PAUSE_S		1.1

/* Plain kretprobes are held to the wider limits that Documentation/accuracy.rst gives for them. */
#define LEAF_WITHIN	(rig_plain_kretprobes() ? 20 : 15)
#define PROBES_WITHIN(nr, otherwise) (rig_plain_kretprobes() ? 60.0 * (nr) : (otherwise))
#define CALLER_WITHIN	PROBES_WITHIN(51, 0.05 * LONG_CALL)
/* An interrupt's entry and exit code stays in the call that it interrupts. Lockdep's is longer. */
#define ENTRY_CODE	(rig_has_lockdep() ? 1000 : 500)

static struct event_list events;
static struct session_config adaptive = { .sampling = true };
static struct session_config every_call = { .sampling = true, .sample_every = 1 };
static struct watch watch;

static void measure(const char *pattern, const struct session_config *config, const char *job)
{
	watch_start(&watch, pattern, NULL, config);
	fixture("%s", job);
	watch_enable(&watch, false);
	watch_read(&watch, -1);
}

/* A call that is preempted pays for the switch, which is no part of its planted length. */
static void allow_preemption(bool allow)
{
	const struct sched_param param = { .sched_priority = !allow };

	if (sched_setscheduler(0, allow ? SCHED_OTHER : SCHED_FIFO, &param))
		printf("# cannot change the scheduling policy: %m\n");
}

static void expect(const char *name, typeof(watch_self) *cost, double truth, double within)
{
	printf("# %s: %s is %.0f; clock %.1f, PMU %.1f\n", name,
	       cost == watch_self ? "self" : "inclusive", truth, cost(&watch, name, Q_CPU_NS),
	       cost(&watch, name, Q_EVENT));
	CHECK_NEAR(cost(&watch, name, Q_CPU_NS), truth, within);
	if (events.nr)
		CHECK_NEAR(cost(&watch, name, Q_EVENT), truth, within);
	else
		CHECK(isnan(cost(&watch, name, Q_EVENT)));
}

static void expect_leaf(const struct session_config *config, const char *job, double loop)
{
	double truth = loop + LEAF_EXTRA, within = fmax(LEAF_WITHIN, 0.02 * loop);
	/* With plain kretprobes, one tick in a sample of great weight spoils the mean. */
	int retries = rig_plain_kretprobes() ? 3 : 0;

	measure("fixture_leaf", config, job);
	while (retries-- && watch_inclusive(&watch, "fixture_leaf", Q_CPU_NS) > truth + within) {
		watch_stop(&watch);
		measure("fixture_leaf", config, job);
	}
	expect("fixture_leaf", watch_inclusive, truth, within);
	watch_stop(&watch);
}

static void leaves_of_any_length(void)
{
	expect_leaf(&adaptive, "leaf 100000 2", 2);
	expect_leaf(&adaptive, "leaf 100000 100", 100);
	expect_leaf(&adaptive, "leaf 20000 1000", 1000);
	expect_leaf(&every_call, "leaf 2000 100", 100);
	expect_leaf(&adaptive, "leaf 20 1000000", 1000000);
}

static void periodic_costs_do_not_alias(void)
{
	struct session_config every_64 = adaptive;

	every_64.sample_every = 64;
	expect_leaf(&adaptive, "alternate 400000 2", 200);
	expect_leaf(&adaptive, "alternate 400000 64", 200);
	expect_leaf(&every_64, "alternate 128000 64", 200);
	expect_leaf(&every_64, "spike 256000", 120);
}

static void probed_callees(void)
{
	const struct session_config *configs[] = { &adaptive, &every_call };

	for (int i = 0; i < 2; i++) {
		const struct sample *sample;
		const struct edge *edge;
		size_t nr;

		measure("fixture_parent,fixture_leaf", configs[i], "parent 500");
		expect("fixture_parent", watch_inclusive, LONG_CALL, CALLER_WITHIN);
		expect("fixture_parent", watch_self, LONG_CALL / 2.0, CALLER_WITHIN);
		sample = totals_sample(&watch.totals, rig_function("fixture_parent"));
		edge = totals_edges(&watch.totals, rig_function("fixture_parent"), &nr);
		if (CHECK(sample && nr == 1)) {
			CHECK_EQ(edge->callee, rig_function("fixture_leaf"));
			CHECK_EQ(edge->calls / sample->weight, 50);
			CHECK_NEAR(edge->cpu_ns / edge->calls, 96 + LEAF_EXTRA, LEAF_WITHIN);
		}
		watch_stop(&watch);
	}
}

/* The leaves are two levels down here, so most are counted without being timed. */
static void tail_call_and_counted_descendants(void)
{
	const struct edge *edge;
	size_t nr;

	measure("fixture_*", &adaptive, "jumper 2000");
	expect("fixture_jumper", watch_inclusive, LONG_CALL + 1000, CALLER_WITHIN);
	expect("fixture_jumper", watch_self, 1000, PROBES_WITHIN(1, 20));
	edge = totals_edges(&watch.totals, rig_function("fixture_jumper"), &nr);
	CHECK(nr == 1 && edge->callee == rig_function("fixture_parent"));
	watch_stop(&watch);
}

/* Under lockdep, what a hooked return costs depends on them. */
static void held_locks_change_nothing(void)
{
	const char *const jobs[] = { "locked 400 4", "reader 400" };

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		measure("fixture_jumper,fixture_parent,fixture_leaf", &every_call, jobs[i]);
		expect("fixture_leaf", watch_inclusive, 96 + LEAF_EXTRA, LEAF_WITHIN);
		expect("fixture_parent", watch_self, LONG_CALL / 2.0, CALLER_WITHIN);
		expect("fixture_jumper", watch_self, 1000, PROBES_WITHIN(1, 20));
		watch_stop(&watch);
	}
}

/*
 * Pitfall: counting recursion twice.
 * Ten nested calls make 10,000 instructions, so calls times cost has to come to that.
 */
static void recursion_counts_once(void)
{
	const struct session_config *configs[] = { &adaptive, &every_call };

	for (int i = 0; i < 2; i++) {
		measure("fixture_recurse,fixture_detour", configs[i], "recurse 2000");
		CHECK_EQ(watch_calls(&watch, "fixture_recurse"), 20000);
		expect("fixture_recurse", watch_inclusive, LONG_CALL / 10.0,
		       PROBES_WITHIN(1.5, 0.005 * LONG_CALL));
		watch_stop(&watch);
	}
}

/* The CPU time of a job with no probes, as the scheduler accounts it. */
static double bare_ns(const char *job)
{
	clock_t began = clock();

	fixture("%s", job);
	return (double)(clock() - began) * 1e9 / CLOCKS_PER_SEC;
}

/*
 * Going to sleep or to another CPU takes instructions too, and they are the
 * function's. They are found with a call that does nothing else.
 */
static void expect_own_work(const char *name, const char *callee, const char *job)
{
	double empty[2], bare, within;
	char text[64];

	snprintf(text, sizeof(text), "%s 200 0", job);
	bare = bare_ns(text) / 200;
	measure(name, &every_call, text);
	empty[0] = watch_inclusive(&watch, name, Q_CPU_NS);
	empty[1] = watch_inclusive(&watch, name, Q_EVENT);
	printf("# %s: an empty call takes %.0f with no probes\n", name, bare);
	CHECK_NEAR(empty[0], 0, fmax(LONG_CALL, 1.1 * bare));
	within = fmax(0.05 * LONG_CALL, 0.02 * empty[0]);
	watch_stop(&watch);

	snprintf(text, sizeof(text), "%s 200 %d", job, LONG_CALL);
	measure(name, &every_call, text);
	printf("# %s: %.0f more than the %.0f of an empty call\n", name,
	       watch_inclusive(&watch, name, Q_CPU_NS) - empty[0], empty[0]);
	CHECK_NEAR(watch_inclusive(&watch, name, Q_CPU_NS) - empty[0], LONG_CALL, within);
	if (events.nr)
		CHECK_NEAR(watch_inclusive(&watch, name, Q_EVENT) - empty[1], LONG_CALL, within);
	watch_stop(&watch);

	measure(callee, &every_call, text);
	expect(name, watch_self, LONG_CALL, 0.05 * LONG_CALL);
}

static void sleep_is_not_cpu_time(void)
{
	const struct sample *sample;
	double latency = 0;

	expect_own_work("fixture_sleeper", "fixture_sleeper,fixture_nap", "sleeper");
	CHECK_NEAR(watch_inclusive(&watch, "fixture_sleeper", Q_SLEEP_NS), 1e6, 5e4);
	CHECK_EQ(watch_self(&watch, "fixture_sleeper", Q_SLEEP_NS), 0);
	CHECK_NEAR(watch_inclusive(&watch, "fixture_sleeper", Q_WAIT_NS), 0, 5e4);

	sample = totals_sample(&watch.totals, rig_function("fixture_sleeper"));
	for (enum quantity q = 0; q < Q_EVENT; q++)
		latency += watch_inclusive(&watch, "fixture_sleeper", q);
	if (CHECK(sample && sample->nr_buckets))
		CHECK_NEAR(sample->buckets[0].low_ns / latency, 0.94, 0.06);
	watch_stop(&watch);
}

static void migration(void)
{
	if (rig.cpus.nr < 2)
		return ktap_skip("needs two CPUs");
	expect_own_work("fixture_migrant", "fixture_migrant,fixture_hop", "migrant");
	CHECK_EQ(watch.totals.ledger.exits, 400);
	watch_read(&watch, 1);
	CHECK(watch_calls(&watch, "fixture_migrant") > 0);
	watch_stop(&watch);
	rig_pin(0);
}

/* Two tasks share a CPU, so each waits for about as long as it runs. */
static void waiting_for_a_cpu(void)
{
	pid_t rival;

	watch_start(&watch, "fixture_yielder", NULL, &every_call);
	rival = fixture_fork(0, "yielder 1 40");
	fixture("yielder 1 40");
	CHECK(child_succeeds(rival));
	watch_read(&watch, -1);
	expect("fixture_yielder", watch_inclusive, 40e6, 0.02 * 40e6);
	CHECK_NEAR(watch_inclusive(&watch, "fixture_yielder", Q_WAIT_NS), 40e6, 10e6);
	CHECK_EQ(watch_inclusive(&watch, "fixture_yielder", Q_SLEEP_NS), 0);
	watch_stop(&watch);
}

static void interrupts_are_taken_out(void)
{
	const char *const jobs[] = { "interrupted 1000 0", "interrupted 1000 1" };

	if (rig_plain_kretprobes())
		return ktap_skip("interrupts are only partly taken out on ppc64le");
	for (int i = 0; i < 2; i++) {
		/* With PREEMPT_RT a softirq is a thread, and the switch to it is the leaf's. */
		bool switches = i && rig_is_preempt_rt();
		double interrupts;

		measure("fixture_leaf,fixture_intruder", &every_call, jobs[i]);
		/* About one a call, or more where the timer is slow to return. */
		interrupts = watch_calls(&watch, "fixture_intruder") / 1000;
		printf("# %.1f interrupts a call\n", interrupts);
		CHECK(interrupts > 0.5);
		expect("fixture_leaf", watch_inclusive, LONG_CALL,
		       (switches ? 0.25 * LONG_CALL : ENTRY_CODE) * fmax(interrupts, 1));
		expect("fixture_intruder", watch_inclusive, LONG_CALL / 2.0, 0.01 * LONG_CALL);
		CHECK_EQ(watch.totals.nr_edges, 0);
		watch_stop(&watch);
	}
}

/* Interrupts that take @ms each if timed in full. Returns the calls that they made. */
static int64_t storm(int interrupts, double ms)
{
	int64_t calls = (int64_t)(ms * 1e6 / watch.session.info.sample_ns);

	usleep((useconds_t)(PAUSE_S * 1e6));
	fixture("stormy %d %" PRId64, interrupts, calls);
	watch_read(&watch, -1);
	return interrupts * calls;
}

static double timed_leaves(void)
{
	const struct sample *sample = totals_sample(&watch.totals, rig_function("fixture_leaf"));

	return sample ? (double)sample->samples : 0;
}

static double missed(const char *name)
{
	const struct sample *sample = totals_sample(&watch.totals, rig_function(name));

	return sample ? sample->missed : NAN;
}

/* Timing would take five sixths of the CPU. Then comes a storm that fits. */
static void interrupts_cannot_take_the_cpu(void)
{
	const struct ledger *ledger = &watch.totals.ledger;
	int64_t calls, throttled;
	double began, share;

	watch_start(&watch, "fixture_leaf", NULL, &every_call);
	began = clock_now() + PAUSE_S;
	calls = storm(100, 5);
	share = timed_leaves() * watch.session.info.sample_ns * 1e-9 / (clock_now() - began);
	throttled = ledger->lost[LOSS_THROTTLED];
	printf("# timing took %.0f%% of the CPU; %" PRId64 " of %" PRId64 " calls were throttled\n",
	       100 * share, throttled, calls);
	CHECK(share > 0.1 && share < 0.6);
	CHECK_EQ(watch_calls(&watch, "fixture_leaf"), calls);
	CHECK_EQ(ledger->exits + throttled, calls);
	CHECK_EQ(missed("fixture_leaf"), throttled);

	calls += storm(100, 0.2);
	CHECK_EQ(ledger->exits + throttled, calls);
	watch_stop(&watch);
}

/* The same storm in softirqs, where the calls that are timed stand for the others. */
static void softirqs_cannot_take_the_cpu(void)
{
	int64_t calls;
	double began, share;

	watch_start(&watch, "fixture_leaf", NULL, &every_call);
	calls = (int64_t)(5e6 / watch.session.info.sample_ns);
	began = clock_now();
	fixture("stormy 100 %" PRId64 " soft", calls);
	watch_read(&watch, -1);
	share = timed_leaves() * watch.session.info.sample_ns * 1e-9 / (clock_now() - began);
	printf("# timing took %.0f%% of the CPU\n", 100 * share);
	CHECK(share > 0.1 && share < 0.6);
	CHECK_EQ(watch_calls(&watch, "fixture_leaf"), 100 * calls);
	CHECK_NEAR(totals_sample(&watch.totals, rig_function("fixture_leaf"))->weight,
		   100 * calls, 10 * calls);
	watch_stop(&watch);
}

/* The other session's one call comes at the end of each interrupt. */
static void second_session_lifts_no_limit(void)
{
	struct watch other;
	double calls;

	watch_start(&watch, "hrtimer_interrupt,fixture_leaf", NULL, &every_call);
	watch_start(&other, "tick_program_event", NULL, &every_call);
	calls = (double)storm(40, 5);
	printf("# %.0f of %.0f calls were timed\n", timed_leaves(), calls);
	CHECK(timed_leaves() > 0 && timed_leaves() < calls / 2);
	watch_read(&other, -1);
	CHECK(other.totals.ledger.exits > 0);
	watch_stop(&other);
	watch_stop(&watch);
}

static void endless_interrupt_is_given_up(void)
{
	const struct ledger *ledger = &watch.totals.ledger;
	double calls;

	watch_start(&watch, "hrtimer_interrupt,fixture_leaf", NULL, &every_call);
	calls = (double)storm(1, 300);
	printf("# %.0f of %.0f calls were timed\n", timed_leaves(), calls);
	CHECK(timed_leaves() > 0 && timed_leaves() < 0.75 * calls);
	CHECK_EQ(watch_calls(&watch, "fixture_leaf"), calls);
	CHECK_EQ(ledger->entries, ledger->exits + ledger->in_flight + ledger->lost[LOSS_THROTTLED]);
	watch_stop(&watch);
}

static void rate_follows_the_calls(void)
{
	const struct sample *sample;

	/* Rare calls: one a millisecond, or fewer where a sample is dear. */
	watch_start(&watch, "fixture_nap", NULL, &adaptive);
	fixture("nap 100 %.0f", fmax(1000, 0.5 * watch.session.info.sample_ns));
	watch_read(&watch, -1);
	sample = totals_sample(&watch.totals, rig_function("fixture_nap"));
	CHECK(sample && sample->samples == 100);
	watch_stop(&watch);

	/* Bursts of a function with many callees: every burst gets samples. */
	watch_start(&watch, "fixture_parent,fixture_leaf", NULL, &adaptive);
	for (uint64_t burst = 0, before = 0; burst < 10; burst++) {
		fixture("parent 17");
		fixture("nap 1 100000");
		watch_read(&watch, -1);
		sample = totals_sample(&watch.totals, rig_function("fixture_parent"));
		if (!CHECK(sample && sample->samples >= before + 3))
			break;
		before = sample->samples;
	}
	watch_stop(&watch);

	measure("fixture_leaf", &adaptive, "leaf 500000 2");
	sample = totals_sample(&watch.totals, rig_function("fixture_leaf"));
	if (CHECK(sample)) {
		CHECK_NEAR((double)sample->samples, 2000, 300);
		CHECK_NEAR(sample->weight, 500000, 30000);
	}
	watch_stop(&watch);
}

/*
 * Pitfall: overflowing a sum of squares.
 * The square of 5 s in nanoseconds is past 64 bits.
 */
static void only_the_sites_named_are_drawn(void)
{
	uint32_t parent;
	struct error err;

	watch_start(&watch, "fixture_parent,fixture_leaf", NULL, &every_call);
	parent = rig_function("fixture_parent");
	rig_must(session_sample_only(&watch.session, &(struct probe_set){ &parent, 1 }, &err),
		 &err);
	fixture("leaf 30 100");
	fixture("parent 20");
	watch_read(&watch, -1);
	CHECK_EQ(watch_calls(&watch, "fixture_leaf"), 30 + 20 * 50);
	CHECK(watch.totals.nr_samples == 1 && watch.totals.samples->samples == 20);
	CHECK(watch.totals.nr_edges == 1 && watch.totals.edges->calls == 20 * 50);
	watch_stop(&watch);
}

static void long_calls_do_not_overflow(void)
{
	const struct sample *sample;

	measure("fixture_nap", &every_call, "nap 2 5000000");
	sample = totals_sample(&watch.totals, rig_function("fixture_nap"));
	if (CHECK(sample))
		CHECK_NEAR(sqrt(sample->inclusive[Q_SLEEP_NS].sum_sq / sample->weight), 5e9, 5e6);
	watch_stop(&watch);
}

/* Each session prices its probes on the same functions of the module. */
static void second_session_is_as_exact(void)
{
	struct watch first;

	watch_start(&first, "fixture_counted", NULL, &every_call);
	measure("fixture_parent,fixture_leaf", &adaptive, "parent 200");
	expect("fixture_parent", watch_inclusive, LONG_CALL, CALLER_WITHIN);
	/* There ftrace walks a list of all its callbacks, so a second one does make calls dearer. */
	if (rig_plain_kretprobes())
		CHECK(watch.session.info.count_ns > first.session.info.count_ns);
	else
		CHECK_NEAR(watch.session.info.count_ns, first.session.info.count_ns, 2);
	watch_read(&first, -1);
	CHECK_EQ(first.totals.ledger.entries, 0);
	watch_stop(&watch);
	watch_stop(&first);
}

/*
 * Pitfall: timing another tracer's handler.
 * The other session's handler would count as the leaf's, or as its caller's.
 */
static void shared_function_has_no_times(void)
{
	struct watch other;
	int timed = 0;

	if (rig_plain_kretprobes())
		return ktap_skip("plain kretprobes cannot tell that a function is shared");
	watch_start(&watch, "fixture_jumper,fixture_parent,fixture_leaf", NULL, &every_call);
	if (watch.session.info.no_sharing_check) {
		watch_stop(&watch);
		return ktap_skip("the module leaves that to the tool here: see stat_test.sh");
	}
	watch_start(&other, "fixture_leaf", NULL, NULL);
	fixture("jumper 100");
	watch_stop(&other);
	watch_read(&watch, -1);
	CHECK_EQ(watch_calls(&watch, "fixture_leaf"), 5000);
	for (size_t i = 0; i < watch.totals.nr_samples; i++)
		timed += watch.totals.samples[i].samples > 0;
	CHECK_EQ(timed, 1);
	CHECK_EQ(missed("fixture_leaf"), 5000);
	expect("fixture_jumper", watch_self, 1000, 20);

	fixture("jumper 100");
	watch_read(&watch, -1);
	expect("fixture_parent", watch_inclusive, LONG_CALL, CALLER_WITHIN);
	CHECK_EQ(missed("fixture_parent"), 100);
	CHECK_EQ(missed("fixture_leaf"), 5000);
	watch_stop(&watch);
}

static void a_read_has_its_bytes(void)
{
	int fd = open("/dev/zero", O_RDONLY | O_CLOEXEC);
	const struct sample *sample;
	char buffer[300];

	watch_start(&watch, "vfs_read,ksys_read", &(struct scope){ .pid = getpid() }, &every_call);
	for (int i = 0; i < 10; i++)
		CHECK(read(fd, buffer, 100) == 100 && read(fd, buffer, 300) == 300);
	CHECK(syscall(SYS_read, fd, NULL, 50) < 0);
	watch_enable(&watch, false);
	watch_read(&watch, -1);
	sample = totals_sample(&watch.totals, rig_function("vfs_read"));
	CHECK(sample && sample->weight == 21 && sample->bytes == 4000);
	sample = totals_sample(&watch.totals, rig_function("ksys_read"));
	CHECK(sample && sample->bytes == 0);
	watch_stop(&watch);
	close(fd);
}

static void use_pmu_if_any(void)
{
	char *name = "instructions";
	const struct strlist names = { &name, 1 };
	struct error err;

	if (session_resolve_events(rig.link, &events, &names, &err)) {
		printf("# by the clock only: %s\n", err.msg);
		events.nr = 0;
		return;
	}
	adaptive.events[adaptive.nr_events++] = &events.events[0];
	every_call.events[every_call.nr_events++] = &events.events[0];
}

int main(void)
{
	rig_open();
	rig_pin(0);
	if (!rig_clock_counts_instructions()) {
		puts("KTAP version 1\n1..0 # SKIP needs a clock that counts instructions");
		return 4;
	}
	use_pmu_if_any();

	RUN(migration);
	rig_set_others_online(false);
	allow_preemption(false);
	RUN(leaves_of_any_length);
	RUN(periodic_costs_do_not_alias);
	RUN(probed_callees);
	RUN(tail_call_and_counted_descendants);
	RUN(held_locks_change_nothing);
	RUN(recursion_counts_once);
	RUN(second_session_is_as_exact);
	RUN(shared_function_has_no_times);
	RUN(a_read_has_its_bytes);
	allow_preemption(true);
	RUN(sleep_is_not_cpu_time);
	RUN(waiting_for_a_cpu);
	RUN(interrupts_are_taken_out);
	RUN(rate_follows_the_calls);
	RUN(only_the_sites_named_are_drawn);
	RUN(long_calls_do_not_overflow);
	RUN(interrupts_cannot_take_the_cpu);
	RUN(softirqs_cannot_take_the_cpu);
	RUN(second_session_lifts_no_limit);
	RUN(endless_interrupt_is_given_up);
	rig_set_others_online(true);
	return ktap_done();
}
