/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_MACHINE_ICOUNT_H
#define FNCOST_COLLECT_MACHINE_ICOUNT_H

#include <stdbool.h>

/*
 * Whether time is a count of instructions, as under QEMU's -icount. @now gives
 * it in seconds. This takes a few milliseconds.
 */
bool icount_detect(double (*now)(void));

#endif
