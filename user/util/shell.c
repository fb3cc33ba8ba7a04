// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/shell.h"
#include "util/utf8.h"

#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"

/* Frees @text. */
static char *replace(char *text, char old, const char *new)
{
	struct strlist pieces = {};

	strlist_split(&pieces, text, old);
	free(text);
	text = strlist_join(&pieces, new);
	strlist_clear(&pieces);
	return text;
}

char *shell_word(const char *word)
{
	char *body, *quoted;

	if (*word && !word[strspn(word, SHELL_SAFE)])
		return xstrdup(word);
	body = utf8_escape(word, true);
	if (!strcmp(body, word)) {
		body = replace(body, '\'', "'\\''");
		quoted = xasprintf("'%s'", body);
	} else {
		/* Not \', which would end the quotes in a shell that has no $'...'. */
		char *plain = replace(replace(xstrdup(word), '\\', "\\\\"), '\'', "\\x27");

		free(body);
		body = utf8_escape(plain, true);
		quoted = xasprintf("$'%s'", body);
		free(plain);
	}
	free(body);
	return quoted;
}

char *shell_line(const struct strlist *words)
{
	struct strlist quoted = {};
	char *line;

	for (size_t i = 0; i < words->nr; i++)
		*array_push(quoted.items, quoted.nr) = shell_word(words->items[i]);
	line = strlist_join(&quoted, " ");
	strlist_clear(&quoted);
	return line;
}
