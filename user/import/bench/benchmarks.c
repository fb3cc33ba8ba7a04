// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/benchmarks.h"
#include "import/bench/reader.h"
#include "import/bench/subtests.h"
#include "util/api.h"

EMBED(builtin_rules, "import/bench/builtin.rules");

static struct definitions users, builtin;

static const struct definition *definition_at(size_t i)
{
	struct error err;

	if (!builtin.nr && definitions_parse(&builtin, builtin_rules, &err))
		abort();
	if (i < users.nr)
		return &users.items[i];
	return i - users.nr < builtin.nr ? &builtin.items[i - users.nr] : NULL;
}

static bool has_sign(const struct definition *def, const struct transcript *t)
{
	for (size_t i = 0; i < t->lines.nr; i++)
		if (definition_has_sign(def, t->lines.items[i]))
			return true;
	return !def->signs.nr || definition_has_sign(def, t->command);
}

/*
 * Of the definitions with one name, the first to find a result counts. Without the results of
 * one benchmark, those of the others would get other names and another mean.
 */
static char *find_results(const char *output, const char *command, struct results *results)
{
	struct transcript transcript = { .command = command ?: "" };
	struct facts refusals = {};
	struct strlist found = {};
	const struct definition *def;
	char *refusal = NULL;

	transcript_split(&transcript, output);
	for (size_t i = 0; (def = definition_at(i)); i++) {
		size_t before = results->nr;
		const char *why;

		if (strlist_find(&found, def->name) >= 0 || !has_sign(def, &transcript))
			continue;
		why = reader_run(def, &transcript, results);
		if (why && !facts_get(&refusals, def->name))
			facts_set(&refusals, def->name, why);
		if (results->nr > before)
			strlist_add(&found, def->name);
	}
	for (size_t i = 0; !refusal && i < refusals.nr; i++)
		if (strlist_find(&found, refusals.items[i].key) < 0)
			refusal = xasprintf("the output of %s gives no score: %s",
					    refusals.items[i].key, refusals.items[i].value);
	if (refusal)
		results_truncate(results, 0);
	facts_clear(&refusals);
	strlist_clear(&found);
	strlist_clear(&transcript.lines);
	return refusal;
}

const char *benchmark_read(const char *output, const char *command, struct scores *scores)
{
	struct subtests subtests = {};
	struct results results = {};
	const char *name;

	free(scores->refusal);
	scores->refusal = find_results(output, command, &results);
	name = results.nr ? results.items->benchmark : NULL;
	for (size_t i = 0; i < results.nr; i++)
		subtests_add(&subtests, &results.items[i]);
	subtests_finish(&subtests, scores);
	results_truncate(&results, 0);
	return name;
}

/* Gives each result its place among those of its subtest. Returns how many the fewest have. */
static size_t number_repeats(const struct results *results, size_t *places)
{
	size_t counts[MAX_SCORES] = {}, fewest = results->nr;
	struct subtests all = {};
	struct scores unused = {};

	for (size_t i = 0; i < results->nr; i++) {
		int subtest = subtests_add(&all, &results->items[i]);

		places[i] = subtest < 0 ? results->nr : counts[subtest]++;
	}
	for (size_t i = 0; i < all.nr; i++)
		fewest = counts[i] < fewest ? counts[i] : fewest;
	subtests_finish(&all, &unused);
	scores_clear(&unused);
	return fewest;
}

const char *benchmark_read_runs(const char *output, struct scores **runs, size_t *nr)
{
	struct results results = {};
	char *refusal = find_results(output, NULL, &results);
	const char *name = results.nr ? results.items->benchmark : NULL;
	size_t *places = xcalloc(results.nr + 1, sizeof(*places));
	struct subtests *each;

	*nr = number_repeats(&results, places) ?: 1;
	*runs = xcalloc(*nr, sizeof(**runs));
	(*runs)->refusal = refusal;
	each = xcalloc(*nr, sizeof(*each));
	for (size_t i = 0; i < results.nr; i++)
		if (places[i] < *nr)
			subtests_add(&each[places[i]], &results.items[i]);
	for (size_t i = 0; i < *nr; i++)
		subtests_finish(&each[i], &(*runs)[i]);
	results_truncate(&results, 0);
	free(places);
	free(each);
	return name;
}

int benchmarks_define(const char *text, struct error *err)
{
	int ret;

	definitions_clear(&users);
	ret = text ? definitions_parse(&users, text, err) : 0;
	if (ret)
		definitions_clear(&users);
	return ret;
}

int benchmarks_load(const char *path, struct strlist *lines, struct error *err)
{
	struct definitions checked = {};
	char *data, *text = NULL, *rest;
	struct error why;
	size_t size;
	int ret = file_read(path, DEFINITIONS_MAX_KIB << 10, &data, &size);

	if (ret == -EFBIG)
		return error_set(err, ret, "%s has over %d KiB", path, DEFINITIONS_MAX_KIB);
	if (ret)
		return error_set(err, ret, "cannot read %s: %s", path, strerror(-ret));
	ret = utf8_read_text(data, size, &text, &why) ?: definitions_parse(&checked, text, &why);
	if (ret)
		error_format(err, "%s: %.800s", path, why.msg);
	for (rest = text; !ret && rest;) {
		const char *line = strsep(&rest, "\n");

		line += strspn(line, " \t");
		if (*line && *line != '#')
			strlist_add(lines, line);
	}
	definitions_clear(&checked);
	free(data);
	free(text);
	return ret;
}
