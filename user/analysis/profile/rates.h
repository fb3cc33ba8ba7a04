/* SPDX-License-Identifier: GPL-2.0 */
/* A profile per second, and how it differs from a baseline. NAN is "not measured". */
#ifndef FNCOST_ANALYSIS_PROFILE_RATES_H
#define FNCOST_ANALYSIS_PROFILE_RATES_H

#include "analysis/profile/costs.h"

enum rate {
	RATE_SELF_PCT,		/* of one CPU, like the next */
	RATE_TOTAL_PCT,
	RATE_CALLS,		/* a second */
	RATE_CALLS_CHANGE,	/* each change is in percent, and follows its figure */
	RATE_SELF_NS,		/* a call, like the rest */
	RATE_SELF_CHANGE,
	RATE_TOTAL_NS,
	RATE_TOTAL_CHANGE,
	RATE_P50_NS,
	RATE_P99_NS,
	RATE_NAME,		/* only to sort by */
	NR_RATES = RATE_NAME
};

struct rate_row {
	const struct function *function;
	double calls;
	uint64_t samples;
	double values[NR_RATES];
	double p[NR_RATES];	/* of each change */
	bool clear[NR_RATES];	/* a change that neither chance nor the function's swings explain */
};

struct rates {
	struct rate_row *rows;
	size_t nr;
	size_t nr_probed;
	bool sampled;
	double seconds;		/* the mean of the runs, like the next three */
	double busy_pct;	/* of one CPU */
	double probes_pct;
	double lost;
};

/* By function of the recording that it was made for. All zeros is no baseline. */
struct baseline {
	struct baseline_entry *entries;
	size_t nr;
};

/* How each function's figures go up and down from one interval to the next. Starts as zeros. */
struct swings {
	struct function_swings *of;	/* by function */
	size_t nr;
};

/* Take the runs of @from, which may be @rec itself, as the baseline of @rec's functions. */
void baseline_set(struct baseline *baseline, const struct recording *rec,
		  const struct recording *from);
/* Self time leaves out the probed callees, so it compares only under the same filters. */
bool baseline_has_self(const struct recording *rec, const struct recording *from);
void baseline_clear(struct baseline *baseline);

/* The rows come in no order, and point into @rec. */
void rates_build(struct rates *rates, const struct recording *rec, const struct baseline *baseline,
		 const struct swings *swings);
/* Learn from an interval of @rec, once its changes have been judged. */
void swings_add(struct swings *swings, const struct rates *rates, const struct recording *rec);
void swings_clear(struct swings *swings);
/* Largest first, clear changes before others, and missing last even in @reverse. */
void rates_sort(struct rates *rates, enum rate key, bool reverse);
void rates_clear(struct rates *rates);

/* As --sort spells it. */
const char *rate_name(enum rate key);
int rate_parse(const char *name, enum rate *key, struct error *err);
bool rate_needs_samples(enum rate key);

#endif
