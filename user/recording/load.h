/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RECORDING_LOAD_H
#define FNCOST_RECORDING_LOAD_H

#include "recording/counters.h"
#include "recording/recording.h"
#include "util/error.h"

/*
 * Read a recording, or any text file that can stand for one, told apart by
 * content. It has at least one run. "-" is standard input.
 */
int recording_load(const char *path, struct recording **rec, struct error *err);
/*
 * The same files as a table. A Counters or Profile CSV keeps its rows as they
 * are. @rec, unless NULL, gets the recording if the table was made from one.
 */
int counters_load(const char *path, struct counters *counters, struct recording **rec,
		  struct error *err);

/* A file that has been opened once, since a pipe cannot be read twice. */
struct source {
	const char *name;	/* for messages */
	char *text;		/* as encoding_to_text() gives it; NULL for a database */
	char *data;		/* a database that came through a pipe */
	size_t size;
};

/* @source points at @path, and has nothing to close after an error. */
int source_open(struct source *source, const char *path, struct error *err);
void source_close(struct source *source);
int source_to_recording(const struct source *source, struct recording **rec, struct error *err);
/* Put the name before a parser's message, and make that safe to print. Returns @ret. */
int source_complain(const struct source *source, int ret, struct error *err);

/* Whether @fd is a file, and not a pipe, that starts as SQLite's do. */
bool recording_is_database(int fd);

#endif
