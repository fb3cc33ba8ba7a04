// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "util/error.h"

void error_format(struct error *err, const char *fmt, ...)
{
	struct error next;	/* the arguments may include err->msg */
	va_list args;

	va_start(args, fmt);
	vsnprintf(next.msg, sizeof(next.msg), fmt, args);
	va_end(args);
	*err = next;
}
