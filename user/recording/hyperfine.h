/* SPDX-License-Identifier: GPL-2.0 */
/* The file that "hyperfine --export-json" writes. */
#ifndef FNCOST_RECORDING_HYPERFINE_H
#define FNCOST_RECORDING_HYPERFINE_H

#include "recording/recording.h"
#include "util/error.h"

/* How the note starts that names the command, as it is, up to the last quote. */
#define HYPERFINE_NOTE "From hyperfine, which ran '"

bool hyperfine_recognise(const char *text);
/* Give the empty @rec a run for each timing. */
int hyperfine_read(struct recording *rec, const char *text, struct error *err);

#endif
