/* SPDX-License-Identifier: GPL-2.0 */
/* The session that probes a meter's application functions, beside the one for the kernel's. */
#ifndef FNCOST_MEASURE_UPROBES_H
#define FNCOST_MEASURE_UPROBES_H

#include "collect/uprobe/api.h"
#include "measure/catalog.h"

struct uprobes {
	struct session session;		/* its id is 0 if there is none */
	struct session_uprobe *requests;
	size_t nr;			/* the first sites are these */
	struct prices prices;
	struct session_config priced;	/* what the prices are for */
	bool has_prices;
};

/*
 * Attach the application functions of @set, if it has any. Unless the recipe
 * of @rec says whose calls to count, they are those of its command.
 */
int uprobes_attach(struct uprobes *uprobes, struct netlink *link, const struct catalog *catalog,
		   struct recording *rec, const struct probe_set *set, const struct scope *scope,
		   const struct session_config *config, struct error *err);
/* What the probes added to the calls in @totals. */
double uprobes_cost_s(const struct uprobes *uprobes, const struct totals *totals);
void uprobes_detach(struct uprobes *uprobes);

#endif
