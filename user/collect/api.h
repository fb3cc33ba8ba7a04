/* SPDX-License-Identifier: GPL-2.0 */
/* What all that touches the live system shares: sysfs, tracefs and signals. */
#ifndef FNCOST_COLLECT_API_H
#define FNCOST_COLLECT_API_H

#include "collect/interrupt.h"
#include "collect/sysfs.h"
#include "collect/tracefs.h"

#endif
