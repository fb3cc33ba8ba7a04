/* SPDX-License-Identifier: GPL-2.0 */
/* The output of "uftrace report". */
#ifndef FNCOST_IMPORT_UFTRACE_H
#define FNCOST_IMPORT_UFTRACE_H

#include "recording/api.h"
#include "util/api.h"

bool uftrace_recognise(const char *text);
/* Each table in @text is a run. */
int uftrace_read(struct counters *counters, const char *text, struct error *err);

#endif
