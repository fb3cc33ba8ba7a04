// SPDX-License-Identifier: GPL-2.0
/* The functions of programs are counted exactly and timed truly, and the programs come to no harm. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "collect/module/pull.h"
#include "ktap.h"
#include "lib/rig.h"
#include "measure/meter.h"
#include "uprobe_workload.h"

#define WORKLOAD	"uprobe_workload"
#define COPY		"/tmp/uprobe_copy"
#define BYSTANDERS	64
/* For each probe that a call holds: how long a uprobe takes to look up varies. */
#define PROBE_ERROR_NS	(rig_is_preempt_rt() ? 200 : 100)

static struct meter_options options;
static struct meter meter;
static struct recording *rec;
static struct error err;
static bool has_times, exact_times;
static unsigned char leap_unpatched[4];

/* One meter serves every test, since reading the kernel's symbols is slow. */
static int try_run(const char *filter, bool sampling, const char *command)
{
	struct run run = run_init(PHASE_SURVEY);
	struct strlist patterns = {};
	struct probe_set set = {};
	int ret;

	strlist_clear(&rec->recipe.command);
	strlist_split(&rec->recipe.command, command, '|');
	strlist_add(&patterns, filter);
	ret = catalog_select(&meter.catalog, &patterns, rec, &set, &err) ?:
	      meter_run(&meter, &(struct probes){ .set = &set, .sampling = sampling },
			&rec->recipe.command, &run, &err);
	meter_detach(&meter);
	strlist_clear(&patterns);
	free(set.functions);
	return ret;
}

static const struct run *measure(const char *filter, bool sampling, const char *command)
{
	rig_must(try_run(filter, sampling, command), &err);
	return &rec->runs[rec->nr_runs - 1];
}

static uint32_t function(const char *name)
{
	return (uint32_t)recording_find_function(rec, name);
}

static double calls(const struct run *run, const char *name)
{
	return totals_calls(&run->totals, function(name));
}

static struct sample sample(const struct run *run, const char *name)
{
	const struct sample *found = totals_sample(&run->totals, function(name));

	return found ? *found : (struct sample){};
}

static double self_ns(const struct run *run, const char *name)
{
	return sample(run, name).self[Q_CPU_NS].sum / sample(run, name).weight;
}

static void check_ledger(const struct ledger *ledger, enum loss loss, int64_t lost)
{
	CHECK_EQ(ledger->entries, ledger->exits + ledger->in_flight + ledger_lost(ledger));
	CHECK_EQ(ledger->lost[loss], lost);
	CHECK_EQ(ledger_lost(ledger), lost);
}

static void threads_are_counted_and_timed(void)
{
	const struct run *run = measure(WORKLOAD ":app_*", true, WORKLOAD "|threads|200");
	const struct edge *edges;
	size_t nr;

	CHECK_EQ(calls(run, "app_parent"), THREADS * 200);
	CHECK_EQ(calls(run, "app_leaf"), THREADS * 600);
	CHECK_EQ(sample(run, "app_leaf").samples, THREADS * 600);
	check_ledger(&run->totals.ledger, LOSS_NO_FRAME, 0);
	edges = totals_edges(&run->totals, function("app_jumper"), &nr);
	CHECK(nr == 1 && edges->callee == function("app_leaf") && edges->calls == THREADS * 200);
	/* What cannot be right has to be missing. */
	CHECK_EQ(!isnan(self_ns(run, "app_leaf")), has_times);
	CHECK_EQ(!!sample(run, "app_leaf").nr_buckets, has_times);
	if (!exact_times)
		return;
	rig_set_others_online(false);
	run = measure(WORKLOAD ":app_*", true, WORKLOAD "|threads|200");
	rig_set_others_online(true);
	printf("# self ns: leaf %.0f, jumper %.0f, parent %.0f; a timed call costs %.0f\n",
	       self_ns(run, "app_leaf"), self_ns(run, "app_jumper"), self_ns(run, "app_parent"),
	       meter.uprobes.prices.timed_ns[FNCOST_OPENER_EMULATED]);
	CHECK_NEAR(self_ns(run, "app_leaf"), LEAF_NS, PROBE_ERROR_NS);
	CHECK_NEAR(self_ns(run, "app_jumper"), JUMPER_NS, 2 * PROBE_ERROR_NS);
	CHECK_NEAR(self_ns(run, "app_parent"), PARENT_NS, 4 * PROBE_ERROR_NS);
}

static void overhead_is_what_the_probes_take(void)
{
	double ns = 1000 * (PARENT_NS + JUMPER_NS + 3 * LEAF_NS), added_s;
	const struct run *run;

	if (!rig_clock_counts_instructions()) {
		ktap_skip("needs a clock that counts instructions");
		return;
	}
	rig_set_others_online(false);
	added_s = -measure(WORKLOAD ":app_*", false, WORKLOAD "|calls|0")->wall_s - ns * 1e-9;
	run = measure(WORKLOAD ":app_*", false, WORKLOAD "|calls|1000");
	rig_set_others_online(true);
	added_s += run->wall_s;
	printf("# counting costs %.0f ns, or %.0f if stepped; %.2f ms claimed, %.2f ms added\n",
	       meter.uprobes.prices.counted_ns[FNCOST_OPENER_EMULATED],
	       meter.uprobes.prices.counted_ns[FNCOST_OPENER_STEPPED], 1e3 * run->probe_s,
	       1e3 * added_s);
	CHECK_NEAR(run->probe_s, added_s, 0.1 * added_s);
	CHECK_EQ(run->totals.nr_samples, 0);
}

static void fork_and_exec_are_followed(void)
{
	const struct run *run = measure(WORKLOAD ":app_*", true, WORKLOAD "|fork|10");

	CHECK_EQ(sample(run, "app_parent").samples, 20);
	CHECK_EQ(sample(run, "app_fork").samples, 1);
	check_ledger(&run->totals.ledger, LOSS_TASK_EXITED, 0);

	run = measure(WORKLOAD ":app_*", true, WORKLOAD "|exec|10");
	CHECK_EQ(sample(run, "app_parent").samples, 10);
	check_ledger(&run->totals.ledger, LOSS_TASK_EXITED, 1);
}

static void deep_recursion_is_counted_once(void)
{
	const struct run *run = measure(WORKLOAD ":app_recurse", true, WORKLOAD "|recurse|64");
	struct sample s = sample(run, "app_recurse");

	CHECK_EQ(s.samples, 64);
	CHECK(!has_times || s.inclusive[Q_CPU_NS].sum == s.self[Q_CPU_NS].sum);
}

/*
 * Pitfall: averaging what is left after losses.
 * The 64th call would hold the time of all the deeper ones, and the mean would be ten times off.
 */
static void deeper_recursion_has_no_times(void)
{
	const struct run *run = measure(WORKLOAD ":app_recurse", true, WORKLOAD "|recurse|640");

	CHECK_EQ(calls(run, "app_recurse"), 640);
	check_ledger(&run->totals.ledger, LOSS_NO_FRAME, 640 - 64);
	CHECK(!run->totals.nr_samples && !run->totals.nr_edges);
	CHECK_CONTAINS(rec->notes.items[rec->notes.nr - 1], "could not be timed");
}

static void sleep_is_not_cpu_time(void)
{
	struct sample s = sample(measure(WORKLOAD ":app_sleep", true, WORKLOAD "|sleep|1"),
				 "app_sleep");
	double off_cpu_ns = s.self[Q_SLEEP_NS].sum + s.self[Q_WAIT_NS].sum;

	CHECK(!has_times || s.self[Q_CPU_NS].sum + off_cpu_ns > 0.5 * SLEEP_NS);
	CHECK(!rig_clock_counts_instructions() || off_cpu_ns > 0.5 * SLEEP_NS);
	CHECK(!exact_times || s.self[Q_CPU_NS].sum < 0.05 * SLEEP_NS);
}

/* This process calls malloc() too, and is no part of the command. */
static void library_and_kernel_in_one_run(void)
{
	const struct run *run = measure("libc.so.6:malloc,__task_pid_nr_ns", true,
					WORKLOAD "|malloc|500");

	CHECK_NEAR(calls(run, "malloc"), 501, 1);
	CHECK_EQ(sample(run, "malloc").samples, calls(run, "malloc"));
	CHECK(calls(run, "__task_pid_nr_ns") >= 500 && sample(run, "__task_pid_nr_ns").samples);
	check_ledger(&run->totals.ledger, LOSS_NO_FRAME, 0);
}

static void a_probed_file_stays_as_it_is(void)
{
	CHECK_EQ(rig_shell("cp $(command -v " WORKLOAD ") " COPY), 0);
	CHECK_EQ(try_run(COPY ":main", false, "sh|-c|! (echo >>" COPY ") 2>/dev/null"), 0);
	CHECK_EQ(try_run(COPY ":main", false, "sh|-c|cp " COPY " " COPY "2; mv " COPY "2 " COPY),
		 -ESTALE);
	CHECK_CONTAINS(err.msg, COPY " was replaced while it was being measured");
	unlink(COPY);
}

static jmp_buf landing;

static __attribute__((noinline, used)) void leap(bool away)
{
	if (away)
		longjmp(landing, 1);
}

/* The tool hooks no such return, but another client may. */
static void longjmp_past_a_hook_is_a_loss(void)
{
	struct session_uprobe uprobe = { .request.timed = true };
	struct session_config config = { .sampling = true, .uprobes = &uprobe, .nr_uprobes = 1 };
	struct session session;
	struct site site = {};
	struct totals totals;
	struct binary self;

	rig_must(binary_open(&self, "/proc/self/exe", &err), &err);
	uprobe.fd = self.elf->image.fd;
	uprobe.request.offset = (uint64_t)elf_file_find(self.elf, "leap")->file_offset;
	rig_must(session_start(&session, meter.link, &options.scope, &config, &site, 1, &err) ?:
		 session_enable(&session, true, &err), &err);
	for (volatile int i = 0; i < 100; i++)
		if (!setjmp(landing))
			leap(i % 2 == 0);
	rig_must(pull_totals(&session, &options.scope.cpus, &totals, &err), &err);
	CHECK_EQ(totals_calls(&totals, 0), 100);
	CHECK_EQ(totals.ledger.exits, 50);
	check_ledger(&totals.ledger, LOSS_UNBALANCED, 50);
	totals_clear(&totals);
	session_stop(&session);
	binary_close(&self);
}

static bool leap_is_patched(void)
{
	return memcmp((const void *)leap, leap_unpatched, sizeof(leap_unpatched)) != 0;
}

static bool leap_gets_restored(void)
{
	for (int i = 0; i < 500 && leap_is_patched(); i++)
		usleep(10000);
	return !leap_is_patched();
}

/* In a child, which needs a socket of its own. */
static void probe_leap(struct session *session, struct site *site)
{
	struct session_uprobe uprobe = {};
	struct session_config config = { .uprobes = &uprobe, .nr_uprobes = 1 };
	struct netlink *link;
	struct binary self;

	rig_must(binary_open(&self, "/proc/self/exe", &err), &err);
	uprobe.fd = self.elf->image.fd;
	uprobe.request.offset = (uint64_t)elf_file_find(self.elf, "leap")->file_offset;
	rig_must(kernel_open(&link, &err) ?:
		 session_start(session, link, &options.scope, &config, site, 1, &err), &err);
}

static void wait_to_be_killed(void)
{
	for (;;)
		pause();
}

static void killed_while_detaching(void)
{
	for (unsigned int delay_us = 10; delay_us <= 10000; delay_us *= 4) {
		struct session session;
		struct site site = {};
		pid_t child = fork();
		int status;

		if (!child) {
			probe_leap(&session, &site);
			if (!leap_is_patched())
				_exit(1);
			ualarm(delay_us, 0);
			session_stop(&session);
			wait_to_be_killed();
		}
		CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
		CHECK(leap_gets_restored());
	}
}

static void kill_at_breakpoint(pid_t client)
{
	rig_pin(0);
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	kill(client, SIGCONT);
	for (int i = 0; i < 100000 && !leap_is_patched(); i++)
		usleep(200);
	if (!leap_is_patched())
		_exit(2);
	kill(client, SIGKILL);
	_exit(!leap_gets_restored());
}

/* The kernel patches one process after another. The middle one kills the client at its turn. */
static void killed_while_attaching(void)
{
	pid_t client = fork(), bystanders[BYSTANDERS], *killer = &bystanders[BYSTANDERS / 2];
	struct session session;
	struct site site = {};
	int status;

	if (!client) {
		rig_pin(0);
		raise(SIGSTOP);
		probe_leap(&session, &site);
		wait_to_be_killed();
	}
	CHECK_EQ(waitpid(client, NULL, WUNTRACED), client);
	for (pid_t *pid = bystanders; pid < bystanders + BYSTANDERS; pid++) {
		*pid = fork();
		if (!*pid && pid == killer && !raise(SIGSTOP))
			kill_at_breakpoint(client);
		if (!*pid)
			wait_to_be_killed();
	}
	CHECK_EQ(waitpid(*killer, NULL, WUNTRACED), *killer);
	kill(*killer, SIGCONT);
	CHECK_EQ(waitpid(*killer, &status, 0), *killer);
	CHECK_EQ(status, 0);
	*killer = client;
	for (int i = 0; i < BYSTANDERS; i++)
		if (bystanders[i] > 0 && !kill(bystanders[i], SIGKILL))
			waitpid(bystanders[i], NULL, 0);
	CHECK(leap_gets_restored());
}

/*
 * Forks until the breakpoint is there. The fork that is under way then holds the attaching up,
 * which goes on as soon as the memory is copied. The child looks once that has ended.
 */
static void fork_until_patched(int attached)
{
	int status, failures = 0;
	char byte;

	sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){});
	while (!leap_is_patched())
		if (!fork())
			_exit(read(attached, &byte, 1) || !leap_is_patched());
	while (wait(&status) > 0)
		failures += !!status;
	_exit(!!failures);
}

static void child_of_a_fork_during_attach(void)
{
	struct session_uprobe uprobe = {};
	struct session_config config = { .uprobes = &uprobe, .nr_uprobes = 1 };
	struct binary self;

	rig_must(binary_open(&self, "/proc/self/exe", &err), &err);
	uprobe.fd = self.elf->image.fd;
	uprobe.request.offset = (uint64_t)elf_file_find(self.elf, "leap")->file_offset;
	rig_set_others_online(false);
	for (int round = 0; round < 4; round++) {
		struct scope tree = {};
		struct session session;
		struct site site = {};
		int attached[2];

		CHECK_EQ(pipe(attached), 0);
		tree.pid = fork();
		if (!tree.pid && !close(attached[1]))
			fork_until_patched(attached[0]);
		rig_must(session_start(&session, meter.link, &tree, &config, &site, 1, &err), &err);
		close(attached[0]);
		close(attached[1]);
		CHECK(child_succeeds(tree.pid));
		session_stop(&session);
	}
	rig_set_others_online(true);
	binary_close(&self);
}

/* Two paths lead to one file where an overlay or a bind mount lies over it. */
static void one_offset_is_probed_once(void)
{
	struct session_uprobe uprobes[2] = {};
	struct session_config config = { .uprobes = uprobes, .nr_uprobes = 2 };
	struct site sites[2] = {};
	struct session session;
	struct binary self;

	rig_must(binary_open(&self, "/proc/self/exe", &err), &err);
	uprobes[0].fd = self.elf->image.fd;
	uprobes[0].request.offset = (uint64_t)elf_file_find(self.elf, "leap")->file_offset;
	uprobes[1] = uprobes[0];
	uprobes[1].fd = open("/proc/self/exe", O_RDONLY);
	rig_must(session_start(&session, meter.link, &options.scope, &config, sites, 2, &err), &err);
	CHECK(site_counted(&sites[0]));
	CHECK_EQ(sites[1].state, FNCOST_SITE_STATE_DUPLICATE);
	session_stop(&session);
	close(uprobes[1].fd);
	binary_close(&self);
}

/* The other session's handler would be timed as a part of the call. */
static void shared_uprobe_has_counts_and_no_times(void)
{
	struct recording *their_rec = recording_create();
	char *filter = WORKLOAD ":app_leaf";
	struct probe_set set = {};
	const struct run *run;
	struct meter other;

	rig_must(meter_open(&other, &options, NULL, their_rec, &err) ?:
		 catalog_select(&other.catalog, &(struct strlist){ &filter, 1 }, their_rec, &set, &err) ?:
		 meter_begin(&other, &(struct probes){ .set = &set }, &err), &err);
	run = measure(filter, true, WORKLOAD "|calls|100");
	CHECK_EQ(calls(run, "app_leaf"), 300);
	CHECK(isnan(self_ns(run, "app_leaf")));
	meter_close(&other);
	recording_destroy(their_rec);
	free(set.functions);
}

static void refused(int fd, struct fncost_uprobe request, int code, const char *why)
{
	struct session_uprobe uprobe = { fd, request };
	struct session_config config = { .uprobes = &uprobe, .nr_uprobes = 1 };
	struct session session;
	struct site site = {};

	CHECK_EQ(session_start(&session, meter.link, &options.scope, &config, &site, 1, &err), -code);
	CHECK_CONTAINS(err.msg, why);
}

static void set_admin(bool on)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2];

	syscall(SYS_capget, &header, data);
	data[0].effective = data[0].permitted & ~(on ? 0 : 1U << CAP_SYS_ADMIN);
	syscall(SYS_capset, &header, data);
}

static void bad_uprobes_are_refused(void)
{
	int writer = open(COPY, O_WRONLY | O_CREAT | O_TRUNC, 0600), fd = open(COPY, O_RDONLY);
	int directory = open("/", O_RDONLY);

	CHECK_EQ(write(writer, "12345678", 8), 8);
	refused(999, (struct fncost_uprobe){}, EBADF, "not open");
	refused(directory, (struct fncost_uprobe){}, EINVAL, "regular file");
	refused(writer, (struct fncost_uprobe){}, EINVAL, "for reading");
	refused(fd, (struct fncost_uprobe){}, ETXTBSY, "being written");
	close(writer);
	refused(fd, (struct fncost_uprobe){ .offset = 8 }, EINVAL, "past the end");
	refused(fd, (struct fncost_uprobe){ .offset = UINT64_MAX }, EINVAL, "past the end");
	refused(fd, (struct fncost_uprobe){ .opener = 3 }, EINVAL, "unknown opener");
	set_admin(false);
	refused(fd, (struct fncost_uprobe){}, EPERM, "CAP_SYS_ADMIN");
	set_admin(true);
	close(directory);
	close(fd);
	unlink(COPY);
}

int main(void)
{
#if !defined(__x86_64__) && !defined(__aarch64__)
	puts("KTAP version 1\n1..0 # SKIP programs can be probed on x86-64 and arm64 only");
	return 4;
#endif
	rig_open();
	has_times = rig_shell("zcat /proc/config.gz 2>&1 | grep -Eq '_(KASAN|DEBUG_KMEMLEAK)=y'");
	exact_times = has_times && rig_clock_counts_instructions();
	interrupt_defer();
	rec = recording_create();
	rig_must(meter_open(&meter, &options, NULL, rec, &err), &err);
	memcpy(leap_unpatched, (const void *)leap, sizeof(leap_unpatched));
	RUN(threads_are_counted_and_timed);
	RUN(overhead_is_what_the_probes_take);
	RUN(fork_and_exec_are_followed);
	RUN(deep_recursion_is_counted_once);
	RUN(deeper_recursion_has_no_times);
	RUN(sleep_is_not_cpu_time);
	RUN(library_and_kernel_in_one_run);
	RUN(longjmp_past_a_hook_is_a_loss);
	RUN(killed_while_detaching);
	RUN(killed_while_attaching);
	RUN(child_of_a_fork_during_attach);
	RUN(one_offset_is_probed_once);
	RUN(shared_uprobe_has_counts_and_no_times);
	RUN(bad_uprobes_are_refused);
	/* Last, since the meter refuses to go on after it. */
	RUN(a_probed_file_stays_as_it_is);
	meter_close(&meter);
	return ktap_done();
}
