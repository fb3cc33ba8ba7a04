// SPDX-License-Identifier: GPL-2.0
/* The histogram of the time from wake-up to running: plant waits, and find them. */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "collect/sched/wakeups.h"
#include "ktap.h"
#include "lib/rig.h"

#define ROUNDS	200
#define HOLD_NS	300000

static void set_policy(int policy)
{
	struct sched_param param = { .sched_priority = policy == SCHED_FIFO };

	CHECK(!sched_setscheduler(0, policy, &param));
}

/* Wake a child on our CPU, and keep that from it for @hold_ns. It sleeps again before we do. */
static void wake_child(double hold_ns)
{
	int there[2], back[2];
	char byte = 0;
	pid_t child;

	if (!CHECK(!pipe(there) && !pipe(back)))
		return;
	set_policy(SCHED_FIFO);
	child = fork();
	if (!child) {
		close(there[1]);
		while (write(back[1], &byte, 1) == 1 && read(there[0], &byte, 1) == 1)
			;
		_exit(0);
	}
	for (int i = 0; read(back[0], &byte, 1) == 1 && i < ROUNDS; i++) {
		double until;

		CHECK_EQ(write(there[1], &byte, 1), 1);
		until = clock_now() + hold_ns * 1e-9;
		while (clock_now() < until)
			;
	}
	close(there[1]);
	CHECK(child_succeeds(child));
	set_policy(SCHED_OTHER);
	close(there[0]);
	close(back[0]);
	close(back[1]);
}

static struct schedstat *time_wakeups(const struct scope *scope, double hold_ns)
{
	struct schedstat *stat = schedstat_create();
	struct session session;
	struct error err;
	uint64_t lost;

	rig_pin((int)rig.cpus.nr - 1);
	rig_must(wakeups_start(&session, rig.link, scope, &err), &err);
	wake_child(hold_ns);
	rig_must(wakeups_read(&session, stat, &lost, &err), &err);
	session_stop(&session);
	rig_pin(-1);
	CHECK_EQ(lost, 0);
	return stat;
}

/* The wake-ups in the buckets that overlap the range. */
static double count(const struct schedstat *stat, double low_ns, double high_ns)
{
	double sum = 0;

	for (const struct wakeup_bucket *b = stat->wakeups; b < stat->wakeups + stat->nr_wakeups; b++)
		if ((double)b->high_ns > low_ns && (double)b->low_ns < high_ns)
			sum += (double)b->wakeups;
	return sum;
}

static void planted_waits_are_found(void)
{
	struct schedstat *stat = time_wakeups(&(struct scope){ .children = true }, HOLD_NS);

	/* The fork and the end of the pipe wake the child too. */
	CHECK_NEAR(count(stat, 0, INFINITY), ROUNDS + 2, 1);
	CHECK(count(stat, HOLD_NS, INFINITY) >= ROUNDS);
	for (const struct wakeup_bucket *b = stat->wakeups; b < stat->wakeups + stat->nr_wakeups; b++) {
		CHECK_EQ(b->cpu, rig.cpus.cpus[rig.cpus.nr - 1]);
		CHECK(b->sum_ns >= b->wakeups * b->low_ns && b->sum_ns < b->wakeups * b->high_ns);
	}
	schedstat_destroy(stat);
}

static void waits_are_as_long_as_planted(void)
{
	/* The way out of one system call and into the next is part of the wait. */
	double calls_ns = rig_has_lockdep() ? 200000 : 20000;

	if (!rig_clock_counts_instructions()) {
		ktap_skip("needs a clock that counts instructions");
		return;
	}
	for (int times = 1; times <= 4; times *= 4) {
		double hold_ns = times * HOLD_NS;
		struct schedstat *stat = time_wakeups(&(struct scope){ .children = true }, hold_ns);

		CHECK(count(stat, hold_ns, hold_ns + calls_ns) >= 0.95 * ROUNDS);
		schedstat_destroy(stat);
	}
}

static void other_cpus_are_left_out(void)
{
	struct scope scope = { .children = true, .cpus = { rig.cpus.cpus, 1 } };
	struct schedstat *stat;

	if (rig.cpus.nr < 2) {
		ktap_skip("needs two CPUs");
		return;
	}
	stat = time_wakeups(&scope, 0);
	CHECK_EQ(stat->nr_wakeups, 0);
	schedstat_destroy(stat);
}

static void misuse_is_refused(void)
{
	struct session session = { .link = rig.link };
	struct schedstat *stat = schedstat_create();
	struct error err;
	uint64_t lost;

	rig_must(session_create(&session, &(struct scope){}, &(struct session_config){}, &err), &err);
	CHECK_EQ(wakeups_read(&session, stat, &lost, &err), -EINVAL);
	CHECK_CONTAINS(err.msg, "does not time wake-ups");
	for (int again = 0; again < 2; again++)
		CHECK_EQ(netlink_call(rig.link,
				      session_request(&session, FNCOST_CMD_WAKEUPS_START, false), NULL,
				      NULL, &err), again ? -EBUSY : 0);
	CHECK_CONTAINS(err.msg, "already");
	session_stop(&session);
	CHECK_EQ(wakeups_read(&session, stat, &lost, &err), -ENOENT);
	schedstat_destroy(stat);
}

int main(void)
{
	rig_open();
	RUN(planted_waits_are_found);
	RUN(waits_are_as_long_as_planted);
	RUN(other_cpus_are_left_out);
	RUN(misuse_is_refused);
	return ktap_done();
}
