// SPDX-License-Identifier: GPL-2.0
/* The functions of a recording, and how to find one by name. */
#include <stdlib.h>
#include <string.h>

#include "recording/recording.h"
#include "util/api.h"

/* Among more, the likeliest is only a guess, and finding them all takes quadratic time. */
#define MAX_VARIANTS 256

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

/* Of the functions that are named by the first @length bytes of @name and a suffix; or -1. */
static int first_suffixed(const struct recording *rec, const char *name, size_t length)
{
	int plain = names_find_n(&rec->plain_names, name, length);

	return plain < 0 ? -1 : rec->first_variant[plain];
}

/* Of the functions whose names differ from @name at most in their suffixes; or -1. */
static int first_variant(const struct recording *rec, const char *name)
{
	size_t length = function_plain_length(name);
	int plain = names_find_n(&rec->function_names, name, length);

	return plain >= 0 ? plain : first_suffixed(rec, name, length);
}

static int next_variant(const struct recording *rec, int function)
{
	const char *name = rec->functions[function].name;
	size_t length = function_plain_length(name);

	return name[length] ? rec->next_variant[function] : first_suffixed(rec, name, length);
}

int recording_find_function(const struct recording *rec, const char *name)
{
	return names_find(&rec->function_names, name);
}

/* Few names have a suffix, and the others need no second index. */
static void link_variant(struct recording *rec, const char *name, size_t function)
{
	size_t nr = rec->plain_names.list.nr, length = function_plain_length(name), plain;

	rec->next_variant = array_grow(rec->next_variant, function, sizeof(*rec->next_variant));
	if (!name[length])
		return;
	plain = names_add_n(&rec->plain_names, name, length);
	if (plain == nr)
		*array_push(rec->first_variant, nr) = -1;
	rec->next_variant[function] = rec->first_variant[plain];
	rec->first_variant[plain] = (int)function;
}

uint32_t recording_add_function(struct recording *rec, const char *name)
{
	size_t index = names_add(&rec->function_names, name);

	if (index < rec->nr_functions)
		return (uint32_t)index;
	link_variant(rec, name, index);
	*array_push(rec->functions, rec->nr_functions) =
		(struct function){ .name = rec->function_names.list.items[index], .offset = -1, .size = -1 };
	return (uint32_t)index;
}

static bool is_fragment(const char *name)
{
	return strstr(name, ".part.") || strstr(name, ".cold");
}

/* How well @a stands for its variant @b, from 1 up. */
static int likeness(const struct function *a, const struct function *b)
{
	return 1 + 4 * (is_fragment(a->name) == is_fragment(b->name)) +
	       2 * same_text(a->module, b->module) +
	       !strcmp(strchrnul(a->name, '#'), strchrnul(b->name, '#'));
}

/* The one likeliest variant, among those that have no namesake in @other. */
static int best_variant(const struct recording *rec, const struct recording *other,
			const struct function *wanted)
{
	int best = -1, best_score = 0, nr = 0;

	for (int i = first_variant(rec, wanted->name); i >= 0; i = next_variant(rec, i)) {
		int score = likeness(&rec->functions[i], wanted);

		if (++nr > MAX_VARIANTS)
			return -1;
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
