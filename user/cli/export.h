/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_CLI_EXPORT_H
#define FNCOST_CLI_EXPORT_H

#include "recording/api.h"

enum export_format { EXPORT_ANY, EXPORT_RUNS, EXPORT_COUNTERS, EXPORT_PROFILE, EXPORT_SERIES };

struct export_choice {
	enum export_format format;
	unsigned int phases;	/* a bit for each */
};

/* What is zero in @choice follows from @rec. Tells on stderr of the runs that it leaves out. */
int export_write(const char *path, const struct recording *rec, struct export_choice choice,
		 struct error *err);

#endif
