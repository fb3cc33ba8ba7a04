/* SPDX-License-Identifier: GPL-2.0 */
/* What the checks share. Each adds its findings, and returns an error only if it cannot run. */
#ifndef FNCOST_MEASURE_VERIFY_VERIFIER_H
#define FNCOST_MEASURE_VERIFY_VERIFIER_H

#include "measure/api.h"
#include "measure/verify/load.h"

struct verifier {
	struct findings *findings;
	struct recording *rec;
	struct meter_options options;
	struct meter meter;
	struct load load;
	unsigned int cpu;		/* to which this thread and the probes are bound */
	bool counts_instructions;	/* the clock does, so that to repeat a run tells little */
};

#define ok(v, name, ...) findings_add((v)->findings, name, FINDING_OK, NULL, __VA_ARGS__)
#define warn(v, name, ...) findings_add((v)->findings, name, FINDING_WARN, __VA_ARGS__)
#define fail(v, name, ...) findings_add((v)->findings, name, FINDING_FAIL, __VA_ARGS__)

/* Counts, times, events and stacks, each against what is known without the module. */
int verify_probes(struct verifier *v, struct error *err);
/* What probes cost when they are on hundreds of functions. */
int verify_overhead(struct verifier *v, struct error *err);
/* How much equal runs differ, and why. */
int verify_noise(struct verifier *v, struct error *err);

#endif
