/* SPDX-License-Identifier: GPL-2.0 */
/* The marks by which a machine knows a command that it has recorded itself. */
#ifndef FNCOST_COLLECT_MACHINE_ORIGIN_H
#define FNCOST_COLLECT_MACHINE_ORIGIN_H

#include "recording/api.h"

enum origin {
	ORIGIN_UNKNOWN,
	ORIGIN_LOCAL_USER,	/* made here, but any of this machine's users could forge that */
	ORIGIN_HERE,
};

/* NULL if it has none; for free(). No file of ours holds it. */
char *origin_machine_id(void);
/* @recipe has its secrets hidden, as it will be read back. */
void origin_mark(struct recipe *recipe);
enum origin origin_of(const struct recipe *recipe);

#endif
