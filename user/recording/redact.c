// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording/cmdline.h"
#include "recording/redact.h"
#include "util/api.h"

/* How much may be scanned to try values in their command. Only a crafted file needs more. */
#define MAX_TRIED_BYTES (16 << 20)
#define MAX_PASSES 4

struct redactor {
	const struct strlist *command;	/* with its secrets */
	struct names tried;		/* "NAME=VALUE" */
	struct strlist hidden;		/* the value for each of those */
	size_t tried_bytes;
	struct strlist found;
	bool changed;
};

/* Takes over @hidden. */
static void replace(struct redactor *r, char **text, char *hidden)
{
	r->changed |= strcmp(*text, hidden) != 0;
	free(*text);
	*text = hidden;
}

static void forget_values(struct redactor *r)
{
	names_clear(&r->tried);
	strlist_clear(&r->hidden);
}

static bool finish(struct redactor *r)
{
	forget_values(r);
	strlist_clear(&r->found);
	return r->changed;
}

static void free_marks(bool **marks, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		free(marks[i]);
	free(marks);
}

/* Add to @marks what is secret of @value where it stands for @slot, "{NAME}", in the command. */
static void try_value(struct redactor *r, const char *slot, const char *value, bool *marks)
{
	const struct strlist *command = r->command;
	size_t length = strlen(value), nr_places = 0;
	struct { size_t word, at; } *places = NULL;
	struct strlist argv = {};
	bool **found;

	for (size_t i = 0; i < command->nr && r->tried_bytes <= MAX_TRIED_BYTES; i++) {
		const char *rest = command->items[i];
		size_t size = 0;
		FILE *out = alloc_checked(open_memstream(array_push(argv.items, argv.nr), &size));

		for (const char *at; (at = strstr(rest, slot)) && r->tried_bytes <= MAX_TRIED_BYTES;
		     rest = at + strlen(slot)) {
			fprintf(out, "%.*s%s", (int)(at - rest), rest, value);
			*array_push(places, nr_places) = (typeof(*places)){ i, ftell(out) - length };
			r->tried_bytes += length;
		}
		fputs(rest, out);
		fclose(out);
		alloc_checked(argv.items[i]);
		r->tried_bytes += strlen(command->items[i]) + 1;
	}
	if (r->tried_bytes > MAX_TRIED_BYTES) {
		memset(marks, true, length);
	} else {
		found = secret_scan_command(&argv);
		for (size_t i = 0; i < nr_places; i++)
			for (size_t k = 0; k < length; k++)
				marks[k] |= found[places[i].word][places[i].at + k];
		free_marks(found, argv.nr);
	}
	strlist_clear(&argv);
	free(places);
}

/* A value is secret by its name, by its shape, or by its place in the command. */
static char *hide_value(struct redactor *r, const char *name, const char *value)
{
	char *pair = xasprintf("%s=%s", name, value);
	size_t index = names_add(&r->tried, pair);

	if (index == r->hidden.nr) {
		char *slot = xasprintf("{%s}", name);
		bool **named = secret_scan_command(&(struct strlist){ &pair, 1 });
		bool *alone = secret_scan_text(value), *marks = named[0] + strlen(name) + 1;

		for (size_t i = 0; value[i]; i++)
			marks[i] |= alone[i];
		try_value(r, slot, value, marks);
		*array_push(r->hidden.items, r->hidden.nr) = secret_hide_marked(value, marks, &r->found);
		free_marks(named, 1);
		free(alone);
		free(slot);
	}
	free(pair);
	return xstrdup(r->hidden.items[index]);
}

static void hide_values(struct redactor *r, const struct strlist *names, char **values)
{
	for (size_t i = 0; values && i < names->nr; i++)
		if (values[i])
			replace(r, &values[i], hide_value(r, names->items[i], values[i]));
}

/* "NAME=V1,V2". Adds "{NAME}" to @slots. */
static void hide_param(struct redactor *r, char **param, struct names *slots)
{
	size_t length = strcspn(*param, "=");
	struct strlist values = {};
	char *name, *text;

	if (!(*param)[length])
		return;
	name = xstrndup(*param, length);
	strlist_split(&values, *param + length + 1, ',');
	for (size_t i = 0; i < values.nr; i++)
		replace(r, &values.items[i], hide_value(r, name, values.items[i]));
	text = strlist_join(&values, ",");
	replace(r, param, xasprintf("%s=%s", name, text));
	free(text);
	text = xasprintf("{%s}", name);
	names_add(slots, text);
	free(text);
	free(name);
	strlist_clear(&values);
}

/* In "--password {pw}" the secret is the parameter's value. */
static void spare_slots(const char *word, bool *marks, const struct names *slots)
{
	for (const char *at = word; (at = strchr(at, '{')); at++) {
		size_t length = 1 + strcspn(at + 1, "{}") + 1;

		if (at[length - 1] && names_find_n(slots, at, length) >= 0)
			memset(marks + (at - word), false, length);
	}
}

static void hide_once(struct redactor *r, struct recipe *recipe)
{
	struct strlist *command = &recipe->command;
	bool **marks = secret_scan_command(command);
	struct names slots = {};

	for (size_t i = 0; i < recipe->params.nr; i++)
		hide_param(r, &recipe->params.items[i], &slots);
	for (size_t i = 0; i < command->nr; i++) {
		spare_slots(command->items[i], marks[i], &slots);
		replace(r, &command->items[i],
			secret_hide_marked(command->items[i], marks[i], &r->found));
	}
	/* The daemon's. It is never repeated, and a webhook's URL can have any shape. */
	for (size_t i = 0; i < recipe->options.nr; i++) {
		struct fact *option = &recipe->options.items[i];

		if (!strcmp(option->key, "on-alert"))
			replace(r, &option->value, secret_hide(option->value));
	}
	free_marks(marks, command->nr);
	names_clear(&slots);
}

/* What is left of a word can read as a new secret, and must not when the file is read back. */
static void hide_recipe(struct redactor *r, struct recipe *recipe)
{
	size_t found = SIZE_MAX;

	for (int pass = 0; pass < MAX_PASSES && found != r->found.nr; pass++) {
		found = r->found.nr;
		hide_once(r, recipe);
		forget_values(r);
	}
}

/* @value is in quotes. Of the strings in a kernel's configuration, these name a choice. */
static char *hide_config(const char *name, const char *value)
{
	static const char *const harmless[] = {
		"CC_*", "*_VERSION_TEXT", "LOCALVERSION", "LSM", "DEFAULT_*", "*_DEFAULT", "*_DEF_COMP",
		"*_DEFAULT_IOCHARSET", "IMA_DEFAULT_*", "MODULE_SIG_HASH", "TARGET_CPU", "OUTPUT_FORMAT",
	};
	size_t length = strlen(++value);
	char *text, *hidden, *quoted;

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		if (!fnmatch(harmless[i], name, 0))
			return xstrdup(value - 1);
	text = xstrndup(value, length - (length && value[length - 1] == '"'));
	hidden = strstr(name, "CMDLINE") ? cmdline_hide(text) : secret_hide(text);
	quoted = xasprintf("\"%s\"", hidden);
	free(hidden);
	free(text);
	return quoted;
}

bool redact_facts(struct facts *facts)
{
	struct redactor r = {};

	for (size_t i = 0; i < facts->nr; i++) {
		struct fact *fact = &facts->items[i];

		if (!strcmp(fact->key, "cmdline"))
			replace(&r, &fact->value, cmdline_hide(fact->value));
		else if (*fact->value == '"' && !strncmp(fact->key, "config.", strlen("config.")))
			replace(&r, &fact->value, hide_config(fact->key + strlen("config."), fact->value));
	}
	return r.changed;
}

bool redact_recipe(struct recipe *recipe)
{
	struct redactor r = { .command = &recipe->command };

	hide_recipe(&r, recipe);
	return finish(&r);
}

void redact_values(const struct strlist *command, const struct strlist *names, char **values)
{
	struct redactor r = { .command = command };

	hide_values(&r, names, values);
	finish(&r);
}

/* The quotes of hyperfine's command pair up only once it is taken out of its note. */
static char *hide_text(const char *text)
{
	const char *first = strchr(text, '\''), *last = strrchr(text, '\'');
	char *command, *hidden, *whole;

	if (first == last || strncmp(text, HYPERFINE_NOTE, strlen(HYPERFINE_NOTE)) != 0)
		return secret_hide_text(text);
	command = xstrndup(first + 1, (size_t)(last - first - 1));
	hidden = secret_hide_text(command);
	whole = xasprintf("%.*s%s%s", (int)(first + 1 - text), text, hidden, last);
	free(hidden);
	free(command);
	return whole;
}

static void hide_texts(struct redactor *r, struct strlist *texts)
{
	for (size_t i = 0; i < texts->nr; i++)
		replace(r, &texts->items[i], hide_text(texts->items[i]));
}

bool redact_recording(struct recording *rec)
{
	struct redactor r = { .command = &rec->recipe.command };

	for (size_t i = 0; i < rec->nr_runs; i++)
		hide_values(&r, &rec->param_names, rec->runs[i].params);
	hide_recipe(&r, &rec->recipe);
	/* Other tools' results name their commands there. */
	hide_texts(&r, &rec->notes);
	hide_texts(&r, &rec->run_labels);
	for (size_t i = 0; i < rec->nr_failures; i++)
		hide_texts(&r, &(struct strlist){ &rec->failures[i].reason, 1 });
	for (size_t i = 0; i < rec->nr_boots; i++)
		r.changed |= redact_facts(&rec->boots[i].facts);
	return finish(&r);
}

void redact_messages(const struct recipe *typed)
{
	struct recipe copy;
	struct redactor r = { .command = &copy.command };

	recipe_copy(&copy, typed);
	hide_recipe(&r, &copy);
	for (size_t i = 0; i < r.found.nr; i++)
		secret_remember(r.found.items[i]);
	finish(&r);
	recipe_clear(&copy);
}

bool redact_same_fact(const char *key, const char *a, const char *b)
{
	return strcmp(key, "cmdline") ? secret_may_equal(a, b) : cmdline_same(a, b);
}
