// SPDX-License-Identifier: GPL-2.0
#include <nettle/base16.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"

int alloc_exit_status = 2;

void *alloc_checked(void *ptr)
{
	if (!ptr) {
		fputs("fncost: out of memory\n", stderr);
		exit(alloc_exit_status);
	}
	return ptr;
}

void *xcalloc(size_t n, size_t size)
{
	return alloc_checked(calloc(n ?: 1, size));
}

void *xreallocarray(void *ptr, size_t n, size_t size)
{
	return alloc_checked(reallocarray(ptr, n ?: 1, size));
}

char *xstrdup(const char *s)
{
	return alloc_checked(strdup(s));
}

char *xstrndup(const char *s, size_t length)
{
	return alloc_checked(strndup(s, length));
}

char *xhex(const void *bytes, size_t size)
{
	char *hex = xcalloc(BASE16_ENCODE_LENGTH(size) + 1, 1);

	base16_encode_update(hex, size, bytes);
	return hex;
}

char *xvasprintf(const char *fmt, va_list args)
{
	char *s;

	return alloc_checked(vasprintf(&s, fmt, args) < 0 ? NULL : s);
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *s;

	va_start(args, fmt);
	s = xvasprintf(fmt, args);
	va_end(args);
	return s;
}
