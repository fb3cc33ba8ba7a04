/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_MACHINE_MACHINE_H
#define FNCOST_COLLECT_MACHINE_MACHINE_H

#include "recording/api.h"

/*
 * Add the running boot to @rec, with all that is known of the kernel and the
 * machine, and return its index. "kernel.build_id", "kernel.release" and
 * "kernel.version" together identify the build.
 */
size_t machine_add_boot(struct recording *rec);

/* Add those facts alone. None of them changes from boot to boot by itself. */
void machine_read_facts(struct facts *facts);

#endif
