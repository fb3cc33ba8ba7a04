// SPDX-License-Identifier: GPL-2.0
/*
 * Whoever can make a digest can test guesses with it, so it is keyed. It is
 * also short, which leaves many guesses that fit if the key is known after all.
 */
#include <nettle/hmac.h>
#include <string.h>

#include "util/alloc.h"
#include "util/secret_stand_in.h"

#define OPENING "(hidden:"
#define HEX "0123456789abcdef"
#define DIGEST_BYTES 2
#define DIGITS (2 * (size_t)DIGEST_BYTES)
/* Up to the value's digest, with the key's before it. */
#define KEY_PART (strlen(OPENING) + DIGITS + 1)

static const char *key = "";

void secret_set_key(const char *new_key)
{
	key = new_key ?: "";
}

void secret_mark_key(const char *text, bool *marks)
{
	for (const char *at = text; *key && (at = strstr(at, key)); at++)
		memset(marks + (at - text), true, strlen(key));
}

size_t secret_stand_in_length(const char *text)
{
	if (!strncmp(text, SECRET_UNKNOWN, strlen(SECRET_UNKNOWN)))
		return strlen(SECRET_UNKNOWN);
	if (strncmp(text, OPENING, strlen(OPENING)) != 0 ||
	    strspn(text + strlen(OPENING), HEX) != DIGITS || text[KEY_PART - 1] != '-' ||
	    strspn(text + KEY_PART, HEX) != DIGITS || text[KEY_PART + DIGITS] != ')')
		return 0;
	return KEY_PART + DIGITS + 1;
}

bool secret_has_stand_in(const char *text)
{
	for (; (text = strchr(text, '(')); text++)
		if (secret_stand_in_length(text))
			return true;
	return false;
}

static unsigned int digest(const char *purpose, const char *value)
{
	struct hmac_sha256_ctx hmac;
	uint8_t bytes[DIGEST_BYTES];

	hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
	hmac_sha256_update(&hmac, strlen(purpose) + 1, (const uint8_t *)purpose);
	hmac_sha256_update(&hmac, strlen(value), (const uint8_t *)value);
	hmac_sha256_digest(&hmac, sizeof(bytes), bytes);
	return bytes[0] << 8 | bytes[1];
}

char *secret_hide(const char *value)
{
	if (!value[secret_stand_in_length(value)])
		return xstrdup(value);
	return xasprintf(OPENING "%04x-%04x)", digest("fncost key", ""), digest("fncost value", value));
}

bool secret_may_equal(const char *a, const char *b)
{
	while (*a && *b) {
		size_t in_a = secret_stand_in_length(a), in_b = secret_stand_in_length(b);

		if (in_a && in_b && (in_a != in_b || strncmp(a, b, KEY_PART) != 0)) {
			a += in_a;
			b += in_b;
		} else if (*a++ != *b++) {
			return false;
		}
	}
	return *a == *b;
}

bool secret_lists_may_equal(const struct strlist *a, const struct strlist *b)
{
	for (size_t i = 0; a->nr == b->nr && i < a->nr; i++)
		if (!secret_may_equal(a->items[i], b->items[i]))
			return false;
	return a->nr == b->nr;
}

bool secret_keys_differ(const char *a, const char *b)
{
	a = strstr(a, OPENING);
	b = strstr(b, OPENING);
	return a && b && strncmp(a, b, KEY_PART) != 0;
}
