// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "cli/cli.h"
#include "cli/compare.h"
#include "import/api.h"
#include "recording/api.h"
#include "render/api.h"

#define AT(member) .offset = offsetof(struct compare_options, member)

static struct compare_options request = { .threshold_pct = DEFAULT_THRESHOLD_PCT };
static struct strlist directions;

/* From --vmlinux, or found by build ID. They last until we exit. */
static struct source_map **maps;
static size_t nr_maps;

static int add_vmlinux(const struct opt *opt UNUSED, const char *path, struct error *err)
{
	struct source_map *map;
	int ret = source_map_open(path, &map, err);

	if (!ret)
		*array_push(maps, nr_maps) = map;
	return ret;
}

const struct opt verdict_options[] = {
	{ "threshold", 0, "PCT", "the least change that matters (default: 2)",
	  opt_number, AT(threshold_pct), .max = 1000 },
	{ "same-inputs", 0, NULL,
	  "all runs were given the same work, though the files do not show it",
	  opt_flag, AT(same_inputs) },
	{ "same-boot", 0, NULL, "both sides ran in one boot, or cannot differ by a boot's luck",
	  opt_flag, AT(same_boot) },
	{}
};

const struct opt source_options[] = {
	{ "vmlinux", 'k', "FILE",
	  "a kernel of either side with debug information, for source lines (default: found by build ID)",
	  .parse = add_vmlinux },
	{}
};

static const struct opt options[] = {
	{ OPT_FROM(verdict_options, NULL), .to = &request },
	{ "metric", 0, "GLOB[WAY]", "judge these metrics too, where WAY is the better: higher or lower",
	  OPT_LIST(directions) },
	{ OPT_FROM(source_options, NULL) },
	{ BENCHMARKS },
	{ OUTPUT("verbose"), .help = "list every recorded difference" },
	{ OUTPUT("mail json html output") },
	{}
};

int verdict_status(enum verdict verdict)
{
	if (verdict == VERDICT_REGRESSION)
		return STATUS_REGRESSION;
	return verdict == VERDICT_INCONCLUSIVE ? STATUS_INCONCLUSIVE : STATUS_OK;
}

/* NULL if there is none of @rec's kernel. */
static struct source_map *find_map(const struct recording *rec)
{
	const struct facts *facts = rec->nr_boots ? &rec->boots->facts : &(struct facts){};
	const char *build_id = facts_get(facts, "kernel.build_id");
	struct source_map *map;

	for (size_t i = 0; build_id && i < nr_maps; i++)
		if (same_text(source_map_build_id(maps[i]), build_id))
			return maps[i];
	map = build_id ? source_map_find(build_id, facts_get(facts, "kernel.release") ?: "") : NULL;
	if (map)
		*array_push(maps, nr_maps) = map;
	return map;
}

void compare_add_lines(struct comparison *c, const char *vmlinux, enum side side)
{
	const struct recording *rec = c->sides[side].rec;
	struct source_map *map;
	struct error why;

	if (vmlinux)
		add_vmlinux(NULL, vmlinux, &why);
	map = rec->frames.nr ? find_map(rec) : NULL;
	if (map)
		lines_find(&c->blame.causes, side, rec, map);
}

static void add_lines(struct comparison *c)
{
	size_t given = nr_maps;
	struct source_map *used[NR_SIDES] = {};

	for (enum side side = BASE; c->blame.causes.nr && side < NR_SIDES; side++) {
		used[side] = c->sides[side].rec->frames.nr ? find_map(c->sides[side].rec) : NULL;
		if (used[side])
			lines_find(&c->blame.causes, side, c->sides[side].rec, used[side]);
	}
	for (size_t i = 0; c->blame.causes.nr && i < given; i++)
		if (maps[i] != used[BASE] && maps[i] != used[NEW])
			strlist_addf(&c->notes,
				     "The --vmlinux of build %s gave no lines: no side with profile runs has that build ID.",
				     source_map_build_id(maps[i]) ?: "(none)");
}

int compare_report(struct comparison *comparison)
{
	add_lines(comparison);
	return compare_print_report(comparison);
}

int compare_print_report(const struct comparison *comparison)
{
	FILE *out = output_open();

	if (cli_output.format == OUTPUT_JSON)
		compare_print_json(out, comparison);
	else if (cli_output.format == OUTPUT_KTAP)
		compare_print_ktap(out, comparison);
	else if (cli_output.format == OUTPUT_MAIL)
		compare_print_mail(out, comparison);
	else
		compare_print(out, comparison, output_doc_format(), cli_output.verbose);
	return verdict_status(comparison->decision.verdict);
}

int compare_load(char *const *paths, struct recording **base, struct recording **new,
		 struct error *err)
{
	int ret = recording_load_even_failed(paths[BASE], base, err);

	if (ret)
		return ret;
	ret = recording_load_even_failed(paths[NEW], new, err);
	if (!ret) {
		spelling_adopt(*new, *base);
		ret = metric_adopt_units(*new, *base, err);
		if (ret)
			recording_destroy(*new);
	}
	if (ret)
		recording_destroy(*base);
	return ret;
}

static int set_direction(struct recording *base, struct recording *new, const char *spelling,
			 struct error *err)
{
	int nr = metric_set_direction(base, spelling);

	metric_set_direction(new, spelling);
	if (nr < 0)
		return error_set(err, nr, "--metric takes 'NAME[higher]' or 'NAME[lower]', not '%s'",
				 spelling);
	return nr ? 0 : error_set(err, -ENOENT, "--metric '%s' names no metric of %s", spelling,
				  base->path);
}

static int run(const struct strlist *files, struct error *err)
{
	struct comparison comparison;
	struct recording *base, *new;
	int ret;

	if (files->nr != NR_SIDES)
		return cli_usage("compare takes two recordings: BASE and NEW");
	ret = compare_load(files->items, &base, &new, err);
	if (ret)
		return ret;
	for (size_t i = 0; !ret && i < directions.nr; i++)
		ret = set_direction(base, new, directions.items[i], err);
	if (!ret) {
		time_driven_mark_undilated(base);
		compare_recordings(base, new, &request, &comparison);
		ret = compare_report(&comparison);
		comparison_clear(&comparison);
	}
	recording_destroy(new);
	recording_destroy(base);
	return ret;
}

const struct command compare_command = {
	.name = "compare",
	.summary = "tell whether NEW is slower than BASE, and why",
	.usage = "fncost compare BASE NEW [OPTION]...\n",
	.about = "Judge NEW against BASE, and rank the functions to blame. Each is a\n"
		 "recording, a Runs CSV, or the results of another tool such as lkp or\n"
		 "mmtests. It needs neither root nor the module.\n",
	.examples = "fncost compare base.fnc new.fnc\n",
	.options = options,
	.statuses = verdict_statuses,
	.run = run,
};
