/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording holds no secret, in memory or on disk, so no report can show one.
 * They are taken out as it is made, and again as any file is read.
 */
#ifndef FNCOST_RECORDING_REDACT_H
#define FNCOST_RECORDING_REDACT_H

#include "recording/recording.h"

/* How the note starts that names hyperfine's command, as it is, up to the last quote. */
#define HYPERFINE_NOTE "From hyperfine, which ran '"

/* These return whether there was anything to hide. A second call finds nothing. */
bool redact_recording(struct recording *rec);
bool redact_recipe(struct recipe *recipe);
bool redact_facts(struct facts *facts);
/* The @values that a run gave the parameters @names of @command, as it was typed. */
void redact_values(const struct strlist *command, const struct strlist *names, char **values);

/* Keep the secrets of what was typed out of every later error message. */
void redact_messages(const struct recipe *typed);
/* Whether two values of a fact are equal, as far as what was hidden lets one tell. */
bool redact_same_fact(const char *key, const char *a, const char *b);

#endif
