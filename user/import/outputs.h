/* SPDX-License-Identifier: GPL-2.0 */
/* What benchmarks printed, saved as a file for each run. */
#ifndef FNCOST_IMPORT_OUTPUTS_H
#define FNCOST_IMPORT_OUTPUTS_H

#include "import/bench/api.h"
#include "import/figures.h"

struct output_file {
	char *path;
	char *text;
	const char *benchmark;
	struct scores scores;
};

/* Whether the file has a score. If not, there is nothing to clear, and @why says so. */
bool output_file_read(struct output_file *file, const char *path, struct error *why);
/* Make it that run of the latest boot, with "@prefix." before its names unless that is NULL. */
int output_file_put(const struct output_file *file, struct figures *figures, size_t run,
		    const char *prefix, struct error *err);
void output_file_clear(struct output_file *file);

/* The files in @path are one boot, and those of each folder in it another. Or -ENOMSG. */
int outputs_read_folder(struct recording *rec, const char *path, struct error *err);

#endif
