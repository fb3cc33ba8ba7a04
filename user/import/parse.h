/* SPDX-License-Identifier: GPL-2.0 */
/* Every kind of text file that can stand for a recording, told apart by content. */
#ifndef FNCOST_IMPORT_PARSE_H
#define FNCOST_IMPORT_PARSE_H

#include "recording/api.h"
#include "util/api.h"

/*
 * Read UTF-8 @text into the empty @rec or, if it has a row for each function,
 * into the empty @counters. Both have to be cleared even after an error, which
 * is -ENOMSG for text of no known kind.
 */
int parse_text(struct recording *rec, struct counters *counters, const char *text,
	       struct error *err);
/*
 * Whether @text is for parse_text(), and not a Series CSV. Where it could be
 * that or a Runs CSV, as under "build,time", @runs_expected decides.
 */
bool parse_is_recording(const char *text, bool runs_expected);
int parse_check_length(const char *text, struct error *err);
/* Whether @text has the marks of a format that is no CSV. */
bool parse_is_tool_output(const char *text);

#endif
