/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_IMPORT_BENCH_COPIES_H
#define FNCOST_IMPORT_BENCH_COPIES_H

#include "util/api.h"

/*
 * Whether several copies of one program broke each other's @lines. @taken says which of them were
 * read as that program's, and some of the rest may be another's.
 */
bool copies_broke_lines(const struct strlist *lines, const bool *taken);

#endif
