// SPDX-License-Identifier: GPL-2.0
/* The functions of a recording, and how to find one by name. */
#include <stdlib.h>
#include <string.h>

#include "recording/recording.h"
#include "util/alloc.h"

/*
 * A chained hash of the names without their suffixes, so that one chain holds
 * all the variants of a function. The first @size links are the chains' heads,
 * and then each function has one. A link is a function's index, or -1.
 */
struct name_index {
	size_t size;
	int links[];
};

static bool starts_suffix(const char *s)
{
	static const char *const words[] = {
		"isra", "constprop", "part", "cold", "llvm", "lto_priv", "localalias",
		"specialized", "__uniq", "cfi",
	};
	size_t length = strcspn(s + 1, ".#");

	if (length && strspn(s + 1, "0123456789") == length)
		return true;
	for (size_t i = 0; *s == '.' && i < ARRAY_SIZE(words); i++)
		if (strlen(words[i]) == length && !strncmp(s + 1, words[i], length))
			return true;
	return false;
}

size_t function_plain_length(const char *name)
{
	size_t at = strcspn(name, ".#");

	while (name[at] && !(at && starts_suffix(name + at)))
		at += 1 + strcspn(name + at + 1, ".#");
	return at;
}

/* FNV-1a */
static size_t chain_of(const struct name_index *index, const char *name)
{
	size_t length = function_plain_length(name);
	uint32_t hash = 2166136261U;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (unsigned char)name[i]) * 16777619U;
	return hash & (index->size - 1);
}

static int chain_first(const struct recording *rec, const char *name)
{
	return rec->index ? rec->index->links[chain_of(rec->index, name)] : -1;
}

static int chain_next(const struct recording *rec, int function)
{
	return rec->index->links[rec->index->size + (size_t)function];
}

static void index_link(struct recording *rec, size_t function)
{
	struct name_index *index = rec->index;
	int *head = &index->links[chain_of(index, rec->functions[function].name)];

	index->links[index->size + function] = *head;
	*head = (int)function;
}

static void index_grow(struct recording *rec)
{
	size_t size = rec->index ? 4 * rec->index->size : 64;

	free(rec->index);
	rec->index = xcalloc(1, sizeof(struct name_index) + 2 * size * sizeof(int));
	rec->index->size = size;
	memset(rec->index->links, 0xff, size * sizeof(int));
	for (size_t i = 0; i < rec->nr_functions; i++)
		index_link(rec, i);
}

int recording_find_function(const struct recording *rec, const char *name)
{
	int i = chain_first(rec, name);

	while (i >= 0 && strcmp(rec->functions[i].name, name) != 0)
		i = chain_next(rec, i);
	return i;
}

uint32_t recording_add_function(struct recording *rec, const char *name)
{
	int found = recording_find_function(rec, name);

	if (found >= 0)
		return (uint32_t)found;
	if (!rec->index || rec->nr_functions == rec->index->size)
		index_grow(rec);
	*array_push(rec->functions, rec->nr_functions) =
		(struct function){ .name = xstrdup(name), .offset = -1, .size = -1 };
	index_link(rec, rec->nr_functions - 1);
	return (uint32_t)rec->nr_functions - 1;
}

static bool is_fragment(const char *name)
{
	return strstr(name, ".part.") || strstr(name, ".cold");
}

/* How well @a stands for @b; 0 if it cannot. */
static int likeness(const struct function *a, const struct function *b)
{
	size_t length = function_plain_length(a->name);

	if (length != function_plain_length(b->name) || strncmp(a->name, b->name, length) != 0)
		return 0;
	return 1 + 4 * (is_fragment(a->name) == is_fragment(b->name)) +
	       2 * !strcmp(a->module ?: "", b->module ?: "") +
	       !strcmp(strchrnul(a->name, '#'), strchrnul(b->name, '#'));
}

/* The one likeliest variant, among those that have no namesake in @other. */
static int best_variant(const struct recording *rec, const struct recording *other,
			const struct function *wanted)
{
	int best = -1, best_score = 0;

	for (int i = chain_first(rec, wanted->name); i >= 0; i = chain_next(rec, i)) {
		int score = likeness(&rec->functions[i], wanted);

		if (score < best_score || recording_find_function(other, rec->functions[i].name) >= 0)
			continue;
		best = score > best_score ? i : -1;
		best_score = score;
	}
	return best;
}

int recording_match_function(const struct recording *rec, const struct recording *other,
			     uint32_t function)
{
	int found = recording_find_function(rec, other->functions[function].name);

	if (found >= 0)
		return found;
	/* The choice has to be mutual, or two functions would share one's calls. */
	found = best_variant(rec, other, &other->functions[function]);
	if (found < 0 || best_variant(other, rec, &rec->functions[found]) != (int)function)
		return -1;
	return found;
}
