// SPDX-License-Identifier: GPL-2.0
/* Documentation/formats.rst describes all of this, and has to change with it. */
#include <endian.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "recording/db/db_files.h"
#include "recording/db/schema.h"
#include "util/alloc.h"

#define BUSY_TIMEOUT_MS 60000

_Static_assert(NR_QUANTITIES == 9, "each quantity needs its columns in SCHEMA_MOMENTS");

const struct schema_list schema_lists[SCHEMA_NR_LISTS] = {
	{ "command", offsetof(struct recording, recipe.command) },
	{ "params", offsetof(struct recording, recipe.params) },
	{ "filters", offsetof(struct recording, recipe.filters) },
	{ "events", offsetof(struct recording, recipe.events) },
	{ "origins", offsetof(struct recording, recipe.origins) },
	{ "param_names", offsetof(struct recording, param_names) },
	{ "metric_names", offsetof(struct recording, metric_names) },
	{ "metric_traits", offsetof(struct recording, metric_traits) },
	{ "event_names", offsetof(struct recording, event_names) },
	{ "notes", offsetof(struct recording, notes) },
	{ "run_labels", offsetof(struct recording, run_labels) },
};

/*
 * SQLite spends one byte on NULL, 0 and 1, and stores a whole REAL as the
 * shortest integer that holds it. NUMERIC does the same, and prints no ".0".
 */
static const char *const statements[] = {
	"CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
	"CREATE TABLE options (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID",
	"CREATE TABLE lists (list TEXT, position INTEGER, value TEXT, PRIMARY KEY (list, position)) WITHOUT ROWID",
	"CREATE TABLE functions (id INTEGER PRIMARY KEY, name TEXT, module TEXT, offset INTEGER, size INTEGER, flags INTEGER)",
	"CREATE TABLE boots (id INTEGER PRIMARY KEY, name TEXT)",
	"CREATE TABLE facts (boot INTEGER, key TEXT, value TEXT, PRIMARY KEY (boot, key)) WITHOUT ROWID",
	"CREATE TABLE probe_sets (id INTEGER PRIMARY KEY)",
	"CREATE TABLE probe_ranges (probe_set INTEGER, first INTEGER, last INTEGER, PRIMARY KEY (probe_set, first)) WITHOUT ROWID",
	"CREATE TABLE runs (id INTEGER PRIMARY KEY, phase TEXT, boot INTEGER, probe_set INTEGER, time_s REAL, wall_s REAL, cpu_s REAL, probe_s REAL, probe_ns REAL, sampled INTEGER)",
	"CREATE TABLE run_params (run INTEGER, name TEXT, value TEXT, PRIMARY KEY (run, name)) WITHOUT ROWID",
	"CREATE TABLE run_metrics (run INTEGER, name TEXT, value REAL, PRIMARY KEY (run, name)) WITHOUT ROWID",
	"CREATE TABLE run_events (run INTEGER, slot INTEGER, name TEXT, PRIMARY KEY (run, slot)) WITHOUT ROWID",
	"CREATE TABLE ledgers (run INTEGER, cpu INTEGER, entries INTEGER, exits INTEGER, in_flight INTEGER, PRIMARY KEY (run, cpu)) WITHOUT ROWID",
	"CREATE TABLE losses (run INTEGER, cpu INTEGER, reason TEXT, lost INTEGER, PRIMARY KEY (run, cpu, reason)) WITHOUT ROWID",
	"CREATE TABLE counts (run INTEGER, cpu INTEGER, function INTEGER, calls NUMERIC, PRIMARY KEY (run, cpu, function)) WITHOUT ROWID",
	"CREATE TABLE samples (run INTEGER, cpu INTEGER, function INTEGER, samples INTEGER, weight NUMERIC, weight_sq NUMERIC, histogram BLOB, "
	SCHEMA_MOMENTS ", PRIMARY KEY (run, cpu, function)) WITHOUT ROWID",
	"CREATE TABLE edges (run INTEGER, cpu INTEGER, caller INTEGER, callee INTEGER, calls NUMERIC, cpu_ns NUMERIC, sleep_ns NUMERIC, wait_ns NUMERIC, PRIMARY KEY (run, cpu, caller, callee)) WITHOUT ROWID",
	"CREATE VIEW profile AS SELECT run, phase, name, calls, samples, 1.0 * cpu_ns_sum / weight AS ns_per_call, 1.0 * self_cpu_ns_sum / weight AS self_ns_per_call FROM counts JOIN runs ON runs.id = run JOIN functions ON functions.id = function LEFT JOIN samples USING (run, cpu, function) WHERE cpu = -1",
};

const char *schema_target_name(enum target target)
{
	return target == TARGET_CPU ? "cpu" : "wall";
}

int schema_open(const char *path, int flags, sqlite3 **db)
{
	/* To SQLite, ":memory:" and "file:x" are not the names of files. */
	char *name = xasprintf("%s%s", *path == '/' ? "" : "./", path);
	int ret;

	db_files_watch();
	ret = sqlite3_open_v2(name, db, flags | SQLITE_OPEN_NOMUTEX, NULL);
	free(name);
	if (ret)
		return ret;
	sqlite3_busy_timeout(*db, BUSY_TIMEOUT_MS);
	/* Recordings get mailed around: run no SQL that came with one. */
	sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	return SQLITE_OK;
}

int schema_create(sqlite3 *db)
{
	char *begin = xasprintf("BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d",
				SCHEMA_APPLICATION_ID, SCHEMA_VERSION);
	int ret = sqlite3_exec(db, begin, NULL, NULL, NULL);

	free(begin);
	for (size_t i = 0; !ret && i < ARRAY_SIZE(statements); i++)
		ret = sqlite3_exec(db, statements[i], NULL, NULL, NULL);
	return ret ?: sqlite3_exec(db, "COMMIT", NULL, NULL, NULL);
}

bool schema_has_table(sqlite3 *db, const char *name)
{
	return !sqlite3_table_column_metadata(db, NULL, name, NULL, NULL, NULL, NULL, NULL, NULL);
}

/* A histogram is a row of LEB128 codes: the low edge, high edge and weight of each bucket. */
enum {
	CODE_DOUBLE,		/* eight little-endian bytes follow */
	CODE_LAST_EDGE,		/* the high edge of the bucket before */
	CODE_WHOLE,		/* and above: a whole number, plus CODE_WHOLE */
};

#define MAX_PACKED_BYTES (1 + sizeof(double))

static unsigned char *pack(unsigned char *to, double value, double last_edge)
{
	uint64_t code;

	if (value == last_edge) {
		*to++ = CODE_LAST_EDGE;
		return to;
	}
	if (!(value >= 0 && value < 0x1p53 && value == trunc(value))) {
		*to++ = CODE_DOUBLE;
		memcpy(&code, &value, sizeof(code));
		code = htole64(code);
		return mempcpy(to, &code, sizeof(code));
	}
	for (code = (uint64_t)value + CODE_WHOLE; code >= 0x80; code >>= 7)
		*to++ = (unsigned char)(code | 0x80);
	*to++ = (unsigned char)code;
	return to;
}

unsigned char *schema_pack_buckets(const struct sample *sample, size_t *size)
{
	unsigned char *blob = xreallocarray(NULL, sample->nr_buckets, 3 * MAX_PACKED_BYTES);
	unsigned char *to = blob;
	double last_edge = 0;

	for (size_t i = 0; i < sample->nr_buckets; i++) {
		to = pack(to, sample->buckets[i].low_ns, last_edge);
		to = pack(to, sample->buckets[i].high_ns, NAN);
		to = pack(to, sample->buckets[i].weight, NAN);
		last_edge = sample->buckets[i].high_ns;
	}
	*size = (size_t)(to - blob);
	return blob;
}

/* NAN if the blob is cut short or malformed. */
static double unpack(const unsigned char **from, const unsigned char *end, double last_edge)
{
	uint64_t code = 0;
	double value;

	for (unsigned int shift = 0;; shift += 7) {
		if (*from == end || shift > 49)
			return NAN;
		code |= (uint64_t)(**from & 0x7f) << shift;
		if (*(*from)++ < 0x80)
			break;
	}
	if (code != CODE_DOUBLE)
		return code == CODE_LAST_EDGE ? last_edge : (double)(code - CODE_WHOLE);
	if ((size_t)(end - *from) < sizeof(code))
		return NAN;
	memcpy(&code, *from, sizeof(code));
	*from += sizeof(code);
	code = le64toh(code);
	memcpy(&value, &code, sizeof(value));
	return value;
}

bool schema_unpack_buckets(struct sample *sample, const unsigned char *blob, size_t size)
{
	double last_edge = 0;

	for (const unsigned char *from = blob; size && from < blob + size;) {
		struct bucket *bucket = array_push(sample->buckets, sample->nr_buckets);

		bucket->low_ns = unpack(&from, blob + size, last_edge);
		bucket->high_ns = unpack(&from, blob + size, NAN);
		bucket->weight = unpack(&from, blob + size, NAN);
		if (!(bucket->low_ns <= bucket->high_ns && bucket->weight >= 0))
			return false;
		last_edge = bucket->high_ns;
	}
	return true;
}
