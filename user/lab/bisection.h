/* SPDX-License-Identifier: GPL-2.0 */
/* From a good and a bad kernel to the first commit that is slower. */
#ifndef FNCOST_LAB_BISECTION_H
#define FNCOST_LAB_BISECTION_H

#include "lab/pair.h"
#include "lab/search.h"
#include "lab/touches.h"

struct bisection {
	struct lab *lab;
	struct pair ends;
	struct search search;
	struct pair last;		/* the commit against its parent, if they were not the ends */
	struct pair *shown;		/* one of the two */
	struct bisected result;
};

/* Clear it even if this fails. It needs lab_begin() before the next step. */
int bisection_init(struct bisection *bisection, struct lab *lab, struct kernel *good,
		   struct kernel *bad, struct error *err);
/* Once the ends are measured: search, guided by what their causes touch. */
int bisection_run(struct bisection *bisection, const struct touches *touches, bool revert,
		  struct error *err);
void bisection_clear(struct bisection *bisection);

#endif
