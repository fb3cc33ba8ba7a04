// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "recording/cmdline.h"
#include "recording/cmdline_known.h"
#include "util/api.h"

#define MAX_NAME_LENGTH 80
/* More than any kernel takes. The rest of a crafted file's is hidden as one. */
#define MAX_WORDS 4096
#define UNKNOWN_VALUE "=" SECRET_UNKNOWN

static bool has_unknown_value(const char *word, size_t length)
{
	size_t tail = strlen(UNKNOWN_VALUE);

	return length >= tail && !strncmp(word + length - tail, UNKNOWN_VALUE, tail);
}

/* As the kernel's next_arg(). SECRET_UNKNOWN may also stand for a closing quote. */
static size_t word_length(const char *s)
{
	bool quoted = false;
	size_t length = 0;

	for (; s[length]; length++) {
		if (isspace((unsigned char)s[length]) && (!quoted || has_unknown_value(s, length)))
			break;
		quoted ^= s[length] == '"';
	}
	return length;
}

/* The length of NAME in NAME=VALUE; 0 for other words with a "=", such as URLs and base64. */
static size_t name_length(const char *word)
{
	bool upper = false, lower = false, parts = false;
	size_t length = 0;

	for (; secret_is_name_char(word[length]); length++) {
		upper |= isupper((unsigned char)word[length]) != 0;
		lower |= islower((unsigned char)word[length]) != 0;
		parts |= !isalnum((unsigned char)word[length]);
	}
	if (word[length] != '=' || length > MAX_NAME_LENGTH || (upper && lower && !parts))
		return 0;
	return word[length + strspn(word + length, "=")] ? length : 0;
}

static bool looks_secret(const char *word)
{
	bool *marks = secret_scan_text(word);
	bool found = memchr(marks, true, strlen(word));

	free(marks);
	return found;
}

static bool is_harmless(const char *word, const char *value)
{
	if (strpbrk(word, "\"?&") || strstr(word, "://") || looks_secret(word))
		return false;
	return cmdline_is_known(word) || secret_is_too_plain(value, strlen(value));
}

static void add_word(struct strlist *words, const char *word, bool for_init)
{
	const char *name = word + (*word == '"');
	size_t length = name_length(name);
	const char *value = length ? name + length + 1 : word;
	char *hidden;

	if (!for_init && is_harmless(word, value)) {
		strlist_add(words, word);
		return;
	}
	if (!length && has_unknown_value(word, strlen(word)))
		value = SECRET_UNKNOWN;
	hidden = secret_hide(value);
	strlist_addf(words, "%.*s%s", length ? (int)length + 1 : 0, name, hidden);
	free(hidden);
}

char *cmdline_hide(const char *cmdline)
{
	char *copy = xstrdup(cmdline), *joined;
	struct strlist words = {};
	bool for_init = false;

	for (char *word = copy, *next; *word; word = next) {
		next = word + (words.nr < MAX_WORDS ? word_length(word) : strlen(word));
		if (*next)
			*next++ = '\0';
		if (!strcmp(word, "--")) {
			strlist_add(&words, word);
			for_init = true;
		} else if (*word) {
			add_word(&words, word, for_init || words.nr == MAX_WORDS);
		}
	}
	joined = strlist_join(&words, " ");
	strlist_clear(&words);
	free(copy);
	return joined;
}

/* Whether @word is @other, or may be, since its value is SECRET_UNKNOWN. */
static bool stands_for(const char *word, const char *other)
{
	const char *unknown = strstr(word, SECRET_UNKNOWN);

	if (!unknown)
		return secret_may_equal(word, other);
	return secret_stand_in_length(other) ||
	       (unknown > word && !strncmp(word, other, (size_t)(unknown - word)));
}

static bool same_word(const char *a, const char *b)
{
	return stands_for(a, b) || stands_for(b, a);
}

bool cmdline_same(const char *a, const char *b)
{
	struct strlist ours = {}, theirs = {};
	bool same;

	strlist_split(&ours, a, ' ');
	strlist_split(&theirs, b, ' ');
	same = ours.nr == theirs.nr;
	for (size_t i = 0; same && i < ours.nr; i++)
		same = same_word(ours.items[i], theirs.items[i]);
	strlist_clear(&ours);
	strlist_clear(&theirs);
	return same;
}

char *cmdline_own_words(const char *a, const char *b)
{
	struct strlist ours = {}, theirs = {}, own = {};
	char *joined;

	strlist_split(&ours, a, ' ');
	strlist_split(&theirs, b, ' ');
	for (size_t i = 0; i < ours.nr; i++) {
		size_t k = 0;

		while (k < theirs.nr && !same_word(ours.items[i], theirs.items[k]))
			k++;
		if (k == theirs.nr)
			strlist_add(&own, ours.items[i]);
	}
	joined = strlist_join(&own, " ");
	strlist_clear(&own);
	strlist_clear(&theirs);
	strlist_clear(&ours);
	return joined;
}
