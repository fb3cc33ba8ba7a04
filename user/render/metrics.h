/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_METRICS_H
#define FNCOST_RENDER_METRICS_H

#include <stdio.h>

#include "analysis/watch/api.h"

enum metrics_format {
	METRICS_OPENMETRICS,
	METRICS_PROMETHEUS,	/* the text format 0.0.4, which came before it */
};

const char *metrics_content_type(enum metrics_format format);
void metrics_render(FILE *out, const struct status *status, enum metrics_format format);

#endif
