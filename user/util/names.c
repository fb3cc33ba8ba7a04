// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/names.h"

struct named {
	const char *name;
	size_t index;
};

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct named *)a)->name, ((const struct named *)b)->name);
}

int names_find(const struct names *names, const char *name)
{
	struct named key = { .name = name };
	struct named **found = tfind(&key, &names->tree, by_name);

	return found ? (int)(*found)->index : -1;
}

size_t names_add(struct names *names, const char *name)
{
	int found = names_find(names, name);
	struct named *entry;

	if (found >= 0)
		return (size_t)found;
	entry = xcalloc(1, sizeof(*entry));
	entry->index = strlist_add(&names->list, name);
	entry->name = names->list.items[entry->index];
	alloc_checked(tsearch(entry, &names->tree, by_name));
	return names->list.nr - 1;
}

void names_clear(struct names *names)
{
	tdestroy(names->tree, free);
	names->tree = NULL;
	strlist_clear(&names->list);
}
