/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_ERROR_H
#define FNCOST_UTIL_ERROR_H

#define PRINTF_LIKE(fmt, first) __attribute__((format(printf, fmt, first)))

/* Why a call failed and what to change, for command code to print. */
struct error {
	char msg[1024];
};

void error_format(struct error *err, const char *fmt, ...) PRINTF_LIKE(2, 3);

/* Fill in the message and yield @code, a negative errno. */
#define error_set(err, code, ...) ({		\
	int code__ = (code);			\
						\
	error_format(err, __VA_ARGS__);		\
	code__;					\
})

#endif
