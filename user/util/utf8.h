/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_UTF8_H
#define FNCOST_UTIL_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length in bytes of the character that starts @s, or 0 if it is not UTF-8. */
size_t utf8_decode(const char *s, uint32_t *code);
bool utf8_valid(const char *s);
/*
 * A copy, for the caller to free, with "\xNN" for each byte that is not UTF-8
 * and, if @controls, for those of characters that could steer a terminal.
 */
char *utf8_escape(const char *s, bool controls);

#endif
