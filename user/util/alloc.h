/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_ALLOC_H
#define FNCOST_UTIL_ALLOC_H

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "util/error.h"

#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))

/* These end the process with alloc_exit_status rather than return NULL. */
extern int alloc_exit_status;

/* For what a library allocated. */
void *alloc_checked(void *ptr) __attribute__((returns_nonnull));
void *xcalloc(size_t n, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *ptr, size_t n, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *s) __attribute__((returns_nonnull));
char *xstrndup(const char *s, size_t length) __attribute__((returns_nonnull));
/* Two lower-case digits for each byte. */
char *xhex(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *xasprintf(const char *fmt, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *xvasprintf(const char *fmt, va_list args) PRINTF_LIKE(1, 0) __attribute__((returns_nonnull));

static inline void *array_grow(void *array, size_t len, size_t size)
{
	if (!array || !(len & (len - 1)))
		array = xreallocarray(array, len ? 2 * len : 1, size);
	memset((char *)array + len * size, 0, size);
	return array;
}

/*
 * Add a zeroed element to an array and yield its address. The capacity is
 * implied by the length, so the array must have grown only in this way.
 */
#define array_push(array, len) ({					\
	__typeof__(&(array)) array__ = &(array);			\
	size_t at__ = (len)++;						\
									\
	*array__ = array_grow(*array__, at__, sizeof(**array__));	\
	*array__ + at__;						\
})

#endif
