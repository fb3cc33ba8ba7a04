// SPDX-License-Identifier: GPL-2.0
/* Guests give the other answer: see kernel/workload_test.sh. */
#include "collect/interrupt.h"
#include "collect/machine/icount.h"
#include "ktap.h"

static void hardware_counts_no_instructions(void)
{
	for (int i = 0; i < 20; i++)
		CHECK(!icount_detect(clock_now));
}

static double stopped(void)
{
	return 1;
}

/* The worst case of a coarse clock: whatever is timed takes one step. */
static double stepping(void)
{
	static double now;

	return now += 0.004;
}

static void a_coarse_clock_counts_none(void)
{
	CHECK(!icount_detect(stopped));
	CHECK(!icount_detect(stepping));
}

int main(void)
{
	RUN(hardware_counts_no_instructions);
	RUN(a_coarse_clock_counts_none);
	return ktap_done();
}
