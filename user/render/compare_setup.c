// SPDX-License-Identifier: GPL-2.0
/* The parts of compare's reports that say what ran, on what, and what differed there. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/api.h"
#include "render/compare_parts.h"
#include "util/api.h"

/* More differences than this in one group, such as the config, single nothing out. */
#define FEW_DIFFERENCES 3
#define SHORT_BUILD_ID 12
#define NO_LABEL "          "

static const char *fact(const struct comparison *c, enum side which, const char *key)
{
	const struct recording *rec = c->sides[which].rec;

	return rec->nr_boots ? facts_get(&rec->boots[0].facts, key) : NULL;
}

static void add_workload(struct doc *doc, const struct recipe *recipe)
{
	const char *duration = facts_get(&recipe->options, "duration");
	char *command = shell_line(&recipe->command), *params = shell_line(&recipe->params);

	if (recipe->command.nr)
		doc_field(doc, "Workload  ", "%s%s%s", command, *params ? ", with " : "", params);
	else if (duration)
		doc_field(doc, "Workload  ", "intervals of %s", duration);
	free(params);
	free(command);
}

/* For free(), or NULL if the file does not say. */
static char *kernel_words(const struct comparison *c, enum side side)
{
	const char *release = fact(c, side, "kernel.release");
	const char *build = fact(c, side, "kernel.build_id"), *commit = fact(c, side, FACT_COMMIT);
	const char *suffix = release ? strstr(release, LAB_SUFFIX) : NULL;

	if (commit && suffix)
		return xasprintf("Linux %.*s at %.12s", (int)(suffix - release), release, commit);
	if (release && build && !differences_have(&c->differences, "kernel.release") &&
	    differences_have(&c->differences, "kernel.build_id"))
		return xasprintf("Linux %s, build %.*s", release, SHORT_BUILD_ID, build);
	return release ? xasprintf("Linux %s", release) : NULL;
}

/* The words that only @side has, for free(); none, unless @d is of the kernel's command line. */
static char *own_words(const struct difference *d, enum side side)
{
	if (!d || !same_text(d->key, "cmdline") || !d->base || !d->new)
		return xstrdup("");
	return side == BASE ? cmdline_own_words(d->base, d->new) :
	       cmdline_own_words(d->new, d->base);
}

static void add_untimed(struct doc *doc, const struct compared_side *side)
{
	doc_field(doc, NO_LABEL, "%zu run%s in %zu boot%s", side->runs, text_plural(side->runs),
		  side->boots, text_plural(side->boots));
}

static void add_side(struct doc *doc, const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];
	char *kernel = kernel_words(c, which);

	doc_field(doc, which == BASE ? "BASE      " : "NEW       ", "%s",
		  side->rec->path ?: "the running kernel");
	if (kernel)
		doc_field(doc, NO_LABEL, "%s", kernel);
	if (c->metrics.alone)
		add_untimed(doc, side);
	else
		doc_field(doc, NO_LABEL, "%zu run%s of %s in %zu boot%s, %zu bare; overhead %s",
			  side->runs, text_plural(side->runs), text_duration(1e9 * side->time_s).s,
			  side->boots, text_plural(side->boots), side->bare_runs,
			  isnan(side->overhead_pct) ? "unknown" : text_percent(side->overhead_pct).s);
	if (side->measured_overhead_pct.low > side->overhead_pct)
		doc_field(doc, NO_LABEL, "against the bare runs, the overhead is %s",
			  text_percent(side->measured_overhead_pct.value).s);
	free(kernel);
}

static void add_kernel(struct doc *doc, const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];
	const struct difference *cmdline = NULL;
	char *kernel = kernel_words(c, which), *words;

	for (size_t i = 0; i < c->differences.nr; i++)
		if (same_text(c->differences.items[i].key, "cmdline"))
			cmdline = &c->differences.items[i];
	words = own_words(cmdline, which);
	doc_field(doc, which == BASE ? "Before    " : "After     ", "%s%s%s",
		  kernel ?: side->rec->path ?: "the running kernel", *words ? " with " : "", words);
	free(words);
	free(kernel);
}

static void add_brief_side(struct doc *doc, const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];

	add_kernel(doc, c, which);
	if (c->metrics.alone)
		add_untimed(doc, side);
	else
		doc_field(doc, NO_LABEL, "%s a run, over %zu run%s in %zu boot%s",
			  text_duration(1e9 * side->time_s).s, side->runs, text_plural(side->runs),
			  side->boots, text_plural(side->boots));
}

static void add_cpu(struct doc *doc, const struct comparison *c)
{
	const char *model = fact(c, BASE, "cpu.model"), *cores = fact(c, BASE, "cpu.cores");

	if (model && cores)
		doc_field(doc, "CPU       ", "%s, %s core%s", model, cores,
			  strcmp(cores, "1") ? "s" : "");
	else if (model)
		doc_field(doc, "CPU       ", "%s", model);
}

/* The workload and the CPU are BASE's. */
void compare_add_setup(struct doc *doc, const struct comparison *c, bool brief)
{
	add_workload(doc, &c->sides[BASE].rec->recipe);
	for (enum side side = BASE; side < NR_SIDES; side++)
		(brief ? add_brief_side : add_side)(doc, c, side);
	add_cpu(doc, c);
}

void compare_add_machine(struct doc *doc, const struct comparison *c)
{
	for (enum side side = BASE; side < NR_SIDES; side++)
		add_kernel(doc, c, side);
	add_cpu(doc, c);
}

/* The one word that matters is lost in two whole kernel command lines. */
static bool say_own_words(struct table *t, const struct difference *d)
{
	bool said = false;

	for (enum side side = BASE; side < NR_SIDES; side++) {
		char *words = own_words(d, side);

		if (*words)
			table_remark(t, "  ", "%s: only %s has %s", d->key, side_label(side),
				     words);
		said = said || *words;
		free(words);
	}
	return said;
}

static void add_difference(struct table *t, const struct difference *d, bool page_only)
{
	const char *base = d->base ?: "(not set)", *new = d->new ?: "(not set)";

	table_row(t)->page_only = page_only;
	table_name(t, "what", d->key);
	table_name(t, "BASE", base);
	table_name(t, "NEW", new);
	if (d->unknown) {
		table_say(t, "  ", "{what}: may differ in what was hidden, on different machines");
		return;
	}
	if (say_own_words(t, d))
		return;
	if (strlen(d->key) + strlen(base) + strlen(new) + 8 <= TEXT_COLUMNS) {
		table_say(t, "  ", "{what}: {BASE} -> {NEW}");
		return;
	}
	table_say(t, "  ", "{what}:");
	table_say(t, "    BASE  ", "{BASE}");
	table_say(t, "    NEW   ", "{NEW}");
}

/* How many differences from @first on share the part of its key before the dot. */
static size_t group_size(const struct differences *differences, size_t first)
{
	const char *key = differences->items[first].key;
	size_t length = strcspn(key, ".") + 1, nr = 1;

	while (first + nr < differences->nr &&
	       !strncmp(differences->items[first + nr].key, key, length))
		nr++;
	return nr;
}

void compare_add_differences(struct doc *doc, const struct differences *differences, bool all)
{
	struct table *t = doc_table(doc, (struct table){ .title = "Recorded differences" });
	struct strlist rest = {};
	char *list;

	for (size_t first = 0, nr; first < differences->nr; first += nr) {
		const char *key = differences->items[first].key;
		bool counted;

		nr = group_size(differences, first);
		counted = !all &&
			(nr > FEW_DIFFERENCES || !strncmp(key, "kernel.", strlen("kernel.")));
		if (counted)
			strlist_addf(&rest, "%zu in %.*s", nr, (int)strcspn(key, "."), key);
		for (size_t i = first; i < first + nr; i++)
			add_difference(t, &differences->items[i], counted);
	}
	list = strlist_join(&rest, ", ");
	if (rest.nr)
		doc_paragraph(doc, "  ", "%s; 'fncost compare -v' lists them",
			      list)->show = SHOW_IN_TEXT;
	free(list);
	strlist_clear(&rest);
}
