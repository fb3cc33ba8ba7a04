// SPDX-License-Identifier: GPL-2.0
/* Direct calls count as exactly as the callback, and share a function as far as ftrace lets them. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "ktap.h"
#include "lib/fentry.h"
#include "lib/rig.h"

/* In vmlinux, and nothing else here calls them. */
#define COUNTED		"vfs_fallocate"
#define ANOTHER		"vfs_fadvise"
#ifdef __x86_64__
#define CALLER		"__do_sys_getppid"
#else
#define CALLER		"__arm64_sys_getppid"
#endif
#define CALLEE		"__task_pid_nr_ns"
#define MAX_WORKERS	4
#define FTRACE_ENABLED	"/proc/sys/kernel/ftrace_enabled"

static const struct session_config direct = { .allow_direct = true };
static const struct session_config sampled = { .allow_direct = true, .sampling = true };
static const struct session_config every_call = {
	.allow_direct = true, .sampling = true, .sample_every = 1,
};
static struct watch watch;

static double counted(struct watch *which, int cpu)
{
	watch_read(which, cpu);
	return watch_calls(which, COUNTED);
}

static bool is_direct(const struct watch *which, const char *name)
{
	for (size_t i = 0; i < which->session.nr_sites; i++)
		if (which->session.sites[i].function == rig_function(name))
			return which->session.sites[i].state == FNCOST_SITE_STATE_DIRECT;
	return false;
}

static size_t nr_direct(const struct watch *which)
{
	size_t nr = 0;

	for (size_t i = 0; i < which->session.nr_sites; i++)
		nr += which->session.sites[i].state == FNCOST_SITE_STATE_DIRECT;
	return nr;
}

static void exact_on_each_cpu(void)
{
	int nr = rig.cpus.nr < MAX_WORKERS ? (int)rig.cpus.nr : MAX_WORKERS;
	pid_t pids[MAX_WORKERS];

	watch_start(&watch, COUNTED, NULL, &direct);
	CHECK(is_direct(&watch, COUNTED));
	fflush(stdout);
	for (int n = 0; n < nr; n++) {
		pids[n] = fork();
		if (pids[n])
			continue;
		rig_pin(n);
		call_vfs_fallocate(2000 + n);
		_exit(ktap.failed);
	}
	for (int n = 0; n < nr; n++)
		CHECK(child_succeeds(pids[n]));
	for (int n = 0; n < nr; n++)
		CHECK_EQ(counted(&watch, n), 2000 + n);
	watch_stop(&watch);
}

static void only_while_enabled(void)
{
	watch_start(&watch, COUNTED, NULL, &direct);
	CHECK_EQ(counted(&watch, -1), 0);
	call_vfs_fallocate(3);
	watch_enable(&watch, false);
	call_vfs_fallocate(50);
	watch_enable(&watch, true);
	call_vfs_fallocate(700);
	CHECK_EQ(counted(&watch, -1), 703);
	watch_stop(&watch);
}

static void costs_a_fraction_of_the_callback(void)
{
	if (!rig_clock_counts_instructions())
		return ktap_skip("needs a clock that counts instructions");
	watch_start(&watch, COUNTED, NULL, &direct);
	printf("# %.1f instructions, against %.1f\n", watch.session.info.direct_ns,
	       watch.session.info.count_ns);
	CHECK(watch.session.info.direct_ns > 4);
	CHECK(watch.session.info.direct_ns < watch.session.info.count_ns / 2.5);
	watch_stop(&watch);
}

/* In the fastest batch, which no interrupt came into. */
static double getppid_ns(void)
{
	double least = INFINITY;

	for (int batch = 0; batch < 20; batch++) {
		double start = clock_now();

		for (int i = 0; i < 1000; i++)
			getppid();
		least = fmin(least, 1e6 * (clock_now() - start));
	}
	return least;
}

static void the_price_is_what_a_probe_adds(void)
{
	double bare_ns = getppid_ns();

	if (!rig_clock_counts_instructions())
		return ktap_skip("needs a clock that counts instructions");
	watch_start(&watch, CALLEE, NULL, &direct);
	CHECK_NEAR(watch.session.info.direct_ns, getppid_ns() - bare_ns, 0.5);
	watch_stop(&watch);
	watch_start(&watch, CALLEE, NULL, NULL);
	CHECK_NEAR(watch.session.info.count_ns, getppid_ns() - bare_ns, 0.5);
	watch_stop(&watch);
}

static void check_nr_direct(const struct watch *all)
{
	size_t nr = nr_direct(all), nr_builtin = 0;

	for (size_t i = 0; i < all->session.nr_sites; i++)
		nr_builtin += !rig.rec->functions[all->session.sites[i].function].module;
	printf("# %zu of vmlinux's %zu functions are direct\n", nr, nr_builtin);
	if (rig_takes_few_direct_calls())
		CHECK(nr > 50 && nr < 64);
	else
		CHECK(nr > nr_builtin * 99 / 100 && nr <= nr_builtin);
}

/* One callback is enabled for longer and one for shorter, so each count must lie between theirs. */
static void every_function_has_its_own_count(void)
{
	enum { LONGER, DIRECT, SHORTER, NR };
	size_t before = rig_traced_functions(), nr_equal = 0;
	struct totals first[NR] = {};
	struct watch all[NR];

	rig_set_others_online(false);
	watch_start(&all[DIRECT], "*", NULL, &direct);
	check_nr_direct(&all[DIRECT]);
	watch_start(&all[LONGER], "*", NULL, NULL);
	watch_start(&all[SHORTER], "*", NULL, NULL);
	for (int i = 0; i < NR; i++)
		watch_enable(&all[i], false);
	for (int i = 0; i < NR; i++) {
		watch_read(&all[i], -1);
		first[i] = all[i].totals;
		all[i].totals = (struct totals){};
	}

	for (int i = 0; i < NR; i++)
		watch_enable(&all[i], true);
	CHECK_EQ(rig_shell("cat /proc/self/maps /proc/meminfo | sort >/dev/null; sleep 0.05"), 0);
	for (int i = NR; i--;)
		watch_enable(&all[i], false);
	for (int i = 0; i < NR; i++)
		watch_read(&all[i], -1);

	for (uint32_t f = 0; f < rig.rec->nr_functions; f++) {
		double calls[NR];

		for (int i = 0; i < NR; i++)
			calls[i] = totals_calls(&all[i].totals, f) - totals_calls(&first[i], f);
		if (!CHECK(calls[LONGER] >= calls[DIRECT] && calls[DIRECT] >= calls[SHORTER]))
			printf("# %s: %g, %g and %g calls\n", rig.rec->functions[f].name,
			       calls[LONGER], calls[DIRECT], calls[SHORTER]);
		nr_equal += calls[LONGER] && calls[LONGER] == calls[SHORTER];
	}
	CHECK(nr_equal > 300);
	for (int i = 0; i < NR; i++) {
		totals_clear(&first[i]);
		watch_stop(&all[i]);
	}
	CHECK_EQ(rig_traced_functions(), before);
	rig_set_others_online(true);
}

/* Pitfall: a direct call in a module that comes back shuts ftrace down. */
static void modules_are_left_to_the_callback(void)
{
	watch_start(&watch, COUNTED ",fixture_counted", NULL, &direct);
	CHECK(is_direct(&watch, COUNTED) && !is_direct(&watch, "fixture_counted"));
	fixture("call 12");
	CHECK_EQ(rig_shell("rmmod fncost_fixture"), 0);
	rig_load_module("fncost_fixture");
	call_vfs_fallocate(5);
	CHECK_EQ(counted(&watch, -1), 5);
	CHECK_EQ(watch_calls(&watch, "fixture_counted"), 12);
	watch_stop(&watch);
	rig_reload_symbols();
}

static void counts_by_callback(const struct scope *scope, const struct session_config *config)
{
	struct watch other;

	watch_start(&other, COUNTED "," ANOTHER, scope, config);
	CHECK_EQ(nr_direct(&other), 0);
	CHECK(isnan(other.session.info.direct_ns));
	call_vfs_fallocate(20);
	CHECK_EQ(counted(&other, -1), 20);
	if (other.session.sampling)
		CHECK_EQ(other.totals.ledger.exits, 20);
	watch_stop(&other);
}

static void other_kinds_of_session_use_the_callback(void)
{
	counts_by_callback(NULL, NULL);
	counts_by_callback(&(struct scope){ .pid = getpid() }, &direct);
	counts_by_callback(NULL, &(struct session_config){ .allow_direct = true, .dilate_ns = 100 });
}

static void a_second_session_uses_the_callback(void)
{
	watch_start(&watch, COUNTED, NULL, &direct);
	counts_by_callback(NULL, &direct);
	counts_by_callback(NULL, &every_call);
	call_vfs_fallocate(1);
	CHECK_EQ(counted(&watch, -1), 41);
	watch_stop(&watch);
}

/* The arguments and the result have to survive the sampler, and so does the way back. */
static void every_call_can_be_timed(void)
{
	int file = memfd_create("direct", 0);

	watch_start(&watch, COUNTED, NULL, &every_call);
	CHECK(is_direct(&watch, COUNTED));
	for (off_t size = 1; size <= 100; size++) {
		CHECK_EQ(fallocate(file, 0, 3 * size, size), 0);
		CHECK_EQ(lseek(file, 0, SEEK_END), 4 * size);
	}
	CHECK(fallocate(file, 0, 0, -1) && errno == EINVAL);
	CHECK_EQ(counted(&watch, -1), 101);
	CHECK_EQ(watch.totals.ledger.exits, 101);
	watch_stop(&watch);
	close(file);
}

struct costs {
	double caller, callee;
	double whole;
};

/* A system call, whose work is the same each time. @held keeps some functions on the callback. */
static struct costs cost_of_getppid(const struct session_config *config, const char *held)
{
	struct watch holder;
	struct costs costs;

	if (held)
		watch_start(&holder, held, NULL, NULL);
	watch_start(&watch, CALLER "," CALLEE ",*rcu_read_*lock", NULL, config);
	if (held)
		watch_stop(&holder);
	CHECK_EQ(is_direct(&watch, CALLEE), config->allow_direct && !same_text(held, CALLEE));
	for (int i = 0; i < 50000; i++)
		getppid();
	watch_read(&watch, -1);
	costs.caller = watch_self(&watch, CALLER, Q_CPU_NS);
	costs.callee = watch_self(&watch, CALLEE, Q_CPU_NS);
	costs.whole = watch_inclusive(&watch, CALLER, Q_CPU_NS);
	printf("# %.1f instructions, with %.1f and %.1f in the two\n", costs.whole, costs.caller,
	       costs.callee);
	watch_stop(&watch);
	return costs;
}

static void times_are_those_of_the_callback(void)
{
	static const char *const held[] = { NULL, CALLER, CALLEE };
	struct costs truth;

	if (!rig_clock_counts_instructions())
		return ktap_skip("needs a clock that counts instructions");
	rig_set_others_online(false);
	truth = cost_of_getppid(&(struct session_config){ .sampling = true }, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(held); i++) {
		struct costs costs = cost_of_getppid(&sampled, held[i]);

		CHECK_NEAR(costs.whole, truth.whole, 4 + 0.02 * truth.whole);
		CHECK_NEAR(costs.caller, truth.caller, 3 + 0.02 * truth.caller);
		CHECK_NEAR(costs.callee, truth.callee, 3 + 0.02 * truth.callee);
	}
	rig_set_others_online(true);
}

/* Its counts stay exact, but its time would include the other tracer's. */
static void a_function_that_becomes_shared_has_no_times(void)
{
	struct watch other;

	watch_start(&watch, COUNTED, NULL, &every_call);
	CHECK(is_direct(&watch, COUNTED));
	watch_start(&other, COUNTED, NULL, NULL);
	call_vfs_fallocate(20);
	watch_stop(&other);
	call_vfs_fallocate(5);
	CHECK_EQ(counted(&watch, -1), 25);
	if (CHECK_EQ(watch.totals.nr_samples, 1)) {
		CHECK_EQ(watch.totals.samples->missed, 20);
		CHECK_EQ(watch.totals.samples->weight, 5);
	}
	watch_stop(&watch);
}

/* A direct call that comes and goes while ftrace is off leaves a flag, on which ftrace shuts down. */
static void refused_while_ftrace_is_off(void)
{
	struct session session;
	struct error err;

	watch_start(&watch, COUNTED, NULL, &direct);
	CHECK(rig_shell("echo 0 2>/dev/null >" FTRACE_ENABLED));
	session_stop(&watch.session);
	if (rig_shell("echo 0 2>/dev/null >" FTRACE_ENABLED))
		return ktap_skip("this kernel, or a live patch, keeps ftrace on");
	CHECK_EQ(session_start(&session, rig.link, &(struct scope){}, &direct, watch.session.sites,
			       watch.session.nr_sites, &err), -EBUSY);
	CHECK_EQ(rig_shell("echo 1 >" FTRACE_ENABLED), 0);
	watch_stop(&watch);

	watch_start(&watch, "fixture_counted", NULL, NULL);
	watch_stop(&watch);
	counts_by_callback(NULL, NULL);
}

static void a_call_whose_result_is_overridden_counts(void)
{
#ifdef __x86_64__
	watch_start(&watch, COUNTED, NULL, &direct);
	CHECK(is_direct(&watch, COUNTED));
	fixture("override 1 %d " COUNTED, EDOM);
	for (int i = 0; i < 40; i++)
		CHECK(fallocate(STDOUT_FILENO, 0, 0, 1) && errno == EDOM);
	fixture("uproot");
	call_vfs_fallocate(2);
	CHECK_EQ(counted(&watch, -1), 42);
	watch_stop(&watch);
#else
	ktap_skip("a kprobe here comes before ftrace's call");
#endif
}

static void bpf_comes_first(void)
{
	int program = fentry_load(COUNTED), link = fentry_attach(program);

	if (link < 0)
		return ktap_skip("needs BPF trampolines");
	watch_start(&watch, COUNTED "," ANOTHER, NULL, &direct);
	CHECK(!is_direct(&watch, COUNTED) && is_direct(&watch, ANOTHER));
	call_vfs_fallocate(30);
	close(link);
	close(program);
	call_vfs_fallocate(4);
	CHECK_EQ(counted(&watch, -1), 34);
	watch_stop(&watch);
}

static void bpf_comes_second(void)
{
	int program = fentry_load(COUNTED), link;

	if (program < 0)
		return ktap_skip("needs BPF trampolines");
	watch_start(&watch, COUNTED, NULL, &direct);
	CHECK(is_direct(&watch, COUNTED));
	link = fentry_attach(program);
	/* The second is from kernels on which BPF trampolines share one ftrace_ops. */
	CHECK(rig_uses_own_trampoline() ? link >= 0 : link == -EBUSY || link == -EINVAL);
	call_vfs_fallocate(6);
	if (link >= 0)
		close(link);
	call_vfs_fallocate(3);
	CHECK_EQ(counted(&watch, -1), 9);
	watch_stop(&watch);

	link = fentry_attach(program);
	CHECK(link >= 0);
	close(link);
	close(program);
}

int main(void)
{
	rig_open();
	if (!rig_has_direct_calls()) {
		puts("KTAP version 1\n1..0 # SKIP needs ftrace's direct calls, on x86-64 or arm64");
		return 4;
	}
	RUN(refused_while_ftrace_is_off);
	RUN(exact_on_each_cpu);
	RUN(only_while_enabled);
	RUN(costs_a_fraction_of_the_callback);
	RUN(the_price_is_what_a_probe_adds);
	RUN(every_function_has_its_own_count);
	RUN(modules_are_left_to_the_callback);
	RUN(other_kinds_of_session_use_the_callback);
	RUN(a_second_session_uses_the_callback);
	RUN(every_call_can_be_timed);
	RUN(times_are_those_of_the_callback);
	RUN(a_function_that_becomes_shared_has_no_times);
	RUN(a_call_whose_result_is_overridden_counts);
	RUN(bpf_comes_second);
	RUN(bpf_comes_first);
	return ktap_done();
}
