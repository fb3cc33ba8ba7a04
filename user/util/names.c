// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
/* It needs size_t from those. */
#include <libiberty/hashtab.h>

#include "util/alloc.h"
#include "util/names.h"

struct entry {
	const char *name;
	size_t length;
	unsigned int index;
	hashval_t hash;
};

static struct entry key_of(const char *text, size_t length)
{
	return (struct entry){ text, length, .hash = iterative_hash(text, length, 0) };
}

static hashval_t hash_of(const void *entry)
{
	return ((const struct entry *)entry)->hash;
}

static int are_equal(const void *a, const void *b)
{
	const struct entry *x = a, *y = b;

	return x->hash == y->hash && x->length == y->length && !memcmp(x->name, y->name, x->length);
}

int names_find_n(const struct names *names, const char *text, size_t length)
{
	struct entry key = key_of(text, length);
	const struct entry *found = names->table ? htab_find(names->table, &key) : NULL;

	return found ? (int)found->index : -1;
}

size_t names_add_n(struct names *names, const char *text, size_t length)
{
	struct entry key = key_of(text, length);
	void **slot;

	if (!names->table)
		names->table = htab_create_alloc(0, hash_of, are_equal, free, xcalloc, free);
	slot = htab_find_slot(names->table, &key, INSERT);
	if (!*slot) {
		key.index = (unsigned int)names->list.nr;
		*array_push(names->list.items, names->list.nr) = xstrndup(text, length);
		key.name = names->list.items[key.index];
		*slot = memcpy(xcalloc(1, sizeof(key)), &key, sizeof(key));
	}
	return ((const struct entry *)*slot)->index;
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
	if (names->table)
		htab_delete(names->table);
	names->table = NULL;
	strlist_clear(&names->list);
}
