// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/alloc.h"
#include "util/error.h"
#include "util/secret.h"

void error_format(struct error *err, const char *fmt, ...)
{
	va_list args;
	char *whole;

	/* The arguments may include err->msg, and a secret that was cut is not recognised. */
	va_start(args, fmt);
	whole = secret_mask(xvasprintf(fmt, args));
	va_end(args);
	snprintf(err->msg, sizeof(err->msg), "%s", whole);
	free(whole);
}
