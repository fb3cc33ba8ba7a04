/* SPDX-License-Identifier: GPL-2.0 */
/* The scores in benchmarks' output. */
#ifndef FNCOST_IMPORT_BENCH_API_H
#define FNCOST_IMPORT_BENCH_API_H

#include "import/bench/benchmarks.h"
#include "import/bench/score_pattern.h"

#endif
