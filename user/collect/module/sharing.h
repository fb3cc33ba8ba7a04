/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that another tracer is attached to, as tracefs lists them. */
#ifndef FNCOST_COLLECT_MODULE_SHARING_H
#define FNCOST_COLLECT_MODULE_SHARING_H

#include "collect/module/session.h"
#include "recording/api.h"

/* Add to @shared the functions that have more tracers than @ours. */
int sharing_read(struct names *shared, long ours, struct error *err);
/* Note in @rec which of @sites are among @shared. */
void sharing_note(const struct names *shared, struct recording *rec, const struct site *sites,
		  size_t nr_sites);
/* Book as missed the samples of one run's @totals that hold another tracer's time. */
void sharing_miss_samples(const struct names *shared, const struct recording *rec,
			  struct totals *totals);

#endif
