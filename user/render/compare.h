/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_COMPARE_H
#define FNCOST_RENDER_COMPARE_H

#include <jansson.h>
#include <stdio.h>

#include "analysis/compare.h"

/* Only what may explain a change: the recorded differences, changed counts and causes. */
void compare_print_explanation(FILE *out, const struct comparison *comparison);
void compare_put_explanation(json_t *object, const struct comparison *comparison);

void compare_print_text(FILE *out, const struct comparison *comparison);
void compare_print_json(FILE *out, const struct comparison *comparison);

#endif
