/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a recording's metrics mean. A metric is spelt NAME or NAME[WORD ...], in
 * a CSV heading after "metric:" and in --metric. The words are a direction
 * ("lower", "higher"), a role ("score", "rate", "tail", "work", "info") and a unit.
 */
#ifndef FNCOST_RECORDING_METRIC_H
#define FNCOST_RECORDING_METRIC_H

#include "recording/recording.h"
#include "util/api.h"

enum metric_better {
	BETTER_UNKNOWN,
	BETTER_LOWER,
	BETTER_HIGHER,
};

enum metric_role {
	METRIC_PLAIN,		/* judged like a score, but not modelled */
	METRIC_SCORE,		/* the benchmark's main result, for a fixed amount of work */
	METRIC_RATE,		/* its main result, as work done in a second */
	METRIC_TAIL,		/* a high percentile or a maximum, which probes would disturb */
	METRIC_WORK,		/* the units of work that the run did; never judged */
	METRIC_INFO,		/* shown, but never judged */
};

struct metric {
	char unit[24];		/* "" if unknown */
	enum metric_better better;
	enum metric_role role;
};

static inline bool metric_is_main(const struct metric *metric)
{
	return metric->role == METRIC_SCORE || metric->role == METRIC_RATE;
}

/* Returns the name, to be freed. What @spelling leaves out is guessed from the name and unit. */
char *metric_parse(const char *spelling, struct metric *metric);
/* The inverse, and the same for the metric of that index in metric_names. To be freed. */
char *metric_spelling(const char *name, const struct metric *metric);
char *metric_spell(const struct recording *rec, size_t index);

struct metric metric_traits(const struct recording *rec, size_t index);
/* The index of the metric of that name. If it is new, the runs so far get NAN for it. */
size_t metric_add(struct recording *rec, const char *name, const struct metric *metric);

/*
 * Have the metrics judged that "GLOB[lower]" or "GLOB[higher]" names, with that for better.
 * Returns how many there are, or -EINVAL if @spelling is not such.
 */
int metric_set_direction(struct recording *rec, const char *spelling);

/* Convert the metrics of @rec to the units that they have in @model, to compare the two. */
int metric_adopt_units(struct recording *rec, const struct recording *model, struct error *err);

/* The first METRIC_SCORE or METRIC_RATE, or -1. */
int metric_main(const struct recording *rec);
/*
 * The units of work that a run did: its METRIC_WORK, or its METRIC_RATE times
 * its wall time. NAN if the benchmark reports neither, and so does fixed work.
 */
double run_work(const struct recording *rec, const struct run *run);

#endif
