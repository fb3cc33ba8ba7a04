/* SPDX-License-Identifier: GPL-2.0 */
/* How likely a function is to matter for performance, judged by its code alone. */
#ifndef FNCOST_ANALYSIS_MODEL_STATIC_SCORE_H
#define FNCOST_ANALYSIS_MODEL_STATIC_SCORE_H

#include "binary/api.h"
#include "recording/api.h"

enum static_feature {
	STATIC_SIZE,		/* instructions */
	STATIC_LOOPS,
	STATIC_NESTED_LOOPS,	/* loops inside another */
	STATIC_CALLS,
	STATIC_RECURSION,	/* 1 if it calls itself */
	STATIC_BRANCHES,
	NR_STATIC_FEATURES
};

struct static_score {
	double features[NR_STATIC_FEATURES];
	double score;		/* from 0 to 1, relative to the others that were scored */
};

/*
 * Score the functions of @rec that are @wanted (all, if that is NULL) by their
 * code in @elf. @scores, for free(), has an entry for each function of @rec; it
 * is all NAN where @elf has no such function. Fails if it has none of them, has
 * no code, or is of an architecture with no decoder.
 */
int static_scores(const struct elf_file *elf, const struct recording *rec, const bool *wanted,
		  struct static_score **scores, struct error *err);

#endif
