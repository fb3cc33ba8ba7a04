/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DAEMON_CONFIG_H
#define FNCOST_DAEMON_CONFIG_H

#include "recording/recording.h"
#include "util/error.h"

/* The strings point into @recipe, or are literals. */
struct daemon_config {
	struct recipe recipe;		/* every option, as it was given */
	const char *state;
	const char *listen;		/* or NULL, like the next */
	const char *on_alert;
	double interval_s;
	double survey_interval_s;
	double threshold_pct;
	double budget_pct;
	double min_load_pct;		/* of one CPU, in the kernel */
	unsigned int survey_windows;
	unsigned int learn_windows;
	unsigned int persist;
	unsigned int history;
};

struct daemon_config config_defaults(void);
/* Add each "KEY = VALUE" line of the file to @options. */
int config_read(const char *path, struct facts *options, struct error *err);

#endif
