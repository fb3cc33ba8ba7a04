/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DAEMON_CONFIG_H
#define FNCOST_DAEMON_CONFIG_H

#include "measure/api.h"

/* The strings point into @recipe, or are literals. */
struct daemon_config {
	struct recipe recipe;		/* every option, as it was given */
	struct settings settings;	/* those that other commands have too */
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

/* The options that are the keys of the file too. */
extern const struct opt config_options[];

struct daemon_config config_defaults(void);
/* From what was @typed, and the file at @path unless that is NULL. Clear it even on failure. */
int config_load(struct daemon_config *config, const struct recipe *typed, const char *path,
		struct error *err);
void config_clear(struct daemon_config *config);

#endif
