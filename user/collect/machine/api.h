/* SPDX-License-Identifier: GPL-2.0 */
/* The facts of this machine and its kernel. */
#ifndef FNCOST_COLLECT_MACHINE_API_H
#define FNCOST_COLLECT_MACHINE_API_H

#include "collect/machine/irq_counts.h"
#include "collect/machine/machine.h"
#include "collect/machine/origin.h"

#endif
