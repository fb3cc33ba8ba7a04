// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>
#include <string.h>

#include "util/alloc.h"
#include "util/names.h"

int names_find_n(const struct names *names, const char *text, size_t length)
{
	const json_t *index = json_object_getn(names->indices, text, length);

	return index ? (int)json_integer_value(index) : -1;
}

size_t names_add_n(struct names *names, const char *text, size_t length)
{
	int found = names_find_n(names, text, length);

	if (found >= 0)
		return (size_t)found;
	names->indices = names->indices ?: alloc_checked(json_object());
	if (json_object_setn_new_nocheck(names->indices, text, length,
					 json_integer((json_int_t)names->list.nr)))
		alloc_checked(NULL);
	*array_push(names->list.items, names->list.nr) = xstrndup(text, length);
	return names->list.nr - 1;
}

int names_find(const struct names *names, const char *name)
{
	return names_find_n(names, name, strlen(name));
}

size_t names_add(struct names *names, const char *name)
{
	return names_add_n(names, name, strlen(name));
}

void names_clear(struct names *names)
{
	json_decref(names->indices);
	names->indices = NULL;
	strlist_clear(&names->list);
}
