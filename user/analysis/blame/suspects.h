/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_BLAME_SUSPECTS_H
#define FNCOST_ANALYSIS_BLAME_SUSPECTS_H

#include "recording/api.h"
#include "util/api.h"

/*
 * Add to @names what has to be probed to test the top causes between @base and
 * @other again: those functions, their direct callees on either side, and the
 * locking and sleeping functions below those. A name is @base's, or @other's
 * for a function that @base lacks. Fails with -ENODATA if there is no cause.
 */
int suspects_pick(const struct recording *base, const struct recording *other,
		  struct strlist *names, struct error *err);

#endif
