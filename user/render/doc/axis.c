// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/doc/axis.h"
#include "util/api.h"

#define ROOM 0.04
/* Beyond these a range would overflow, or be lost in rounding. */
#define LARGEST 1e300
#define NARROWEST 1e-9

struct scale scale_init(const struct axis *axis, double from, double to)
{
	return (struct scale){ axis, INFINITY, -INFINITY, from, to, 1 };
}

bool scale_takes(const struct scale *scale, double value)
{
	return isinf(value) || (fabs(value) < LARGEST && (value > 0 || !scale->axis->log));
}

void scale_include(struct scale *scale, double value)
{
	if (isinf(value))
		return;
	scale->min = fmin(scale->min, scale->axis->log ? log10(value) : value);
	scale->max = fmax(scale->max, scale->axis->log ? log10(value) : value);
}

/* The next of 1, 2, 5, 10... */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least))), digit = least / power;

	return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

void scale_finish(struct scale *scale, double pitch)
{
	const struct axis *axis = scale->axis;
	double size, room;

	if (scale->min > scale->max) {
		scale->min = 0;
		scale->max = 0;
	}
	size = fmax(fabs(scale->min), fabs(scale->max));
	room = ROOM * (scale->max - scale->min);
	if (axis->names) {
		scale->min = -0.5;
		scale->max = (double)axis->names->nr - 0.5;
	} else if (axis->log) {
		room = fmax(room, (1 - scale->max + scale->min) / 2);
		scale->min -= room;
		scale->max += room;
	} else if (room <= NARROWEST * size || room < 1 / LARGEST) {
		room = size > 1 / LARGEST ? ROOM * size : 1;
		scale->min -= size ? room : 0;
		scale->max += room;
	} else {
		/* Bars stand on the axis. */
		scale->min -= scale->min ? room : 0;
		scale->max += room;
	}
	scale->step = round_step((scale->max - scale->min) * pitch / fabs(scale->to - scale->from));
	if (axis->names || axis->unit == AXIS_WHOLE || (axis->log && scale->step > 0.5))
		scale->step = fmax(scale->step, 1);
}

double scale_pixel(const struct scale *scale, double value)
{
	if (isinf(value))
		return value < 0 ? scale->from : scale->to;
	if (scale->axis->log)
		value = log10(value);
	return scale->from +
	       (value - scale->min) / (scale->max - scale->min) * (scale->to - scale->from);
}

/* 1, 2, 5, 10, 20... */
static size_t fine_log_ticks(const struct scale *scale, double ticks[MAX_TICKS])
{
	static const double digits[] = { 1, 2, 5 };
	size_t nr = 0;

	for (size_t i = 0; i < MAX_TICKS; i++) {
		size_t decade = i / ARRAY_SIZE(digits);
		double tick = digits[i % ARRAY_SIZE(digits)] *
			      pow(10, floor(scale->min) + (double)decade);

		if (log10(tick) >= scale->min && log10(tick) <= scale->max)
			ticks[nr++] = tick;
	}
	return nr;
}

size_t scale_ticks(const struct scale *scale, double ticks[MAX_TICKS])
{
	double first = ceil(scale->min / scale->step);
	size_t nr = 0;

	if (scale->axis->log && scale->step < 1)
		return fine_log_ticks(scale, ticks);
	for (; nr < MAX_TICKS && (first + (double)nr) * scale->step <= scale->max; nr++) {
		ticks[nr] = (first + (double)nr) * scale->step;
		if (scale->axis->log)
			ticks[nr] = pow(10, ticks[nr]);
	}
	return nr;
}

struct text_number scale_format(const struct scale *scale, double tick)
{
	static const char *const numbers[] = { "", "k", "M", "G" };
	static const char *const times[] = { " ns", " us", " ms", " s" };
	enum axis_unit unit = scale->axis->unit;
	double size = scale->axis->log ? tick : fmax(fabs(scale->min), fabs(scale->max));
	double step = scale->axis->log ? tick : scale->step;
	bool percent = unit == AXIS_PERCENT || unit == AXIS_CHANGE;
	struct text_number text = { "0" };
	size_t power = 0;
	int decimals;

	while (!percent && size >= (unit == AXIS_NS ? 1e3 : 1e4) && power + 1 < ARRAY_SIZE(times)) {
		size /= 1000;
		step /= 1000;
		tick /= 1000;
		power++;
	}
	decimals = (int)fmax(0, ceil(-log10(step) - 1e-9));
	if (tick)
		snprintf(text.s, sizeof(text.s),
			 size >= 1e7 || decimals > 7 ? "%s%.*g%s" : "%s%.*f%s",
			 unit == AXIS_CHANGE && tick > 0 ? "+" : "",
			 size >= 1e7 || decimals > 7 ? 4 : decimals, tick,
			 percent ? "%" : (unit == AXIS_NS ? times : numbers)[power]);
	return text;
}
