// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/strlist.h"

bool same_text(const char *a, const char *b)
{
	return !strcmp(a ?: "", b ?: "");
}

size_t strlist_add(struct strlist *list, const char *s)
{
	*array_push(list->items, list->nr) = xstrdup(s);
	return list->nr - 1;
}

size_t strlist_addf(struct strlist *list, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	*array_push(list->items, list->nr) = xvasprintf(fmt, args);
	va_end(args);
	return list->nr - 1;
}

void strlist_split(struct strlist *list, const char *s, char separator)
{
	for (;;) {
		const char *end = strchrnul(s, separator);

		strlist_addf(list, "%.*s", (int)(end - s), s);
		if (!*end)
			return;
		s = end + 1;
	}
}

void strlist_extend(struct strlist *list, const struct strlist *more)
{
	for (size_t i = 0; i < more->nr; i++)
		strlist_add(list, more->items[i]);
}

int strlist_find(const struct strlist *list, const char *s)
{
	for (size_t i = 0; i < list->nr; i++)
		if (!strcmp(list->items[i], s))
			return (int)i;
	return -1;
}

bool strlist_equal(const struct strlist *a, const struct strlist *b)
{
	size_t i = 0;

	while (i < a->nr && i < b->nr && !strcmp(a->items[i], b->items[i]))
		i++;
	return i == a->nr && i == b->nr;
}

bool strlist_same_set(const struct strlist *a, const struct strlist *b)
{
	for (size_t i = 0; i < a->nr; i++)
		if (strlist_find(b, a->items[i]) < 0)
			return false;
	return a->nr == b->nr;
}

char *strlist_join(const struct strlist *list, const char *separator)
{
	size_t size = 1;
	char *s, *end;

	for (size_t i = 0; i < list->nr; i++)
		size += strlen(list->items[i]) + strlen(separator);
	s = xcalloc(size, 1);
	end = s;
	for (size_t i = 0; i < list->nr; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
	return s;
}

void strlist_clear(struct strlist *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strlist){};
}
