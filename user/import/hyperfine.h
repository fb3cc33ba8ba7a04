/* SPDX-License-Identifier: GPL-2.0 */
/* The file that "hyperfine --export-json" writes. */
#ifndef FNCOST_IMPORT_HYPERFINE_H
#define FNCOST_IMPORT_HYPERFINE_H

#include "recording/api.h"
#include "util/api.h"

bool hyperfine_recognise(const char *text);
/* Give the empty @rec a run for each timing. */
int hyperfine_read(struct recording *rec, const char *text, struct error *err);

#endif
