/* SPDX-License-Identifier: GPL-2.0 */
/* A list of files as one series. Each is a recording, which is a row, or a Series CSV. */
#ifndef FNCOST_CLI_RESULTS_H
#define FNCOST_CLI_RESULTS_H

#include "analysis/api.h"
#include "recording/api.h"

/* Set the first three, and leave the rest zero. */
struct results {
	char *const *paths;
	size_t nr_paths;
	struct compare_options options;
	struct series series;
	struct result_file *files;	/* private */
	size_t nr_files;
};

/* Few recordings are held at a time, as there may be hundreds. */
int results_read(struct results *results, struct error *err);
/* The recording of a row, ready to compare, until results_clear(); or NULL. */
int results_recording(struct results *results, size_t row, const struct recording **rec,
		      struct error *err);
void results_clear(struct results *results);

#endif
