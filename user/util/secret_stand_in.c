// SPDX-License-Identifier: GPL-2.0
#include <nettle/sha2.h>
#include <string.h>

#include "util/alloc.h"
#include "util/secret_stand_in.h"

#define OPENING "(hidden:"
/*
 * Any two machines must agree on the digest, so it can have no key, and whoever
 * has it can test guesses. It is therefore too short to single one out. A salt
 * would give away another 16 bits in each place where the secret is used.
 */
#define DIGEST_BYTES 2
#define DIGEST_DIGITS (2 * (size_t)DIGEST_BYTES)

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
