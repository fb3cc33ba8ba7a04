// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/cmdline.h"
#include "render/compare_setup.h"
#include "render/doc/text.h"
#include "util/alloc.h"
#include "util/shell.h"

/* More differences than this in one group, such as the config, single nothing out. */
#define FEW_DIFFERENCES 3
#define SHORT_BUILD_ID 12

static const char *fact(const struct comparison *c, enum side which, const char *key)
{
	const struct recording *rec = c->sides[which].rec;

	return rec->nr_boots ? facts_get(&rec->boots[0].facts, key) : NULL;
}

char *compare_workload(const struct comparison *c)
{
	const struct recipe *recipe = &c->sides[BASE].rec->recipe;
	const char *duration = facts_get(&recipe->options, "duration");
	char *command, *params, *both;

	if (!recipe->command.nr)
		return duration ? xasprintf("intervals of %s", duration) : NULL;
	command = shell_line(&recipe->command);
	if (!recipe->params.nr)
		return command;
	params = shell_line(&recipe->params);
	both = xasprintf("%s, with %s", command, params);
	free(params);
	free(command);
	return both;
}

char *compare_kernel(const struct comparison *c, enum side side)
{
	const char *release = fact(c, side, "kernel.release"), *build = fact(c, side, "kernel.build_id");

	if (release && build && !differences_have(&c->differences, "kernel.release") &&
	    differences_have(&c->differences, "kernel.build_id"))
		return xasprintf("Linux %s, build %.*s", release, SHORT_BUILD_ID, build);
	return release ? xasprintf("Linux %s", release) : NULL;
}

char *compare_cpu(const struct comparison *c)
{
	const char *model = fact(c, BASE, "cpu.model"), *cores = fact(c, BASE, "cpu.cores");

	if (!model)
		return NULL;
	return cores ? xasprintf("%s, %s core%s", model, cores, strcmp(cores, "1") ? "s" : "") :
		       xstrdup(model);
}

void compare_print_named(FILE *out, const char *label, char *text)
{
	if (text)
		text_wrap(out, label, "%s", text);
	free(text);
}

static void print_side(FILE *out, const char *label, const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];

	text_wrap(out, label, "%s", side->rec->path ?: "the running kernel");
	compare_print_named(out, "          ", compare_kernel(c, which));
	text_wrap(out, "          ", "%zu run%s of %s in %zu boot%s, %zu bare; overhead %s",
		  side->runs, text_plural(side->runs), text_duration(1e9 * side->time_s).s,
		  side->boots, text_plural(side->boots), side->bare_runs,
		  isnan(side->overhead_pct) ? "unknown" : text_percent(side->overhead_pct).s);
}

void compare_print_sides(FILE *out, const struct comparison *c)
{
	compare_print_named(out, "Workload  ", compare_workload(c));
	print_side(out, "BASE      ", c, BASE);
	print_side(out, "NEW       ", c, NEW);
	compare_print_named(out, "CPU       ", compare_cpu(c));
}

/* The one word that matters is lost in two whole kernel command lines. */
static bool print_cmdline(FILE *out, const struct difference *d)
{
	char *lost = cmdline_own_words(d->base, d->new);
	char *gained = cmdline_own_words(d->new, d->base);
	bool told = *lost || *gained;

	if (*lost)
		text_wrap(out, "  ", "%s: only BASE has %s", d->key, lost);
	if (*gained)
		text_wrap(out, "  ", "%s: only NEW has %s", d->key, gained);
	free(lost);
	free(gained);
	return told;
}

static void print_difference(FILE *out, const struct difference *d)
{
	const char *base = d->base ?: "(not set)", *new = d->new ?: "(not set)";

	if (d->base && d->new && !strcmp(d->key, "cmdline") && print_cmdline(out, d))
		return;
	if (strlen(d->key) + strlen(base) + strlen(new) + 8 <= TEXT_COLUMNS) {
		text_wrap(out, "  ", "%s: %s -> %s", d->key, base, new);
		return;
	}
	text_wrap(out, "  ", "%s:", d->key);
	text_wrap(out, "    BASE  ", "%s", base);
	text_wrap(out, "    NEW   ", "%s", new);
}

/* How many differences from @first on share the part of its key before the dot. */
static size_t group_size(const struct differences *differences, size_t first)
{
	const char *key = differences->items[first].key;
	size_t length = strcspn(key, ".") + 1, nr = 1;

	while (first + nr < differences->nr && !strncmp(differences->items[first + nr].key, key, length))
		nr++;
	return nr;
}

void compare_print_differences(FILE *out, const struct differences *differences, bool all)
{
	struct strlist rest = {};

	if (differences->nr)
		fputs("\nRecorded differences:\n", out);
	for (size_t first = 0, nr; first < differences->nr; first += nr) {
		const char *key = differences->items[first].key;

		nr = group_size(differences, first);
		if (!all && (nr > FEW_DIFFERENCES || !strncmp(key, "kernel.", strlen("kernel.")))) {
			strlist_addf(&rest, "%zu in %.*s", nr, (int)strcspn(key, "."), key);
			continue;
		}
		for (size_t i = first; i < first + nr; i++)
			print_difference(out, &differences->items[i]);
	}
	if (rest.nr) {
		char *list = strlist_join(&rest, ", ");

		text_wrap(out, "  ", "%s; 'fncost compare -v' lists them", list);
		free(list);
	}
	strlist_clear(&rest);
}
