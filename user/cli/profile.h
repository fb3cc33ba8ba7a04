/* SPDX-License-Identifier: GPL-2.0 */
/* The report that "stat" and "report" share. */
#ifndef FNCOST_CLI_PROFILE_H
#define FNCOST_CLI_PROFILE_H

#include <stdbool.h>

#include "cli/output.h"
#include "recording/recording.h"
#include "util/error.h"

struct json_t;

struct profile_view {
	struct output output;
	bool per_cpu;
	const char *sort;	/* NULL for the default */
	unsigned int limit;	/* rows in a table of text; 0 for the default */
	struct json_t *extra;	/* more top-level JSON keys, or NULL; stays the caller's */
};

/* Find what can be found wrong before anything is measured. */
int cli_profile_check(const struct profile_view *view, struct error *err);
/* A recording that was read from a file is summarised first. */
int cli_profile_show(const struct recording *rec, const struct profile_view *view,
		     struct error *err);

#endif
