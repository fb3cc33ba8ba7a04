/* SPDX-License-Identifier: GPL-2.0 */
/* A recording of the figures that benchmarks reported elsewhere. Its runs have no time. */
#ifndef FNCOST_IMPORT_FIGURES_H
#define FNCOST_IMPORT_FIGURES_H

#include "recording/api.h"

/* Start with only @rec set, to an empty recording. */
struct figures {
	struct recording *rec;
	struct metric *traits;	/* of each of its metrics */
	struct names names;
	size_t boot;		/* the latest, and its first run */
	size_t first_run;
};

int figures_add_boot(struct figures *figures, const char *label, struct error *err);
/* Give the latest boot's run number @run, from 0, a figure. NAN is none. */
int figures_put(struct figures *figures, size_t run, const char *name, const struct metric *traits,
		double value, struct error *err);
/* Call it last, even after the error @ret, which it returns. A boot with no result has failed. */
int figures_finish(struct figures *figures, int ret, struct error *err);

#endif
