/* SPDX-License-Identifier: GPL-2.0 */
/* What -f selects. */
#ifndef FNCOST_MEASURE_FILTER_H
#define FNCOST_MEASURE_FILTER_H

#include "collect/module/api.h"

/*
 * A pattern is a shell glob, "name#2", or "GLOB:mod:MODULE"; commas separate
 * several. A name also selects its aliases, and the clones that the compiler
 * made of it. No pattern selects everything, and one that matches nothing is an
 * error. @selected gets a flag for each symbol; the caller frees it.
 */
int filter_select(const struct symbols *symbols, const struct strlist *patterns, bool **selected,
		  struct error *err);

#endif
