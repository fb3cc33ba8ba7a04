/* SPDX-License-Identifier: GPL-2.0 */
/* An open source, and the recording that its windows arrive in. */
#ifndef FNCOST_DAEMON_WINDOWS_H
#define FNCOST_DAEMON_WINDOWS_H

#include "daemon/source.h"
#include "measure/api.h"

struct windows {
	struct source *source;
	struct recording *rec;		/* NULL while it is closed */
	struct probe_set everything;
	size_t notes_shown;
};

/* Start afresh, with an empty recording. */
int windows_open(struct windows *windows, const struct recipe *recipe, struct error *err);
void windows_close(struct windows *windows);
/* Take the probes off, drop every window, and list the functions that there are now. */
int windows_reset(struct windows *windows, struct error *err);

/* The one that came last. */
struct run *windows_last(const struct windows *windows);
/* Whether the kernel used less than this much of one CPU in it, or nobody knows. */
bool windows_last_is_idle(const struct windows *windows, double min_load_pct);
/* Make its CPU time the kernel's alone, which is what costs and overheads are then parts of. */
void windows_leave_out_user_time(struct windows *windows);
size_t windows_profile_runs(const struct windows *windows);
void windows_log_notes(struct windows *windows);

#endif
