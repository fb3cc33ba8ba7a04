/* SPDX-License-Identifier: GPL-2.0 */
/* What is run in a boot, and what comes back from it. */
#ifndef FNCOST_LAB_JOB_H
#define FNCOST_LAB_JOB_H

#include "lab/lab.h"

/* One "fncost record". */
struct job_step {
	size_t workload;	/* its index in the lab's options */
	/* These are as for that command, and may be NULL. */
	const struct recording *like;
	const struct recording *suspects;
	struct recording *result;	/* for the caller to destroy; its path is in the cache */
};

struct job {
	struct kernel *kernel;
	const char *cmdline;	/* besides that of all boots; or NULL */
	const char *name;	/* of its files, and unique within the question */
	const char *title;	/* for the progress */
	struct job_step *steps;
	size_t nr_steps;
	bool no_causes;
};

/* Build, boot and record, unless an earlier attempt has. Even a failure may leave results. */
int job_record(struct lab *lab, const struct job *job, struct error *err);
/* The words of the commands and of --setup that may name a file or a program. */
struct strlist job_words(const struct lab_options *options);
/* Add all that says what the workloads are. */
void job_digest_workloads(struct strlist *words, const struct lab_options *options);

#endif
