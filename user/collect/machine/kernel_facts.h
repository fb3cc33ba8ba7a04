/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_MACHINE_KERNEL_FACTS_H
#define FNCOST_COLLECT_MACHINE_KERNEL_FACTS_H

#include "recording/api.h"

/* Which kernel this is: "kernel.*", "config.*", "cmdline" and "module.*". */
void kernel_facts_read(struct facts *facts);

#endif
