/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of a recording's file. The manual describes them, and changes with them. */
#ifndef FNCOST_RECORDING_DB_DB_TABLES_H
#define FNCOST_RECORDING_DB_DB_TABLES_H

#include "recording/db/db_cursor.h"

/* In the order in which they are read. All after T_RUNS but T_FAILURES have a column "run". */
enum db_table_id {
	T_META, T_OPTIONS, T_LISTS, T_PACKED, T_FUNCTIONS, T_BOOTS, T_FACTS, T_PROBE_SETS,
	T_PROBE_RANGES, T_FRAMES, T_RUNS, T_RUN_PARAMS, T_RUN_METRICS, T_RUN_EVENTS, T_RUN_ERRORS,
	T_LEDGERS, T_LOSSES, T_COUNTS, T_SAMPLES, T_SIZES, T_EDGES, T_STACKS, T_FAILURES,
	T_SCHED_RUNS, T_SCHED_CPUS, T_SCHED_DOMAINS, T_SCHED_TASKS, T_SCHED_WAKEUPS, NR_TABLES
};

struct db_table {
	const char *name;
	/* See db_cursor.h. A row that was read is also added to the recording. */
	void (*columns)(struct db_cursor *c, struct db_row *row);
	const char *key;	/* NULL for rows that keep the order in which they were written */
	/* A file gets a group of tables with the first row of the one that leads it. */
	enum db_table_id group;
	bool updated;		/* a row may be written again */
};

extern const struct db_table db_tables[NR_TABLES];

/* A string list of struct recording, and its name in the table "lists". */
struct db_list {
	const char *name;
	size_t offset;
};

/* Ended by one with no name. */
extern const struct db_list db_lists[];

#endif
