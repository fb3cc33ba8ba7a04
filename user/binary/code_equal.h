/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_BINARY_CODE_EQUAL_H
#define FNCOST_BINARY_CODE_EQUAL_H

#include "binary/code.h"

/* Whether two functions differ only in what the linker fills in, and in alignment padding. */
bool code_equal(const struct code *a, const struct image *in_a, const struct code *b,
		const struct image *in_b);
/* The first instruction from @i on that is not padding, or code->nr. */
size_t code_skip_padding(const struct code *code, size_t i);

#endif
