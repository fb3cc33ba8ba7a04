/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_IMPORT_BENCH_COPIES_H
#define FNCOST_IMPORT_BENCH_COPIES_H

#include "util/api.h"

/* Whether @lines are what several copies of one program printed, and they broke each other's. */
bool copies_broke_lines(const struct strlist *lines);

#endif
