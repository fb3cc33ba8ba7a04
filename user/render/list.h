/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_LIST_H
#define FNCOST_RENDER_LIST_H

#include <stdio.h>

#include "recording/api.h"

/* As text, one to a line. */
void render_function_list(FILE *out, const struct recording *rec, bool json);
void render_event_list(FILE *out, const struct strlist *names, bool json);

#endif
