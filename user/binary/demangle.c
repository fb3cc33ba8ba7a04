// SPDX-License-Identifier: GPL-2.0
/* On its own, since libiberty's header declares allocators that have the names of ours. */
#define HAVE_DECL_BASENAME 1
#include <demangle.h>

#include "binary/demangle.h"

char *demangle(const char *symbol, bool parameters)
{
	int options = DMGL_ANSI | (parameters ? DMGL_PARAMS | DMGL_RET_DROP : 0);

	/* Rust's older symbols are valid C++ too. */
	return rust_demangle(symbol, options) ?: cplus_demangle_v3(symbol, options);
}
