/* SPDX-License-Identifier: GPL-2.0 */
/* Whether to run what a file says, after git's safe.directory. */
#ifndef FNCOST_CLI_TRUST_H
#define FNCOST_CLI_TRUST_H

#include "recording/recording.h"

/*
 * Print @stored, the lines that show what @rec would have run, and at a
 * terminal ask if need be. Returns NULL to go ahead, or why not, to be freed.
 */
char *trust_refusal(const struct recording *rec, const char *stored);

#endif
