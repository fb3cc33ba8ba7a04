/* SPDX-License-Identifier: GPL-2.0 */
/* What is run in a boot, and what comes back from it. */
#ifndef FNCOST_LAB_JOB_H
#define FNCOST_LAB_JOB_H

#include "lab/lab.h"

struct job {
	struct kernel *kernel;
	const char *cmdline;	/* besides that of all boots; or NULL */
	const char *name;	/* of its files, and unique within the question */
	const char *title;	/* for the progress */
	/* These are as for "fncost record", and may be NULL. */
	const struct recording *like;
	const struct recording *suspects;
	bool no_causes;
};

/* Build, boot and record, unless an earlier attempt has. The recording's path is in the cache. */
int job_record(struct lab *lab, const struct job *job, struct recording **rec, struct error *err);
/* The words of the command and of --setup that may name a file or a program. */
struct strlist job_words(const struct lab_options *options);
/* Add all that says what the workload is. */
void job_digest_workload(struct strlist *words, const struct lab_options *options);

#endif
