/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that spin or sleep on behalf of their caller: symptoms, not causes. */
#ifndef FNCOST_ANALYSIS_PROFILE_ROLE_H
#define FNCOST_ANALYSIS_PROFILE_ROLE_H

#include "recording/api.h"

enum role {
	ROLE_WORK,
	ROLE_DELAY,	/* a busy loop or a kprobe: the caller's CPU time */
	ROLE_PAUSE,	/* a sleep of a set length: the caller's own doing */
	ROLE_SPIN,	/* spins until a lock is free: the caller's waiting */
	ROLE_BLOCK,	/* may wait for its caller, but its CPU time is its own */
	ROLE_AWAIT,	/* the same, but called in order to wait, and not because of contention */
};

/* The role of each function of @rec, given which were @probed; for free(). */
enum role *roles_assign(const struct recording *rec, const bool *probed);
/* Whether it waits for a process to end, as fncost does. That takes as long as the run. */
bool role_waits_for_exit(const char *name);

#endif
