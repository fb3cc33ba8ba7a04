/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A table is a function that names its columns in turn, each with the field that holds it.
 * By the cursor's mode, that lists the columns, writes a row from the fields, or reads one.
 */
#ifndef FNCOST_RECORDING_DB_DB_CURSOR_H
#define FNCOST_RECORDING_DB_DB_CURSOR_H

#include <sqlite3.h>

#include "recording/api.h"

enum db_mode { DB_LIST, DB_WRITE, DB_READ };

/* What the rest of the file may still use up. Each starts in proportion to its size. */
struct db_room {
	int64_t stored;		/* bytes of rows */
	int64_t implied;	/* bytes of memory for ranges, and for values that have no row */
	int64_t cells;		/* functions times the runs that probed them */
};

struct db_cursor {
	enum db_mode mode;
	struct recording *rec;	/* that is being read; an empty one in the other modes */
	sqlite3_stmt *stmt;
	int column;		/* how many are done */
	struct strlist columns;	/* DB_LIST: as CREATE TABLE has them */
	int status;		/* DB_WRITE: SQLite's code for the first failure */
	/* DB_READ. After a bad column, the recording is only fit to destroy. */
	const char *bad_column;
	bool unknown_word;	/* it is bad for a name that a later version may know */
	struct db_room *room;
};

struct db_blob {
	unsigned char *bytes;
	size_t size;
};

/* The fields of one row. Each table uses a few. */
struct db_row {
	size_t id;		/* of the thing itself, or of the run, boot or set that it is of */
	size_t position;
	int cpu;
	const char *name;
	const char *text;
	union {
		double real;
		int64_t lost;
		struct db_blob blob;
		struct { uint32_t first, last; } range;
		struct function function;
		struct run run;
		struct failure failure;
		struct ledger ledger;
		struct count count;
		struct sample sample;
		struct edge edge;
		struct call_frame frame;
		struct stack_total stack;
		struct schedstat stat;
		struct sched_cpu sched_cpu;
		struct sched_domain domain;
		struct sched_task task;
		struct wakeup_bucket wakeup;
	};
};

/* Whether a row is being read, and is good so far. */
bool db_reading(const struct db_cursor *c);
/* Unless @ok, the last column of a row that is being read is bad. Returns db_reading(). */
bool db_require(struct db_cursor *c, bool ok);
bool db_require_known(struct db_cursor *c, bool known);
/* Take @amount from one of the members of struct db_room. Returns whether it was there. */
bool db_use_room(int64_t *room, size_t amount);

/* @column is a name, and any type. Limits are for reading, and a bad value reads as @min. */
int64_t db_integer(struct db_cursor *c, const char *column, int64_t value, int64_t min, int64_t max);
/* From 0 up to @max; or -1, which is NULL. */
int64_t db_optional(struct db_cursor *c, const char *column, int64_t value, int64_t max);
/* NAN is NULL. */
void db_real(struct db_cursor *c, const char *column, double *value);
/* What is read lasts until the next row. */
const char *db_text(struct db_cursor *c, const char *column, const char *value, bool optional);
void db_blob(struct db_cursor *c, const char *column, struct db_blob *blob);
void db_histogram(struct db_cursor *c, const char *column, struct sample *sample);
/* The scheduler's counters, as columns "@prefix_NAME" or, with no @prefix, "NAME". */
void db_counters(struct db_cursor *c, const char *prefix, const char *const *names,
		 uint64_t *values, size_t nr);

#define DB_INTEGER(c, column, field, min, max) \
	((field) = (typeof(field))db_integer(c, column, (int64_t)(field), min, max))
#define DB_OPTIONAL(c, column, field, max) \
	((field) = (typeof(field))db_optional(c, column, (int64_t)(field), max))
#define DB_TEXT(c, column, field) ((field) = (typeof(field))db_text(c, column, field, false))
#define DB_OPTIONAL_TEXT(c, column, field) ((field) = (typeof(field))db_text(c, column, field, true))
/* One of the @nr elements of an array. */
#define DB_INDEX(c, column, field, nr) DB_INTEGER(c, column, field, 0, (int64_t)(nr) - 1)
/* The element after those: rows are numbered without gaps. */
#define DB_NEXT(c, column, field, nr) DB_INTEGER(c, column, field, (int64_t)(nr), (int64_t)(nr))

#endif
