/* SPDX-License-Identifier: GPL-2.0 */
/* When each metric of a series changed. Indices are rows of the series. */
#ifndef FNCOST_ANALYSIS_HISTORY_H
#define FNCOST_ANALYSIS_HISTORY_H

#include "analysis/compare.h"
#include "recording/api.h"

#define HISTORY_THRESHOLD_PCT 1

/* The rows from @first up to @end, between two changes. */
struct segment {
	size_t first;
	size_t end;
	double level;		/* their median, without outliers */
	double drift_pct;	/* from its start to its end; NAN unless it is clear */
};

struct outlier {
	size_t index;
	double change_pct;	/* from its segment's level */
	bool latest;		/* nothing follows it, so it may yet prove a change */
};

struct track {
	struct segment *segments;
	size_t nr_segments;
	struct outlier *outliers;
	size_t nr_outliers;
};

struct change {
	size_t metric;
	size_t index;		/* the first row of the new level */
	size_t previous;	/* the last row of the old one */
	double before;
	double after;
	double change_pct;	/* of the value, whichever way is better; NAN from zero */
	double p;
	enum verdict verdict;	/* inconclusive if it has no direction, or is not to be believed */
	/* Of those two rows, where they are recordings. The caller sets and owns it. */
	const struct comparison *comparison;
};

struct history {
	const struct series *series;
	double threshold_pct;
	double nr_tested;	/* the metrics that each p is corrected for */
	struct track *tracks;	/* by metric */
	struct change *changes;	/* by index, and then by metric */
	size_t nr_changes;
	struct strlist notes;
};

void history_find(struct history *history, const struct series *series, double threshold_pct);
void history_clear(struct history *history);

#endif
