/* SPDX-License-Identifier: GPL-2.0 */
/* The results of mmtests. Each of its iterations counts as a boot. */
#ifndef FNCOST_IMPORT_MMTESTS_H
#define FNCOST_IMPORT_MMTESTS_H

#include "recording/api.h"

/* What extract-mmtests.pl prints, as text or JSON; or compare-mmtests.pl, which is refused. */
bool mmtests_recognise(const char *text);
int mmtests_read(struct recording *rec, const char *text, struct error *err);
/* work/log/NAME, or one iter-N in it. Returns -ENOMSG if @path is neither. */
int mmtests_read_folder(struct recording *rec, const char *path, struct error *err);

#endif
