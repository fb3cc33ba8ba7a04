// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "math/api.h"
#include "measure/sweep.h"
#include "util/api.h"

#define MAX_COMBINATIONS 1000000

static bool is_placeholder(const char *text, const char *name)
{
	size_t len = strlen(name);

	return text[0] == '{' && !strncmp(text + 1, name, len) && text[len + 1] == '}';
}

static bool is_used(const struct strlist *command, const char *name)
{
	for (size_t i = 0; i < command->nr; i++)
		for (const char *at = command->items[i]; *at; at++)
			if (is_placeholder(at, name))
				return true;
	return false;
}

static int add_parameter(struct sweep *sweep, const char *spec, const struct strlist *command,
			 struct error *err)
{
	size_t len = strcspn(spec, "={}, "), index;
	struct strlist *values;
	const char *name;

	if (!len || spec[len] != '=')
		return error_set(err, -EINVAL, "--param takes NAME=VALUE,VALUE,..., not '%s'", spec);
	index = strlist_addf(&sweep->names, "%.*s", (int)len, spec);
	name = sweep->names.items[index];
	values = &sweep->values[index];
	strlist_split(values, spec + len + 1, ',');

	if (strlist_find(&sweep->names, name) != (int)index)
		return error_set(err, -EINVAL, "--param %s is given twice; list its values once",
				 name);
	if (strlist_find(values, "") >= 0)
		return error_set(err, -EINVAL, "--param %s has an empty value; remove the extra comma",
				 name);
	if (!is_used(command, name))
		return error_set(err, -EINVAL,
				 "the command does not use --param %s; write {%s} where its value goes",
				 name, name);
	sweep->nr_combinations *= values->nr;
	if (sweep->nr_combinations > MAX_COMBINATIONS)
		return error_set(err, -E2BIG, "the parameters make over %d combinations; give fewer",
				 MAX_COMBINATIONS);
	return 0;
}

int sweep_parse(struct sweep *sweep, const struct strlist *specs, const struct strlist *command,
		struct error *err)
{
	int ret = 0;

	*sweep = (struct sweep){ .nr_combinations = 1 };
	sweep->values = xcalloc(specs->nr, sizeof(*sweep->values));
	for (size_t i = 0; i < specs->nr && !ret; i++)
		ret = add_parameter(sweep, specs->items[i], command, err);
	if (ret)
		sweep_clear(sweep);
	return ret;
}

/* Fisher and Yates's shuffle, as far as the place that is asked for. */
static size_t combination_for(const struct sweep *sweep, size_t run)
{
	size_t nr = sweep->nr_combinations, chosen = 0;
	size_t *order = xcalloc(nr, sizeof(*order));
	struct rng rng;

	rng_seed(&rng, run / nr);
	for (size_t i = 0; i < nr; i++)
		order[i] = i;
	for (size_t i = 0; i <= run % nr; i++) {
		size_t pick = i + rng_below(&rng, nr - i);

		chosen = order[pick];
		order[pick] = order[i];
	}
	free(order);
	return chosen;
}

char **sweep_values(const struct sweep *sweep, size_t run)
{
	size_t combination;
	char **values;

	if (!sweep->names.nr)
		return NULL;
	combination = combination_for(sweep, run);
	values = xcalloc(sweep->names.nr, sizeof(*values));
	for (size_t i = 0; i < sweep->names.nr; i++) {
		values[i] = xstrdup(sweep->values[i].items[combination % sweep->values[i].nr]);
		combination /= sweep->values[i].nr;
	}
	return values;
}

static char *expand_word(const struct sweep *sweep, char *const *values, const char *word)
{
	char *result;
	size_t size;
	FILE *out = alloc_checked(open_memstream(&result, &size));

	while (*word) {
		size_t i = 0;

		while (i < sweep->names.nr && !is_placeholder(word, sweep->names.items[i]))
			i++;
		if (i < sweep->names.nr) {
			fputs(values[i], out);
			word += strlen(sweep->names.items[i]) + 2;
		} else {
			fputc(*word++, out);
		}
	}
	fclose(out);
	return alloc_checked(result);
}

void sweep_expand(const struct sweep *sweep, char *const *values, const struct strlist *command,
		  struct strlist *argv)
{
	for (size_t i = 0; i < command->nr; i++)
		*array_push(argv->items, argv->nr) = expand_word(sweep, values, command->items[i]);
}

void sweep_clear(struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->names.nr; i++)
		strlist_clear(&sweep->values[i]);
	free(sweep->values);
	strlist_clear(&sweep->names);
	*sweep = (struct sweep){};
}
