/* SPDX-License-Identifier: GPL-2.0 */
/* The order in time that the labels of results imply. Each function returns indices, for free(). */
#ifndef FNCOST_IMPORT_CHRONOLOGY_H
#define FNCOST_IMPORT_CHRONOLOGY_H

#include "util/api.h"

/* The oldest first, with equals in their order; or NULL if not all are dates of one form. */
size_t *chronology_by_date(const struct strlist *labels);
/*
 * The same for labels that first differ in a number, such as builds and releases.
 * v6.9 comes before v6.10-rc1, and that before v6.10 and v6.10.1; HEAD~2 before HEAD~1.
 */
size_t *chronology_by_version(const struct strlist *labels);

/* Whether @labels are sorted as text, as by a shell, ls -v or a spreadsheet. */
bool chronology_is_alphabetical(const struct strlist *labels);

#endif
