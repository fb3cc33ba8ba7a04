/* SPDX-License-Identifier: GPL-2.0 */
/* An input file, opened once: a pipe cannot be read again to try another format. */
#ifndef FNCOST_IMPORT_SOURCE_H
#define FNCOST_IMPORT_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

#include "util/api.h"

struct source {
	const char *name;	/* for messages */
	char *text;		/* as utf8_read_text() gives it; NULL for a database or a folder */
	char *data;		/* a database that came through a pipe */
	size_t size;
	bool is_folder;		/* other than trace_stat, and nothing of it is read yet */
	bool was_gzipped;
	struct file_owner owner;	/* of what was read into @data */
};

/* @source points at @path, and has nothing to close after an error. */
int source_open(struct source *source, const char *path, struct error *err);
/* The trace_stat files of several CPUs as one, which source_open() makes of a directory. */
int source_open_cpus(struct source *source, const char *name, char *const *paths, size_t nr,
		     struct error *err);
void source_close(struct source *source);
/* Put the name before a parser's message, and make that safe to print. Returns @ret. */
int source_complain(const struct source *source, int ret, struct error *err);

#endif
