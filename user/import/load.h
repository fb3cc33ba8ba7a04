/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_IMPORT_LOAD_H
#define FNCOST_IMPORT_LOAD_H

#include "import/source.h"
#include "recording/api.h"

/*
 * Read a recording, or any text file that can stand for one, told apart by
 * content. It has at least one run. "-" is standard input.
 */
int recording_load(const char *path, struct recording **rec, struct error *err);
/* The same, but it may have only failures. */
int recording_load_even_failed(const char *path, struct recording **rec, struct error *err);

/* As recording_load_even_failed(). */
int source_to_recording(const struct source *source, struct recording **rec, struct error *err);

#endif
