/* SPDX-License-Identifier: GPL-2.0 */
/* What the reader and the writer of the SQLite file agree on. */
#ifndef FNCOST_RECORDING_DB_SCHEMA_H
#define FNCOST_RECORDING_DB_SCHEMA_H

#include <sqlite3.h>

#include "recording/recording.h"
#include "util/error.h"

#define SCHEMA_APPLICATION_ID 0x666e6373	/* "fncs" */
/* Raised only for a change that older readers would misread; they skip additions. */
#define SCHEMA_VERSION 1

/* A string list of struct recording, and its name in the table "lists". */
struct schema_list {
	const char *name;
	size_t offset;
};

#define SCHEMA_NR_LISTS 11
extern const struct schema_list schema_lists[SCHEMA_NR_LISTS];

/* The columns of "samples" that hold moments: for each quantity, inclusive and then self. */
#define SCHEMA_MOMENTS_OF(q) q "_sum, " q "_sq, self_" q "_sum, self_" q "_sq"
#define SCHEMA_MOMENTS								\
	SCHEMA_MOMENTS_OF("cpu_ns") ", " SCHEMA_MOMENTS_OF("sleep_ns") ", "	\
	SCHEMA_MOMENTS_OF("wait_ns") ", " SCHEMA_MOMENTS_OF("event0") ", "	\
	SCHEMA_MOMENTS_OF("event1") ", " SCHEMA_MOMENTS_OF("event2") ", "	\
	SCHEMA_MOMENTS_OF("event3") ", " SCHEMA_MOMENTS_OF("event4") ", "	\
	SCHEMA_MOMENTS_OF("event5")

/* A file gets this table with its first failure. */
#define SCHEMA_FAILURES \
	"CREATE TABLE IF NOT EXISTS failures (id INTEGER PRIMARY KEY, boot INTEGER, reason TEXT)"

const char *schema_target_name(enum target target);

/* These return SQLite's codes. Close @db even if opening fails. */
int schema_open(const char *path, int flags, sqlite3 **db);
int schema_create(sqlite3 *db);
bool schema_has_table(sqlite3 *db, const char *name);

/* A histogram as a blob, which the caller frees. */
unsigned char *schema_pack_buckets(const struct sample *sample, size_t *size);
bool schema_unpack_buckets(struct sample *sample, const unsigned char *blob, size_t size);

#endif
