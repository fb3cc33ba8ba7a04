// SPDX-License-Identifier: GPL-2.0
#include "analysis/watch/window_model.h"
#include "ktap.h"

/* As learnt from windows of 10 to 20 ms. */
static const struct window_term work = { 0, 1e-6, { 1e4, 2e4 }, { 1e6, 1e6 } };
static const struct window_term follower = { 1, 0, { 1e4, 2e4 }, { 1e6, 1e6 } };
static const struct window_term background = { 1, 0, { 1e4, 1e4 }, { 5e5, 1e6 } };
static const struct window_term erratic = { 1, 0, { 0, 2e4 }, { 0, 1e6 } };

/* In a window with 60 ms of work. */
static bool is_familiar(const struct window_term *term, double calls)
{
	struct window_term terms[] = { work, *term };
	struct count counts[] = { { 0, 6e4 }, { 1, calls } };
	const struct window_model e = {
		.terms = terms, .nr = 2, .wall_s = 1, .load_s = { 0.01, 0.02 },
		.noise = 0.002, .windows = 50,
	};
	struct run window = run_init(PHASE_MODEL);

	window.wall_s = 1;
	window.time_s = 0.06;
	window.totals.counts = counts;
	window.totals.nr_counts = 2;
	return window_model_residual(&e, &window, 0, 0.004).load == LOAD_FAMILIAR;
}

static void a_steady_function_may_stray_by_a_quarter(void)
{
	CHECK(is_familiar(&follower, 7.4e4));
	CHECK(!is_familiar(&follower, 7.8e4));
	CHECK(is_familiar(&background, 1e4));
	CHECK(!is_familiar(&background, 7.8e4));
	CHECK(!is_familiar(&background, 7e3));
}

static void an_erratic_one_by_as_much_as_it_varied(void)
{
	CHECK(is_familiar(&erratic, 0));
	CHECK(is_familiar(&erratic, 11.9e4));
	CHECK(!is_familiar(&erratic, 12.5e4));
}

int main(void)
{
	RUN(a_steady_function_may_stray_by_a_quarter);
	RUN(an_erratic_one_by_as_much_as_it_varied);
	return ktap_done();
}
