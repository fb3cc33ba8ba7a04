// SPDX-License-Identifier: GPL-2.0
#include "analysis/watch/cusum.h"
#include "ktap.h"

#define THRESHOLD_PCT 2

static const struct window_residual slower = { .change = 0.05, .noise = 0.002 };
/* A tick fell in user mode, and took 4 ms off a window with 12 ms of work. */
static const struct window_residual ticked = { .change = -0.4, .noise = 0.33 };

static void takes_persist_windows(void)
{
	for (unsigned int persist = 1; persist < 10; persist++) {
		struct cusum sum = {};

		for (unsigned int i = 0; i < persist; i++) {
			CHECK(!cusum_shifted(&sum));
			cusum_add(&sum, &slower, THRESHOLD_PCT, persist);
		}
		CHECK(cusum_shifted(&sum));
	}
}

static void a_noisy_window_costs_only_its_turn(void)
{
	const struct window_residual *windows[] = { &slower, &slower, &ticked, &slower, &slower };
	struct cusum sum = {};

	for (int i = 0; i < 5; i++) {
		CHECK(!cusum_shifted(&sum));
		cusum_add(&sum, windows[i], THRESHOLD_PCT, 4);
	}
	CHECK(cusum_shifted(&sum));
}

int main(void)
{
	RUN(takes_persist_windows);
	RUN(a_noisy_window_costs_only_its_turn);
	return ktap_done();
}
