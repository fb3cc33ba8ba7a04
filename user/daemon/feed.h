/* SPDX-License-Identifier: GPL-2.0 */
/* An open source, and the recording that its windows arrive in. */
#ifndef FNCOST_DAEMON_FEED_H
#define FNCOST_DAEMON_FEED_H

#include "daemon/source.h"

/* What the next window is to be. */
struct order {
	enum phase phase;
	struct probes probes;
	double length_s;
};

struct feed {
	struct source *source;
	struct recording *rec;		/* NULL while it is closed */
	struct probe_set everything;
	size_t notes_shown;
};

/* Start afresh, with an empty recording. */
int feed_open(struct feed *feed, const struct recipe *recipe, struct error *err);
void feed_close(struct feed *feed);
/* Take the probes off, drop every window, and list the functions that there are now. */
int feed_reset(struct feed *feed, struct error *err);
struct order feed_survey_order(const struct feed *feed, double length_s);

/* The one that came last. */
struct run *feed_window(const struct feed *feed);
void feed_drop_window(struct feed *feed);
/* Whether the kernel used less than this much of one CPU in it, or nobody knows. */
bool feed_window_is_idle(const struct feed *feed, double min_load_pct);
/* Make its CPU time the kernel's alone, which is what costs and overheads are then parts of. */
void feed_leave_out_user_time(struct feed *feed);
void feed_log_notes(struct feed *feed);

#endif
