/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_MACHINE_CPU_FACTS_H
#define FNCOST_COLLECT_MACHINE_CPU_FACTS_H

#include "recording/api.h"

/* The online CPUs' model, topology, caches and frequency settings. */
void cpu_facts_read(struct facts *facts);

#endif
