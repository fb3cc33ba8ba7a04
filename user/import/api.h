/* SPDX-License-Identifier: GPL-2.0 */
/* Files in, recordings out: CSV, and other tools' results. */
#ifndef FNCOST_IMPORT_API_H
#define FNCOST_IMPORT_API_H

#include "import/chronology.h"
#include "import/load.h"
#include "import/measurements.h"
#include "import/metric_hint.h"
#include "import/parse.h"
#include "import/runs_csv.h"
#include "import/schedstat_load.h"
#include "import/schedstat_parse.h"
#include "import/trace_stat.h"

#endif
