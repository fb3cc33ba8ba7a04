/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_BINARY_CODE_BOUNDS_H
#define FNCOST_BINARY_CODE_BOUNDS_H

#include "binary/code.h"

/*
 * @most says how often each instruction can have run. Tighten it: none ran more
 * often than all those that lead to it, or than all those that it leads to.
 */
void code_tighten_bounds(const struct code *code, double *most);

#endif
