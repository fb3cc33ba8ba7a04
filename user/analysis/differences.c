// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/differences.h"
#include "recording/api.h"
#include "util/api.h"

static void add(struct differences *out, const char *key, const char *base, const char *new)
{
	bool same = base && new ? redact_same_fact(key, base, new) : base == new;
	/* One build has one configuration, wherever its strings were hidden. */
	bool settled = out->same_build && !strncmp(key, "config.", strlen("config."));

	if (same && (settled || !base || !secret_keys_differ(base, new)))
		return;
	/* How the totals were read changes nothing in them, nor does our advice. */
	if (!strcmp(key, "--threads") || !strcmp(key, FACT_METRIC_HINT))
		return;
	*array_push(out->items, out->nr) = (struct difference){
		xstrdup(key), base ? xstrdup(base) : NULL, new ? xstrdup(new) : NULL, same,
	};
}

static void add_list(struct differences *out, const char *key, const struct strlist *base,
		     const struct strlist *new)
{
	char *a = strlist_join(base, " "), *b = strlist_join(new, " ");

	add(out, key, base->nr ? a : NULL, new->nr ? b : NULL);
	free(a);
	free(b);
}

/* Both are sorted by key. */
static void add_facts(struct differences *out, const char *prefix, const struct facts *base,
		      const struct facts *new)
{
	size_t i = 0, j = 0;

	while (i < base->nr || j < new->nr) {
		int order = i == base->nr ? 1 : -1;
		char *key;

		if (i < base->nr && j < new->nr)
			order = strcmp(base->items[i].key, new->items[j].key);
		key = xasprintf("%s%s", prefix, order <= 0 ? base->items[i].key : new->items[j].key);
		add(out, key, order <= 0 ? base->items[i].value : NULL,
		    order >= 0 ? new->items[j].value : NULL);
		i += order <= 0;
		j += order >= 0;
		free(key);
	}
}

static void merge_fact(struct facts *merged, const struct recording *rec, const char *key)
{
	struct strlist values = {};
	char *joined;

	for (size_t b = 0; b < rec->nr_boots; b++) {
		const char *value = facts_get(&rec->boots[b].facts, key) ?: "(not set)";
		size_t i = 0;

		while (i < values.nr && !redact_same_fact(key, values.items[i], value))
			i++;
		if (i == values.nr)
			strlist_add(&values, value);
	}
	if (values.nr > 1)
		qsort(values.items, values.nr, sizeof(*values.items), order_text);
	joined = strlist_join(&values, " | ");
	facts_set(merged, key, joined);
	free(joined);
	strlist_clear(&values);
}

static struct facts merge_boots(const struct recording *rec)
{
	struct facts merged = {};

	for (size_t b = 0; b < rec->nr_boots; b++) {
		const struct facts *facts = &rec->boots[b].facts;

		for (size_t k = 0; k < facts->nr; k++)
			if (!facts_get(&merged, facts->items[k].key))
				merge_fact(&merged, rec, facts->items[k].key);
	}
	return merged;
}

void differences_find(struct differences *out, const struct recording *base,
		      const struct recording *new)
{
	const struct recipe *a = &base->recipe, *b = &new->recipe;
	struct facts ours = merge_boots(base), theirs = merge_boots(new);
	const char *build = facts_get(&ours, "kernel.build_id");

	*out = (struct differences){
		.same_build = build && same_text(build, facts_get(&theirs, "kernel.build_id")),
	};
	/* A CSV has no recipe and no facts, which is not to have different ones. */
	if ((a->command.nr || a->options.nr) && (b->command.nr || b->options.nr)) {
		add_list(out, "command", &a->command, &b->command);
		add_list(out, "param", &a->params, &b->params);
		add_list(out, "filter", &a->filters, &b->filters);
		add_list(out, "event", &a->events, &b->events);
		add_facts(out, "--", &a->options, &b->options);
	}
	if (ours.nr && theirs.nr)
		add_facts(out, "", &ours, &theirs);
	facts_clear(&ours);
	facts_clear(&theirs);
}

bool differences_have(const struct differences *differences, const char *key)
{
	for (size_t i = 0; i < differences->nr; i++)
		if (!strcmp(differences->items[i].key, key))
			return !differences->items[i].unknown;
	return false;
}

void differences_clear(struct differences *differences)
{
	for (size_t i = 0; i < differences->nr; i++) {
		free(differences->items[i].key);
		free(differences->items[i].base);
		free(differences->items[i].new);
	}
	free(differences->items);
	*differences = (struct differences){};
}
