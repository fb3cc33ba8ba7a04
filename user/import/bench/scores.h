/* SPDX-License-Identifier: GPL-2.0 */
/* The figures that a benchmark printed in one run. */
#ifndef FNCOST_IMPORT_BENCH_SCORES_H
#define FNCOST_IMPORT_BENCH_SCORES_H

#include "recording/api.h"

#define MAX_SCORES 512

struct score {
	char *name;
	struct metric metric;
	double value;
	double weight;		/* of the values that went into it, each 1 unless told */
};

struct scores {
	struct score *items;
	size_t nr;
	char *refusal;		/* why a benchmark that was recognised gave none; or NULL */
};

enum combining { COMBINE_USUALLY, COMBINE_SUM, COMBINE_MAX };

/*
 * A figure that is put again, by a loop or by parallel copies of the benchmark,
 * becomes their mean; work is summed, and of "max" the largest is kept.
 */
void scores_put(struct scores *scores, double value, const char *spelling);
void scores_put_score(struct scores *scores, const struct score *score);
/* The same, with the weight of @score, and in any way. */
void scores_combine(struct scores *scores, const struct score *score, enum combining how);
struct score *scores_find(const struct scores *scores, const char *name);
/* Make them the metrics of @run, which is one of @rec's. */
void scores_store(const struct scores *scores, struct recording *rec, struct run *run);
void scores_clear(struct scores *scores);

#endif
