/* SPDX-License-Identifier: GPL-2.0 */
/* The workload's processes: starting, limiting and ending them. */
#ifndef FNCOST_COLLECT_PROCESS_API_H
#define FNCOST_COLLECT_PROCESS_API_H

#include "collect/process/child.h"
#include "collect/process/descendants.h"
#include "collect/process/file_limit.h"
#include "collect/process/guard.h"
#include "collect/process/hugepages.h"
#include "collect/process/processes.h"

#endif
