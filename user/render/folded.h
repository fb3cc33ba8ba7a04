/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RENDER_FOLDED_H
#define FNCOST_RENDER_FOLDED_H

#include <stdio.h>

#include "analysis/profile/api.h"

/* Lines of "outer;inner NANOSECONDS", as flame graph tools read them. */
void folded_print(FILE *out, const struct stacks *stacks);

#endif
