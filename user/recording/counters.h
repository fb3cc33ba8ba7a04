/* SPDX-License-Identifier: GPL-2.0 */
/* What each function cost in each run, as a plain table with any number of events. */
#ifndef FNCOST_RECORDING_COUNTERS_H
#define FNCOST_RECORDING_COUNTERS_H

#include "recording/recording.h"
#include "util/api.h"

/*
 * The figures are totals over the row's calls, and NAN where not measured. A
 * run may have several rows for one function.
 */
struct counters_row {
	size_t run;		/* index in runs */
	size_t function;	/* index in functions */
	double calls;		/* 1 if the file does not count them */
	double time_ns;
	double self_ns;
	double variance_ns2;	/* of the time of one call */
	double *events;		/* a value for each of events; it may be negative */
};

struct counters {
	struct names runs;	/* labels, in the order of their first rows */
	struct names functions;
	struct strlist events;	/* "self_E" beside "E" is that event without callees */
	struct strlist notes;
	struct counters_row *rows;
	size_t nr_rows;
};

/* A row with nothing measured, valid until the next is added. Name the events first. */
struct counters_row *counters_add_row(struct counters *counters, const char *run,
				      const char *function);
void counters_clear(struct counters *counters);

/*
 * Fill the empty @rec with a model run for each label. Its time is the sum of
 * its functions' self times. Events that it has no slot for go in further runs:
 * see run_is_continuation().
 */
void counters_to_recording(const struct counters *counters, struct recording *rec);
/* The runs of @phase, with samples scaled up to their functions' calls. */
void counters_from_recording(struct counters *counters, const struct recording *rec,
			     enum phase phase);
/* The phase that tells most about each function. */
enum phase counters_best_phase(const struct recording *rec);

#endif
