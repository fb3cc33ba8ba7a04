/* SPDX-License-Identifier: GPL-2.0 */
/* Whether NEW is slower than BASE, and why. */
#ifndef FNCOST_ANALYSIS_COMPARE_H
#define FNCOST_ANALYSIS_COMPARE_H

#include "analysis/blame/api.h"
#include "analysis/diagnose/api.h"
#include "analysis/differences.h"
#include "analysis/sched/api.h"
#include "analysis/verdict/api.h"

#define DEFAULT_THRESHOLD_PCT 2

struct compare_options {
	double threshold_pct;
	bool same_inputs;	/* whatever the recordings say */
	bool same_boot;
	bool sequential;	/* it is one look of several, between which boots are added */
	size_t others;		/* comparisons that share its false alarms, as in a suite */
};

struct compared_side {
	const struct recording *rec;
	size_t runs;		/* that were judged */
	size_t bare_runs;
	size_t boots;
	double time_s;		/* their mean */
	double overhead_pct;	/* that the probes added to them */
	struct estimate measured_overhead_pct;
	double steal_pct;	/* of their time, or of their CPU time if that is more */
};

/* What "check" adds. */
struct checked {
	size_t runs;		/* that it made; 0 in a plain comparison */
	size_t most_runs;	/* that it would have made */
	const struct recording *bad;	/* the other end of a bisection, or NULL */
	struct estimate gap;	/* from BASE to @bad: a log ratio */
};

/* The release of a kernel that "ab" built ends in this and a digest. */
#define LAB_SUFFIX "-fncost-"

enum revert { REVERT_NOT_TRIED, REVERT_MENDS, REVERT_DOES_NOT_MEND, REVERT_UNTESTED };

/* What "bisect" adds. A commit is "HASH SUBJECT". */
struct bisected {
	char *commit;			/* or NULL */
	const char *why_not;
	struct strlist candidates;	/* then the first of them */
	size_t nr_candidates;
	enum revert revert;
};

/* What it and "ab" add. */
struct lab_result {
	size_t boots;
	size_t builds;
	const char *command_line;	/* that repeats the work */
	const char *culprit;		/* the commit to blame, or NULL */
	const struct bisected *bisected;
	bool is_range;			/* BASE is an ancestor of NEW, and was booted alike */
};

struct comparison {
	struct compared_side sides[NR_SIDES];
	double threshold_pct;
	bool same_inputs;
	bool same_boot;		/* a boot's luck cannot tell the sides apart */
	bool sequential;
	double steal_doubt;	/* the log of a change may be out by anything from 0 to this */
	char *misbehaviour;	/* what the workload did wrong, or NULL */
	struct no_score no_score;
	struct differences differences;
	struct response response;
	struct split split;
	struct metric_changes metrics;
	struct decision primary;
	struct decision decision;	/* the worst of that and the metrics' */
	struct sample_size to_add;
	struct checked checked;
	const struct lab_result *lab;	/* NULL for files */
	struct blame blame;
	bool diagnosed;		/* both sides have events */
	struct diagnosis diagnosis;
	struct sched_changes sched;
	struct strlist notes;
};

/*
 * Mark BASE's time-driven functions first. @out points into both. What cannot be judged is
 * inconclusive.
 */
void compare_recordings(const struct recording *base, const struct recording *new,
			const struct compare_options *options, struct comparison *out);
/* Its two halves: the verdict, which is quick, and then the causes. */
void compare_judge(const struct recording *base, const struct recording *new,
		   const struct compare_options *options, struct comparison *out);
void compare_explain(struct comparison *comparison);
/* @decision, unless it would pass a workload that failed, or did not do its work. */
struct decision compare_qualify(const struct comparison *comparison, struct decision decision);
/* @decision, which would be @otherwise if its change were moved by the steal_doubt. */
struct decision compare_doubt_steal(struct decision decision, enum verdict otherwise);
/* @decision, from the model runs. If the bare ones disagree, only a regression of @bad_pct in them stands. */
struct decision compare_doubt_probes(const struct comparison *comparison, struct decision decision,
				     double bad_pct);
struct tolerance compare_tolerance(const struct comparison *comparison);
struct design compare_design(const struct comparison *comparison);
void comparison_clear(struct comparison *comparison);

#endif
