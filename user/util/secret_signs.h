/* SPDX-License-Identifier: GPL-2.0 */
/* The names, options and shapes by which secrets are known. */
#ifndef FNCOST_UTIL_SECRET_SIGNS_H
#define FNCOST_UTIL_SECRET_SIGNS_H

#include <stdbool.h>
#include <stddef.h>

/* The options of a program that take a secret. */
struct secret_options {
	const char *program;	/* a glob */
	const char *letters;
	const char *flags;	/* letters that may come first, as in -su */
	const char *word;	/* a glob for long options whose names do not tell */
	const char *verb;	/* a word whose arguments are secret */
	enum { VALUE_ANYWHERE, VALUE_ATTACHED, VALUE_APART } value;
	bool data_keys;		/* its keys are those of sorting or of a store */
	bool takes_files;	/* its arguments are not a command to run */
};

/* None of the texts need end at their length. */
bool secret_is_name_char(char c);
/* Whether @value is secret as that of the variable, option, field or header @name. */
bool secret_is_named(const char *name, size_t name_length, const char *value, size_t length);
/* Whether @name ends in "key" with nothing to say that it is one for access. */
bool secret_is_any_key(const char *name, size_t length);
/* A switch such as "off", or a number of at most three digits. */
bool secret_is_too_plain(const char *value, size_t length);
/* The length of the well-known kind of access token that @text starts with, or 0. */
size_t secret_token_length(const char *text);
/* NULL if @program has none. */
const struct secret_options *secret_options_of(const char *program);

#endif
