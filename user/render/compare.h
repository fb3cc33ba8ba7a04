/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_COMPARE_H
#define FNCOST_RENDER_COMPARE_H

#include <stdio.h>

#include "analysis/compare.h"

void compare_print_text(FILE *out, const struct comparison *comparison);
void compare_print_json(FILE *out, const struct comparison *comparison);

#endif
