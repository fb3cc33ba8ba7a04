/* SPDX-License-Identifier: GPL-2.0 */
/* Most of a kernel's functions never run, and rows for them would be half of a recording. */
#ifndef FNCOST_RECORDING_DB_DB_FUNCTIONS_H
#define FNCOST_RECORDING_DB_DB_FUNCTIONS_H

#include "recording/db/db_cursor.h"

#define DB_PACKED_FUNCTIONS 1024

/* Fill in @row for DB_PACKED_FUNCTIONS functions from @first. Free its blob's bytes afterwards. */
void db_functions_pack(struct db_row *row, const struct recording *rec, size_t first);
/* The columns of the table "packed_functions". */
void db_packed_functions(struct db_cursor *c, struct db_row *row);

#endif
