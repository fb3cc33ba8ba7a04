/* SPDX-License-Identifier: GPL-2.0 */
/* The report that "stat" and "report" share. */
#ifndef FNCOST_CLI_PROFILE_H
#define FNCOST_CLI_PROFILE_H

#include "recording/api.h"
#include "util/api.h"

struct json_t;

struct profile_view {
	bool per_cpu;
	const char *sort;	/* NULL for the default */
	struct json_t *extra;	/* more top-level JSON keys, or NULL; stays the caller's */
};

/* For a struct profile_view. */
extern const struct opt profile_options[];

/* Find what can be found wrong before anything is measured. */
int cli_profile_check(const struct profile_view *view, struct error *err);
/* A recording that was read from a file is summarised first. */
int cli_profile_show(const struct recording *rec, const struct profile_view *view,
		     struct error *err);

#endif
