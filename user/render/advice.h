/* SPDX-License-Identifier: GPL-2.0 */
/* The cause of an anomaly in a developer's words, and what to run next. */
#ifndef FNCOST_RENDER_ADVICE_H
#define FNCOST_RENDER_ADVICE_H

#include "analysis/diagnose/api.h"

struct advice {
	const char *key;	/* for scripts, such as "data_cache" */
	const char *title;
	const char *hint;	/* what usually lies behind it */
	struct strlist commands;
};

const char *advice_title(enum topic cause);
/* For a function that is anomalous, and not better. Clear the commands afterwards. */
struct advice advice_for(const struct diagnosis *d, const struct diagnosed_function *f);

#endif
