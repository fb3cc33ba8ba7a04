/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of scheduler statistics. Their columns are only ever appended to. */
#ifndef FNCOST_RECORDING_DB_DB_SCHED_H
#define FNCOST_RECORDING_DB_DB_SCHED_H

#include "recording/db/db_cursor.h"

void db_sched_runs(struct db_cursor *c, struct db_row *row);
void db_sched_cpus(struct db_cursor *c, struct db_row *row);
void db_sched_domains(struct db_cursor *c, struct db_row *row);
void db_sched_tasks(struct db_cursor *c, struct db_row *row);
void db_sched_wakeups(struct db_cursor *c, struct db_row *row);

#endif
