// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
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

/* Copy the word at @text to @to, without its quotes. */
static int unquote_word(const char **text, char *to, struct error *err)
{
	const char *at = *text;
	char quote = 0;

	for (; *at && (quote || !strchr(" \t\n", *at)); at++) {
		if (*at == '\\' && at[1] && quote != '\'' && (!quote || strchr("\"\\$`\n", at[1]))) {
			if (*++at != '\n')
				*to++ = *at;
		} else if (quote ? *at == quote : *at == '\'' || *at == '"') {
			quote = (char)(quote ? 0 : *at);
		} else if (quote != '\'' && strchr(quote ? "$`" : "$`|&;<>()", *at)) {
			return error_set(err, -EINVAL,
					 "no shell reads this, so put the %c in single quotes, or write sh -c '...'",
					 *at);
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
	*text = at;
	return quote ? error_set(err, -EINVAL, "a %c is not closed", quote) : 0;
}

int shell_split_line(const char **text, struct strlist *words, struct error *err)
{
	const char *at = *text;
	char *word = NULL;
	int ret = 0;

	while (!ret && *at && *at != '\n') {
		if (strchr(" \t", *at) || !strncmp(at, "\\\n", 2)) {
			at += 1 + (*at == '\\');
		} else if (*at == '#') {
			at += strcspn(at, "\n");
		} else {
			word = word ?: xcalloc(strlen(at) + 1, 1);
			ret = unquote_word(&at, word, err);
			strlist_add(words, word);
		}
	}
	free(word);
	*text = at + (*at == '\n');
	return ret;
}
