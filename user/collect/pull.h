/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a session's totals. */
#ifndef FNCOST_COLLECT_PULL_H
#define FNCOST_COLLECT_PULL_H

#include "collect/session.h"

/* All that @cpus have gathered since the session started; every CPU if the list is empty. */
int pull_totals(struct session *session, const struct cpulist *cpus, struct totals *totals,
		struct error *err);

#endif
