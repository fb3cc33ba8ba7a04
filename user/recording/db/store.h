/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a recording to its SQLite file, as it grows. */
#ifndef FNCOST_RECORDING_DB_STORE_H
#define FNCOST_RECORDING_DB_STORE_H

#include "recording/api.h"
#include "util/api.h"

struct store;

/* Refuses a file that exists. */
int store_create(const char *path, struct store **store, struct error *err);
/* Read a recording in order to add to it. */
int store_append(const char *path, struct store **store, struct recording **rec,
		 struct error *err);
/*
 * Write, in one transaction, whatever @rec has gained since the last call.
 * A process that is killed afterwards leaves a single, complete file.
 */
int store_sync(struct store *store, const struct recording *rec, struct error *err);
/* Make the next store_sync() replace the runs and boots from these on with the recording's. */
void store_rewind(struct store *store, size_t nr_runs, size_t nr_boots);
/* A file that store_create() made is removed again if it got no run and no failure. */
void store_close(struct store *store);

#endif
