/* SPDX-License-Identifier: GPL-2.0 */
/* The daemon's file: a recording of the baseline's runs, and then of the latest windows. */
#ifndef FNCOST_DAEMON_STATE_H
#define FNCOST_DAEMON_STATE_H

#include "analysis/runs/api.h"
#include "analysis/watch/api.h"
#include "recording/db/api.h"

struct state {
	char *path;
	int lock_fd;
	struct store *store;
	struct recording *rec;	/* NULL until there is a baseline */
	size_t nr_baseline;	/* runs */
	double unsaved_s;	/* of windows */
};

/* Lock the file and read it, if it exists. Close the state even if this fails. */
int state_open(struct state *state, const char *path, struct error *err);
/*
 * Make the runs of @learnt the baseline. A mean model window had @user_s of user
 * time besides. The file is the old one until the new is whole.
 */
int state_replace(struct state *state, struct recording *learnt, double user_s, struct error *err);
int state_save(struct state *state, struct error *err);
void state_close(struct state *state);

/* The windows that the model is fitted to. They move when a window or a boot is added. */
struct runs state_baseline(const struct state *state);
/* As it was given to state_replace(); 0 if the file does not say. */
double state_user_s(const struct state *state);
/* Make @boot the one that windows and alerts belong to. */
void state_enter_boot(struct state *state, const struct boot *boot);
/* Takes over @window, and drops old ones to keep to @limit. */
void state_add_window(struct state *state, struct run *window, double change_pct, size_t limit);
/* What this boot's luck adds to the model, as a log ratio; NAN until that is known. */
double state_boot_level(const struct state *state);
void state_set_boot_level(struct state *state, double level);
/* Whether this boot is of the baseline's build, with its command line. */
bool state_same_kernel(const struct state *state);
void state_set_alert(struct state *state, const struct alert *alert);
void state_get_alert(const struct state *state, struct alert *alert);

#endif
