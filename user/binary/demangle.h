/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_BINARY_DEMANGLE_H
#define FNCOST_BINARY_DEMANGLE_H

#include <stdbool.h>

/* A C++ or Rust symbol as its source spells it, for free(); or NULL if it is neither. */
char *demangle(const char *symbol, bool parameters);

#endif
