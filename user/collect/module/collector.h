/* SPDX-License-Identifier: GPL-2.0 */
/* Readers that pull a session's totals in parallel, each its own CPUs over its own socket. */
#ifndef FNCOST_COLLECT_MODULE_COLLECTOR_H
#define FNCOST_COLLECT_MODULE_COLLECTOR_H

#include "collect/module/pull.h"

struct collector;

/*
 * @spec and @scope are as for threads_plan(). The CPUs in @apart, which may be
 * empty, are reported one by one as well. A lone reader that may run anywhere
 * is the caller itself. The others are threads, which take no signals.
 */
int collector_create(struct collector **collector, const struct pull_source *source,
		     const char *spec, const struct cpulist *scope, const struct cpulist *apart,
		     struct error *err);
/*
 * All that was gathered since @session started: the sum in @totals[0], and then
 * each CPU of @apart. They are all empty after an error. One caller at a time.
 */
int collector_pull(struct collector *collector, const struct session *session,
		   struct totals *totals, struct error *err);
/* @collector may be NULL. */
void collector_destroy(struct collector *collector);

#endif
