// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
/* It needs size_t. */
#include <hashtab.h>
#include <objalloc.h>

#include "util/alloc.h"
#include "util/names.h"

struct entry {
	hashval_t hash;
	uint32_t index;
	char text[];		/* the list points here */
};

/* A kernel has 50,000 names, which come and go together. */
struct names_index {
	struct htab *table;
	struct objalloc *entries;
};

struct key {
	const char *text;
	size_t length;
	hashval_t hash;
};

static hashval_t hash_of(const void *entry)
{
	return ((const struct entry *)entry)->hash;
}

static int is_key(const void *element, const void *data)
{
	const struct entry *entry = element;
	const struct key *key = data;

	return entry->hash == key->hash && !strncmp(entry->text, key->text, key->length) &&
	       !entry->text[key->length];
}

/* The index's address differs from run to run, so no file can hold names that all collide. */
static struct key key_of(const struct names *names, const char *text, size_t length)
{
	hashval_t seed = (hashval_t)(uintptr_t)names->index;

	return (struct key){ text, length, iterative_hash(text, length, seed) };
}

int names_find_n(const struct names *names, const char *text, size_t length)
{
	struct key key = key_of(names, text, length);
	const struct entry *entry =
		names->index ? htab_find_with_hash(names->index->table, &key, key.hash) : NULL;

	return entry ? (int)entry->index : -1;
}

static struct names_index *create_index(void)
{
	struct names_index *index = xcalloc(1, sizeof(*index));

	index->table = alloc_checked(htab_try_create(1, hash_of, is_key, NULL));
	index->entries = alloc_checked(objalloc_create());
	return index;
}

size_t names_add_n(struct names *names, const char *text, size_t length)
{
	struct entry *entry;
	struct key key;
	void **slot;

	names->index = names->index ?: create_index();
	key = key_of(names, text, length);
	slot = alloc_checked(htab_find_slot_with_hash(names->index->table, &key, key.hash, INSERT));
	if (*slot)
		return ((const struct entry *)*slot)->index;

	entry = alloc_checked(objalloc_alloc(names->index->entries, sizeof(*entry) + length + 1));
	*entry = (struct entry){ key.hash, (uint32_t)names->list.nr };
	*(char *)mempcpy(entry->text, text, length) = '\0';
	*array_push(names->list.items, names->list.nr) = entry->text;
	*slot = entry;
	return entry->index;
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
	struct names_index *index = names->index;

	if (!index)
		return;
	htab_delete(index->table);
	objalloc_free(index->entries);
	free(index);
	free(names->list.items);
	*names = (struct names){};
}
