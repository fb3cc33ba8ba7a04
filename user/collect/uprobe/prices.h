/* SPDX-License-Identifier: GPL-2.0 */
/* What uprobes cost here, measured on empty functions of this program. */
#ifndef FNCOST_COLLECT_UPROBE_PRICES_H
#define FNCOST_COLLECT_UPROBE_PRICES_H

#include "collect/module/api.h"

#define NR_OPENERS (FNCOST_OPENER_HINT + 1)

struct prices {
	/* All that a call takes longer, by its opener. Timing is NAN unless it was asked for. */
	double counted_ns[NR_OPENERS];
	double timed_ns[NR_OPENERS];
	struct session_charges charges;
};

/* For a session with the uprobes, the sampling and the events of @config. */
int prices_measure(struct prices *prices, struct netlink *link,
		   const struct session_config *config, struct error *err);

#endif
