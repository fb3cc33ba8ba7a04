// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
/* It needs size_t. */
#include <hashtab.h>

#include "util/alloc.h"
#include "util/names.h"

/* The table holds the list's own strings, and this follows the zero of each. */
struct trailer {
	hashval_t hash;
	uint32_t index;
};

struct key {
	const char *text;
	size_t length;
	hashval_t hash;
};

static struct trailer trailer_of(const char *name, size_t length)
{
	struct trailer trailer;

	memcpy(&trailer, name + length + 1, sizeof(trailer));
	return trailer;
}

static hashval_t hash_of(const void *name)
{
	return trailer_of(name, strlen(name)).hash;
}

static int is_key(const void *name, const void *data)
{
	const struct key *key = data;

	return !strncmp(name, key->text, key->length) && !((const char *)name)[key->length];
}

/* The table's address differs from run to run, so no file can hold names that all collide. */
static struct key key_of(const struct names *names, const char *text, size_t length)
{
	hashval_t seed = (hashval_t)(uintptr_t)names->table;

	return (struct key){ text, length, iterative_hash(text, length, seed) };
}

int names_find_n(const struct names *names, const char *text, size_t length)
{
	struct key key = key_of(names, text, length);
	const char *name = names->table ? htab_find_with_hash(names->table, &key, key.hash) : NULL;

	return name ? (int)trailer_of(name, length).index : -1;
}

size_t names_add_n(struct names *names, const char *text, size_t length)
{
	struct trailer trailer = { .index = (uint32_t)names->list.nr };
	struct key key;
	void **slot;
	char *name;

	names->table = names->table ?: alloc_checked(htab_try_create(1, hash_of, is_key, NULL));
	key = key_of(names, text, length);
	slot = alloc_checked(htab_find_slot_with_hash(names->table, &key, key.hash, INSERT));
	if (*slot)
		return trailer_of(*slot, length).index;

	trailer.hash = key.hash;
	name = alloc_checked(malloc(length + 1 + sizeof(trailer)));
	memcpy(name, text, length);
	name[length] = '\0';
	memcpy(name + length + 1, &trailer, sizeof(trailer));
	*array_push(names->list.items, names->list.nr) = name;
	*slot = name;
	return trailer.index;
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
