// SPDX-License-Identifier: GPL-2.0
#include "ktap.h"
#include "render/doc/axis.h"

/* The ticks of an axis of 400 pixels, between bars. */
static const char *ticks_of(struct axis axis, double low, double high)
{
	struct scale scale = scale_init(&axis, 0, 400);
	double ticks[MAX_TICKS];
	static char text[4096];
	char *end = stpcpy(text, "|");

	scale_include(&scale, low);
	scale_include(&scale, high);
	scale_finish(&scale, 60);
	CHECK(scale_pixel(&scale, low) >= 0 && scale_pixel(&scale, high) < 400);
	for (size_t i = 0, nr = scale_ticks(&scale, ticks); i < nr; i++)
		end = stpcpy(stpcpy(end, scale_format(&scale, ticks[i]).s), "|");
	return text;
}

static void ticks_are_round_and_distinct(void)
{
	CHECK_CONTAINS(ticks_of((struct axis){ .unit = AXIS_NS }, 1.0001e9, 1.0009e9),
		       "|1.0002 s|1.0004 s|1.0006 s|1.0008 s|");
	CHECK_CONTAINS(ticks_of((struct axis){ .unit = AXIS_CHANGE }, -6, 11), "|-5%|0|+5%|+10%|");
	CHECK_CONTAINS(ticks_of((struct axis){ .unit = AXIS_WHOLE }, 0, 2), "|0|1|2|");
	CHECK_CONTAINS(ticks_of((struct axis){}, 0, 45000), "|0|10k|20k|30k|40k|");
	CHECK_CONTAINS(ticks_of((struct axis){}, 7, 7), "|6.9|7.0|7.1|");
}

static void log_ticks_suit_the_range(void)
{
	struct axis axis = { .unit = AXIS_PERCENT, .log = true };

	CHECK_CONTAINS(ticks_of(axis, 0.4, 30), "|0.5%|1%|2%|5%|10%|20%|");
	CHECK_CONTAINS(ticks_of(axis, 0.001, 100), "|0.001%|0.01%|0.1%|1%|10%|100%|");
}

int main(void)
{
	RUN(ticks_are_round_and_distinct);
	RUN(log_ticks_suit_the_range);
	return ktap_done();
}
