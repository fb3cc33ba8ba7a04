// SPDX-License-Identifier: GPL-2.0
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/secret.h"
#include "util/secret_scan.h"

#define OPENING "(hidden:"
/*
 * Any two machines must agree on the digest, so it can have no key, and whoever
 * has it can test guesses. It is therefore too short to single one out. A salt
 * would give away another 16 bits in each place where the secret is used.
 */
#define DIGEST_BYTES 2
#define DIGEST_DIGITS (2 * (size_t)DIGEST_BYTES)
/* Anything shorter is in most messages by chance. */
#define MIN_MASKED 4

static struct strlist remembered;

size_t secret_stand_in_length(const char *text)
{
	size_t length = strlen(OPENING);

	if (!strncmp(text, SECRET_UNKNOWN, strlen(SECRET_UNKNOWN)))
		return strlen(SECRET_UNKNOWN);
	if (strncmp(text, OPENING, length) != 0 ||
	    strspn(text + length, "0123456789abcdef") != DIGEST_DIGITS)
		return 0;
	length += DIGEST_DIGITS;
	return text[length] == ')' ? length + 1 : 0;
}

bool secret_has_stand_in(const char *text)
{
	for (; (text = strchr(text, '(')); text++)
		if (secret_stand_in_length(text))
			return true;
	return false;
}

char *secret_hide(const char *value)
{
	uint8_t digest[DIGEST_BYTES];
	struct sha256_ctx sha;

	if (!value[secret_stand_in_length(value)])
		return xstrdup(value);
	sha256_init(&sha);
	sha256_update(&sha, strlen(OPENING), (const uint8_t *)OPENING);
	sha256_update(&sha, strlen(value), (const uint8_t *)value);
	sha256_digest(&sha, sizeof(digest), digest);
	return xasprintf(OPENING "%02x%02x)", digest[0], digest[1]);
}

char *secret_hide_marked(const char *text, const bool *marks, struct strlist *found)
{
	char *result;
	size_t size;
	FILE *out = alloc_checked(open_memstream(&result, &size));

	for (size_t at = 0, end; text[at]; at = end) {
		char *secret, *hidden;

		end = at + secret_stand_in_length(text + at);
		if (end > at || !marks[at]) {
			end += end == at;
			fwrite(text + at, 1, end - at, out);
			continue;
		}
		while (text[end] && marks[end] && !secret_stand_in_length(text + end))
			end++;
		secret = xstrndup(text + at, end - at);
		hidden = secret_hide(secret);
		fputs(hidden, out);
		if (found)
			strlist_add(found, secret);
		free(hidden);
		free(secret);
	}
	fclose(out);
	return alloc_checked(result);
}

char *secret_hide_text(const char *text)
{
	bool *marks = secret_scan_text(text);
	char *hidden = secret_hide_marked(text, marks, NULL);

	free(marks);
	return hidden;
}

void secret_remember(const char *secret)
{
	if (strlist_find(&remembered, secret) < 0)
		strlist_add(&remembered, secret);
}

char *secret_mask(char *message)
{
	bool *marks;
	char *masked;

	if (!remembered.nr)
		return message;
	marks = secret_scan_text(message);
	for (size_t i = 0; i < remembered.nr; i++) {
		const char *secret = remembered.items[i];
		size_t length = strlen(secret);

		for (const char *at = message; length >= MIN_MASKED && (at = strstr(at, secret)); at++)
			memset(marks + (at - message), true, length);
	}
	masked = secret_hide_marked(message, marks, NULL);
	free(marks);
	free(message);
	return masked;
}
