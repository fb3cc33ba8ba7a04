/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a session's totals. */
#ifndef FNCOST_COLLECT_MODULE_PULL_H
#define FNCOST_COLLECT_MODULE_PULL_H

#include "collect/module/session.h"

/* All that @cpus have gathered since the session started; every CPU if the list is empty. */
int pull_totals(struct session *session, const struct cpulist *cpus, struct totals *totals,
		struct error *err);

/* Where readers get totals from: the module, or a simulation of it. */
struct pull_source {
	int (*open)(const struct pull_source *source, void **link, struct error *err);
	/* As pull_totals(). Different links are used at the same time. */
	int (*pull)(void *link, const struct session *session, const struct cpulist *cpus,
		    struct totals *totals, struct error *err);
	void (*close)(void *link);
};

extern const struct pull_source pull_from_module;

/* Where a bucket of the module's histograms starts. */
double pull_bucket_start_ns(uint32_t index);

#endif
