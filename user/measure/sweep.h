/* SPDX-License-Identifier: GPL-2.0 */
/* --param: the values that each run gets, and the command that they make. */
#ifndef FNCOST_MEASURE_SWEEP_H
#define FNCOST_MEASURE_SWEEP_H

#include "util/api.h"

struct sweep {
	struct strlist names;
	struct strlist *values;		/* for each name */
	size_t nr_combinations;		/* 1 without parameters */
};

/* @specs are "K=V1,V2", and @command must use each {K}. */
int sweep_parse(struct sweep *sweep, const struct strlist *specs, const struct strlist *command,
		struct error *err);
/*
 * The values for run number @run. Every round takes each combination once, in
 * an order that is shuffled, so that drift does not look like a parameter, and
 * is the same on every machine. The caller frees the array and its strings.
 */
char **sweep_values(const struct sweep *sweep, size_t run);
/* Add the words of @command to @argv, with each {K} replaced. */
void sweep_expand(const struct sweep *sweep, char *const *values, const struct strlist *command,
		  struct strlist *argv);
void sweep_clear(struct sweep *sweep);

#endif
