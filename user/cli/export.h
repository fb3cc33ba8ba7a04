/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_CLI_EXPORT_H
#define FNCOST_CLI_EXPORT_H

#include <stdio.h>

#include "recording/recording.h"

enum export_format { EXPORT_ANY, EXPORT_RUNS, EXPORT_COUNTERS, EXPORT_PROFILE, EXPORT_SERIES };

struct export_choice {
	enum export_format format;
	unsigned int phases;	/* a bit for each */
};

/* Fill in what is zero with what suits @rec, and check that there is something to write. */
int export_choose(struct export_choice *choice, const struct recording *rec, struct error *err);
/* Tells on stderr of the runs that it leaves out. */
void export_print(FILE *out, const struct recording *rec, const struct export_choice *choice);

#endif
