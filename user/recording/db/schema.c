// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "recording/db/db_files.h"
#include "recording/db/schema.h"
#include "util/api.h"

#define BUSY_TIMEOUT_MS 60000

/* For people who query the file. */
static const char view[] =
	"CREATE VIEW profile AS SELECT run, phase, name, calls, samples, 1.0 * cpu_ns_sum / weight AS ns_per_call, 1.0 * self_cpu_ns_sum / weight AS self_ns_per_call FROM counts JOIN runs ON runs.id = run JOIN functions ON functions.id = function LEFT JOIN samples USING (run, cpu, function) WHERE cpu = -1";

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

enum spelling { DEFINITIONS, NAMES, PARAMETERS };

/* With commas between them, for free(). */
static char *list_columns(const struct db_table *table, enum spelling spelling)
{
	struct db_cursor c = { .mode = DB_LIST, .rec = &(struct recording){} };
	struct strlist words = {};
	char *list;

	table->columns(&c, &(struct db_row){});
	for (size_t i = 0; i < c.columns.nr; i++) {
		char *column = c.columns.items[i];

		if (spelling == NAMES)
			column[strcspn(column, " ")] = '\0';
		if (spelling == PARAMETERS)
			strlist_addf(&words, "?%zu", i + 1);
		else
			strlist_add(&words, column);
	}
	list = strlist_join(&words, ", ");
	strlist_clear(&words);
	strlist_clear(&c.columns);
	return list;
}

static int create_table(sqlite3 *db, const struct db_table *table)
{
	char *columns = list_columns(table, DEFINITIONS), *sql;
	int ret;

	/* A key that is one integer, as "id" is, is the rowid. */
	if (table->key)
		sql = xasprintf("CREATE TABLE IF NOT EXISTS %s (%s, PRIMARY KEY (%s))%s", table->name,
				columns, table->key, strcmp(table->key, "id") ? " WITHOUT ROWID" : "");
	else
		sql = xasprintf("CREATE TABLE IF NOT EXISTS %s (%s)", table->name, columns);
	ret = sqlite3_exec(db, sql, NULL, NULL, NULL);
	free(sql);
	free(columns);
	return ret;
}

int schema_add_group(sqlite3 *db, enum db_table_id group)
{
	int ret = SQLITE_OK;

	for (size_t i = 0; !ret && i < NR_TABLES; i++)
		if (db_tables[i].group == group)
			ret = create_table(db, &db_tables[i]);
	return ret;
}

int schema_create(sqlite3 *db)
{
	char *begin = xasprintf("BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d",
				SCHEMA_APPLICATION_ID, SCHEMA_FIRST_VERSION);
	int ret = sqlite3_exec(db, begin, NULL, NULL, NULL) ?: schema_add_group(db, T_META) ?:
		  sqlite3_exec(db, view, NULL, NULL, NULL);

	free(begin);
	return ret ?: sqlite3_exec(db, "COMMIT", NULL, NULL, NULL);
}

bool schema_expects(sqlite3 *db, const struct db_table *table)
{
	return table->group == T_META ||
	       !sqlite3_table_column_metadata(db, NULL, db_tables[table->group].name, NULL, NULL,
					      NULL, NULL, NULL, NULL);
}

/* A table with no key is read whole: its checksum takes in columns that are appended later. */
char *schema_select(const struct db_table *table)
{
	char *names = table->key ? list_columns(table, NAMES) : xstrdup("*");
	char *sql = xasprintf("SELECT %s FROM %s ORDER BY %s", names, table->name,
			      table->key ?: "rowid");

	free(names);
	return sql;
}

char *schema_insert(const struct db_table *table)
{
	char *names = list_columns(table, NAMES), *values = list_columns(table, PARAMETERS);
	char *update = xasprintf(" ON CONFLICT (%s) DO UPDATE SET (%s) = (%s)", table->key ?: "",
				 names, values);
	char *sql = xasprintf("INSERT INTO %s (%s) VALUES (%s)%s", table->name, names, values,
			      table->updated ? update : "");

	free(update);
	free(values);
	free(names);
	return sql;
}
