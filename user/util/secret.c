// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/secret.h"
#include "util/secret_scan.h"

/* Anything shorter is in most messages by chance. */
#define MIN_MASKED 4

static struct strlist remembered;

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
