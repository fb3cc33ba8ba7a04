/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings of one workload on one kernel, joined into one. */
#ifndef FNCOST_ANALYSIS_MERGE_H
#define FNCOST_ANALYSIS_MERGE_H

#include "recording/api.h"
#include "util/api.h"

/* Set the first three, with @rec empty, and leave the rest zero. */
struct merger {
	struct recording *rec;
	bool force;		/* past other kernels, other commands and repeated runs */
	bool boot_per_file;	/* no two files share a boot, whatever they call it */
	size_t nr_files;
	struct names runs;	/* a fingerprint of each */
	struct strlist warnings;
};

/* Move the runs and failures of @other to the end of the recording. After an error, discard both. */
int merger_add(struct merger *merger, struct recording *other, struct error *err);
/* Leaves the recording alone. */
void merger_clear(struct merger *merger);

#endif
