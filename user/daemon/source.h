/* SPDX-License-Identifier: GPL-2.0 */
/* Where windows come from. */
#ifndef FNCOST_DAEMON_SOURCE_H
#define FNCOST_DAEMON_SOURCE_H

#include "measure/api.h"

struct source {
	/* Add this boot to @rec, which is empty. Close the source even if this fails. */
	int (*open)(struct source *source, struct recording *rec, struct error *err);
	/* Add every function that can be probed now to the recording and to @set. */
	int (*list)(struct source *source, struct probe_set *set, struct error *err);
	/* With the same probes, a model window starts where the last one ended. */
	int (*begin)(struct source *source, const struct probes *probes, struct error *err);
	/* Add a run, whose time_s is the kernel's CPU time and whose cpu_s has user time too. */
	int (*end)(struct source *source, enum phase phase, struct error *err);
	void (*detach)(struct source *source);
	void (*close)(struct source *source);
	bool can_profile;	/* once it is open */
};

#endif
