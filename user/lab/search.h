/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which commit to test next. Each is the first bad one with some weight, and the next is the
 * one whose result splits that weight most evenly. With equal weights that is git's bisection.
 */
#ifndef FNCOST_LAB_SEARCH_H
#define FNCOST_LAB_SEARCH_H

#include "lab/files.h"

enum result { RESULT_NONE, RESULT_GOOD, RESULT_BAD, RESULT_SKIP };

struct search_commit {
	size_t *parents;
	size_t nr_parents;
	double weight;		/* 1 at first; 0 for one that is outside the range */
	enum result result;
	bool candidate;
};

/* Commits are numbered as in @hashes. */
struct search {
	struct names hashes;
	struct search_commit *commits;
	size_t nr;
	size_t bad;		/* the earliest that is known to be */
};

/* From "git rev-list --topo-order --parents BAD ^GOOD", which is not empty. */
void search_init(struct search *search, const char *list, const char *good);
void search_clear(struct search *search);
void search_learn(struct search *search, size_t commit, enum result result);
size_t search_nr_candidates(const struct search *search);
/* -1 if nothing is left that can be tested. */
int search_next(const struct search *search);
/* Then: a parent of the first bad commit that was good; or -1 if that commit is not known. */
int search_good_parent(const struct search *search);

#endif
