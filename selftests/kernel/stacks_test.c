// SPDX-License-Identifier: GPL-2.0
/* Stack totals find time that is spent in known places, in known proportions. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/api.h"
#include "ktap.h"
#include "lib/rig.h"
#include "measure/profiler.h"

/* A whole multiple of fixture_parent's 10,000 instructions, on which a fixed period would lock. */
#define INTERVAL_NS 50000
#define MAX_RATE_SYSCTL "/proc/sys/kernel/perf_event_max_sample_rate"

static const struct event cpu_clock = {
	.name = "cpu-clock", .codes = { { .type = PERF_TYPE_SOFTWARE } }, .nr_codes = 1,
};

static struct session session;
static struct frames frames;
static struct stack_pull pull;

static void start(const struct event *event, const struct scope *scope, unsigned int interval_ns)
{
	const struct session_config config = { .profile_event = event, .profile_ns = interval_ns };
	struct error err;

	rig_must(session_start(&session, rig.link, scope ?: &(struct scope){}, &config, NULL, 0, &err) ?:
		 session_enable(&session, true, &err), &err);
}

static void read_totals(void)
{
	struct error err;

	free(pull.totals);
	rig_must(session_enable(&session, false, &err) ?:
		 stacks_pull(&session, &rig.catalog.symbols, "event", &frames, &pull, &err), &err);
}

static void finish(void)
{
	read_totals();
	session_stop(&session);
}

static bool has_frame(uint32_t leaf, const char *name)
{
	for (int at = (int)leaf; at >= 0; at = frames.items[at].parent)
		if (!strcmp(frames.items[at].name, name))
			return true;
	return false;
}

/* Of the samples in @leaf, or anywhere if that is NULL, that have @above on their stack. */
static double weight(const char *leaf, const char *above)
{
	double sum = 0;

	for (const struct stack_total *s = pull.totals; s < pull.totals + pull.nr; s++)
		if ((!leaf || !strcmp(frames.items[s->frame].name, leaf)) && has_frame(s->frame, above))
			sum += s->weight;
	return sum;
}

static double share(const char *leaf, const char *above)
{
	return weight(leaf, above) / weight(NULL, "event");
}

static void check_halves(const struct event *event)
{
	double began;

	start(event, NULL, INTERVAL_NS);
	began = clock_now();
	fixture("parent 20000");
	began = clock_now() - began;
	finish();
	printf("# %.0f samples in %.0f ms: %.1f%% in the parent, and %.1f%% in the leaf\n",
	       pull.samples, 1e3 * began, 100 * share("fixture_parent", "event"),
	       100 * share("fixture_leaf", "event"));
	/* Where a sample is as dear as under KASAN there are fewer, and they never take over. */
	CHECK(pull.samples < 1.1e9 * began / INTERVAL_NS && began < 0.4);
	CHECK(pull.samples > (rig_has_lockdep() ? 0.2e9 : 0.9e9) * began / INTERVAL_NS);
	/* The job has 200 million instructions. A PMU may stop during the handler, and the clock cannot. */
	CHECK(weight(NULL, "event") > 0.98 * 200e6 && weight(NULL, "event") < 1.05e9 * began);
	CHECK_NEAR(share("fixture_parent", "vfs_write"), 0.5, 0.04);
	CHECK_NEAR(share("fixture_leaf", "vfs_write"), 0.5, 0.04);
	CHECK(weight("fixture_leaf", "fixture_parent") > 0.9 * weight("fixture_leaf", "event"));
	CHECK(!pull.lost && !pull.throttles);
}

static void the_clock_finds_where_time_goes(void)
{
	check_halves(&cpu_clock);
}

/* At its ret, the unwinder finds the call's target where a return address would be, and stops. */
static void a_retpoline_has_no_false_caller(void)
{
	double all = 0, misplaced = 0;

	start(&cpu_clock, NULL, INTERVAL_NS);
	CHECK_EQ(rig_shell("dd if=/dev/zero of=/dev/null bs=1 count=100000 2>/dev/null"), 0);
	finish();
	for (const struct stack_total *s = pull.totals; s < pull.totals + pull.nr; s++) {
		const struct call_frame *leaf = &frames.items[s->frame];
		int above = frames.items[leaf->parent].parent;

		if (!strstr(leaf->name, "__x86_indirect"))
			continue;
		all += s->samples;
		if (frames.items[above].parent >= 0 && frames.items[above].name[0] == '[')
			misplaced += s->samples;
	}
	if (!all)
		return ktap_skip("needs retpolines");
	CHECK_EQ(misplaced, 0);
}

static void so_do_cycles(void)
{
	struct profiler profiler = {};
	long max_rate = sysfs_read_long(0, MAX_RATE_SYSCTL);
	struct error err;

	rig_must(profiler_open(&profiler, NULL, rig.link, &(struct scope){}, &err), &err);
	if (strcmp(profiler.events.events->name, "cycles") != 0)
		ktap_skip("needs a PMU that interrupts");
	else
		check_halves(profiler.events.events);
	profiler_close(&profiler);
	CHECK(max_rate && sysfs_read_long(0, MAX_RATE_SYSCTL) == max_rate);
}

static void spin_in_user_space(void)
{
	for (volatile int i = 0; i < 10000000; i++)
		;
}

static void user_space_and_entry_code_are_told_apart(void)
{
	start(&cpu_clock, NULL, INTERVAL_NS);
	spin_in_user_space();
	finish();
	printf("# a loop: %.0f%% in user space\n", 100 * share(NULL, FRAME_USER));
	/* The rest is the tick's softirqs. */
	CHECK(share(NULL, FRAME_USER) > (rig_has_lockdep() ? 0.85 : 0.95));

	/* The call does next to nothing, and its loop less. */
	start(&cpu_clock, NULL, INTERVAL_NS);
	for (int i = 0; i < 100000; i++)
		getppid();
	finish();
	printf("# getppid: %.0f%% in entry code, %.0f%% in user space\n",
	       100 * share(NULL, FRAME_ENTRY), 100 * share(NULL, FRAME_USER));
	CHECK(share(NULL, FRAME_USER) < 0.1);
	CHECK(rig_has_lockdep() || share(NULL, FRAME_ENTRY) > 0.3);
}

static void only_while_enabled_and_in_scope(void)
{
	pid_t stranger = fixture_fork(0, "parent 5000");
	double samples;

	start(&cpu_clock, &(struct scope){ .children = true }, INTERVAL_NS);
	CHECK(child_succeeds(stranger));
	CHECK(child_succeeds(fixture_fork(0, "leaf 5000 10000")));
	read_totals();
	CHECK(weight("fixture_leaf", "event") > 5000 * 10000 && !weight(NULL, "fixture_parent"));
	samples = pull.samples;
	CHECK(child_succeeds(fixture_fork(0, "parent 1000")));
	finish();
	CHECK_EQ(pull.samples, samples);
}

static void an_idle_cpu_has_no_samples(void)
{
	struct error err;

	start(&cpu_clock, NULL, INTERVAL_NS);
	usleep(100000);
	read_totals();
	CHECK(weight(NULL, "event") < 10e6);

	/* With no tick, perf would have throttled it meanwhile. */
	rig_must(session_enable(&session, true, &err), &err);
	usleep(100000);
	fixture("leaf 100 10000");
	finish();
	CHECK(!pull.throttles && weight("fixture_leaf", "event") > 0.7e6);
}

static void any_event_will_do(void)
{
	const struct event faults = {
		.codes = { { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS } },
		.nr_codes = 1,
	};
	size_t page = (size_t)getpagesize(), nr = 1000;
	char *pages = mmap(NULL, nr * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, nr * page, MADV_NOHUGEPAGE);
	start(&faults, &(struct scope){ .pid = getpid() }, INTERVAL_NS);
	for (size_t i = 0; i < nr; i++)
		pages[i * page] = 1;
	finish();
	munmap(pages, nr * page);
	CHECK_NEAR(weight(NULL, "event"), (double)nr, 100);
}

static void a_full_table_counts_its_loss(void)
{
	struct error err;

	start(&cpu_clock, NULL, FNCOST_MIN_PROFILE_NS);
	pull.lost = 0;
	for (int round = 0; round < 50 && !pull.lost; round++) {
		rig_must(session_enable(&session, true, &err), &err);
		rig_shell("hackbench -g 1 -f 4 -l 100 >/dev/null; find /sys /proc/self/ >/dev/null 2>&1");
		read_totals();
	}
	session_stop(&session);
	printf("# %.0f of %.0f samples were lost, after %zu stacks\n", pull.lost, pull.samples, pull.nr);
	CHECK(pull.lost && pull.nr > 2000);
}

static void a_cpu_that_comes_back_is_sampled(void)
{
	if (rig.cpus.nr < 2)
		return ktap_skip("needs two CPUs");
	rig_set_others_online(true);
	start(&cpu_clock, NULL, 10 * INTERVAL_NS);
	rig_set_online(rig.cpus.cpus[1], false);
	rig_set_online(rig.cpus.cpus[1], true);
	usleep(100000);
	CHECK(child_succeeds(fixture_fork(1, "leaf 10000 10000")));
	finish();
	CHECK_NEAR(weight("fixture_leaf", "event"), 100e6, 20e6);
}

static void it_needs_an_event_and_an_interval(void)
{
	struct session_config config = { .profile_event = &(struct event){}, .profile_ns = INTERVAL_NS };
	struct error err;

	CHECK_EQ(session_start(&session, rig.link, &(struct scope){}, &config, NULL, 0, &err), -EINVAL);
	config = (struct session_config){ .profile_event = &cpu_clock, .profile_ns = 1 };
	CHECK_EQ(session_start(&session, rig.link, &(struct scope){}, &config, NULL, 0, &err), -ERANGE);
	config.profile_ns = INTERVAL_NS;
	config.sampling = true;
	CHECK_EQ(session_start(&session, rig.link, &(struct scope){}, &config, NULL, 0, &err), -EINVAL);
}

int main(void)
{
	rig_open();
	rig_set_others_online(false);
	if (!rig_clock_counts_instructions()) {
		rig_set_others_online(true);
		puts("KTAP version 1\n1..0 # SKIP needs a clock that counts instructions");
		return 4;
	}
	RUN(it_needs_an_event_and_an_interval);
	RUN(the_clock_finds_where_time_goes);
	RUN(a_retpoline_has_no_false_caller);
	RUN(so_do_cycles);
	RUN(user_space_and_entry_code_are_told_apart);
	RUN(only_while_enabled_and_in_scope);
	RUN(an_idle_cpu_has_no_samples);
	RUN(any_event_will_do);
	RUN(a_full_table_counts_its_loss);
	RUN(a_cpu_that_comes_back_is_sampled);
	return ktap_done();
}
