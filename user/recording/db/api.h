/* SPDX-License-Identifier: GPL-2.0 */
/* The recording's SQLite file. */
#ifndef FNCOST_RECORDING_DB_API_H
#define FNCOST_RECORDING_DB_API_H

#include "recording/db/db_files.h"
#include "recording/db/db_read.h"
#include "recording/db/schema.h"
#include "recording/db/store.h"

#endif
