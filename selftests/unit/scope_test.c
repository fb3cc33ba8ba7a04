// SPDX-License-Identifier: GPL-2.0
/* The busy time between two readings. */
#include <math.h>

#include "collect/module/scope.h"
#include "ktap.h"

static double busy_until(double busy_s, unsigned long cpus)
{
	const struct cpu_time before = { .busy_s = 5, .cpus = 1 };
	const struct cpu_time after = { .busy_s = busy_s, .cpus = cpus };

	return cpu_time_between(&before, &after).busy_s;
}

static void is_the_difference(void)
{
	CHECK_NEAR(busy_until(5.25, 1), 0.25, 1e-12);
}

static void sleeping_cpus_read_zero(void)
{
	CHECK(busy_until(5 - 2e-6, 1) == 0);
}

static void what_left_or_was_not_read_is_missing(void)
{
	CHECK(isnan(busy_until(4.99, 1)));
	CHECK(isnan(busy_until(6, 2)));
	CHECK(isnan(busy_until(NAN, 1)));
}

/* Two CPUs were busy for 2 s, of which 0.2 s were stolen. */
static void steal_is_shared_out_and_taken_off(void)
{
	struct cpu_time after = { .busy_s = 0.5, .steal_s = 0.2, .cpus_busy_s = 2 };
	struct cpu_time used = cpu_time_between(&(struct cpu_time){}, &after);

	CHECK_NEAR(used.steal_s, 0.05, 1e-12);
	CHECK_NEAR(used.busy_s, 0.45, 1e-12);
	after.steal_s = 50;
	CHECK(cpu_time_between(&(struct cpu_time){}, &after).busy_s > 0);
}

int main(void)
{
	RUN(steal_is_shared_out_and_taken_off);
	RUN(is_the_difference);
	RUN(sleeping_cpus_read_zero);
	RUN(what_left_or_was_not_read_is_missing);
	return ktap_done();
}
