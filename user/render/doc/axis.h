/* SPDX-License-Identifier: GPL-2.0 */
/* Where the values of an axis go, and its ticks. */
#ifndef FNCOST_RENDER_DOC_AXIS_H
#define FNCOST_RENDER_DOC_AXIS_H

#include "render/doc/plot.h"

#define MAX_TICKS 64

struct scale {
	const struct axis *axis;
	double min, max;	/* logarithms, on such an axis */
	double from, to;	/* their pixels */
	double step;		/* between ticks */
};

struct scale scale_init(const struct axis *axis, double from, double to);
/* Whether @value has a place. The infinities are the two ends. */
bool scale_takes(const struct scale *scale, double value);
void scale_include(struct scale *scale, double value);
/* Once all is included: leave some room, and put ticks at least @pitch pixels apart. */
void scale_finish(struct scale *scale, double pitch);
double scale_pixel(const struct scale *scale, double value);
/* Fill in @ticks, and return their number. */
size_t scale_ticks(const struct scale *scale, double ticks[MAX_TICKS]);
/* With enough digits to tell it from the next tick. */
struct text_number scale_format(const struct scale *scale, double tick);

#endif
