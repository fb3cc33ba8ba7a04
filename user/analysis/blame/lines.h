/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of source on which a cause spends its time. */
#ifndef FNCOST_ANALYSIS_BLAME_LINES_H
#define FNCOST_ANALYSIS_BLAME_LINES_H

#include "analysis/blame/cause.h"

/* Of those @causes that are slower on @side, whose kernel @map is of. They point into it. */
void lines_find(struct causes *causes, enum side side, const struct recording *rec,
		struct source_map *map);

#endif
