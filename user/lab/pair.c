// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/api.h"
#include "import/api.h"
#include "lab/build.h"
#include "lab/pair.h"
#include "recording/db/api.h"

static const char *const roles[NR_SIDES] = { "BASE", "NEW" };
static const char *const files[NR_SIDES] = { "base.fnc", "new.fnc" };

int lab_side_boot(struct lab *lab, struct lab_side *side, const char *prefix, const char *role,
		  struct job job, struct error *err)
{
	char *name OWNED_TEXT = xasprintf("%s-%zu%s", prefix, side->boots + 1,
					  job.suspects ? "-suspects" : "");
	char *title OWNED_TEXT = xasprintf("%s, %s%s", role, side->kernel->name,
					   job.suspects ? ", to confirm the causes" : "");
	struct recording *rec;
	int ret;

	job.kernel = side->kernel;
	job.cmdline = side->cmdline;
	job.name = name;
	job.title = title;
	if (!side->kernel->module)
		job.like = NULL;
	ret = job_record(lab, &job, &rec, err);
	if (!ret && !side->rec) {
		side->rec = recording_create();
		side->merger = (struct merger){ side->rec, .force = true, .boot_per_file = true };
		ret = recording_load(rec->path, &side->first, err);
	}
	ret = ret ?: merger_add(&side->merger, rec, err);
	recording_destroy(rec);
	if (ret)
		return ret;
	free(side->rec->path);
	side->rec->path = xstrdup(side->kernel->name);
	side->boots++;
	return 0;
}

void lab_side_clear(struct lab_side *side)
{
	merger_clear(&side->merger);
	recording_destroy(side->rec);
	recording_destroy(side->first);
	*side = (struct lab_side){};
}

const struct recording *pair_pattern(const struct pair *pair)
{
	for (enum side side = BASE; side < NR_SIDES; side++)
		if (pair->sides[side].first && pair->sides[side].kernel->module)
			return pair->sides[side].first;
	return NULL;
}

static void forget_verdict(struct pair *pair)
{
	if (pair->judged)
		comparison_clear(&pair->comparison);
	pair->judged = false;
}

static int boot(struct lab *lab, struct pair *pair, enum side side, bool suspects,
		struct error *err)
{
	char *prefix OWNED_TEXT = xasprintf("%s-%s-%s", pair->sides[BASE].kernel->key,
					    pair->sides[NEW].kernel->key, roles[side]);

	forget_verdict(pair);
	return lab_side_boot(lab, &pair->sides[side], prefix, roles[side], (struct job){
		.like = pair_pattern(pair),
		.suspects = suspects ? pair->sides[NEW].first : NULL,
		.no_causes = pair->sides[side].boots && !suspects,
	}, err);
}

static int judge(const struct lab *lab, struct pair *pair, struct error *err)
{
	struct recording *base = pair->sides[BASE].rec, *new = pair->sides[NEW].rec;
	struct compare_options options = lab->options->judging;
	int ret = metric_adopt_units(new, base, err);

	forget_verdict(pair);
	options.sequential = true;
	if (!ret)
		compare_judge(base, new, &options, &pair->comparison);
	pair->judged = !ret;
	return ret;
}

static int boot_until_clear(struct lab *lab, struct pair *pair, struct error *err)
{
	const struct comparison *c = &pair->comparison;
	int ret = 0;

	for (size_t nr = 0; !ret && nr + NR_SIDES <= lab->options->max_boots; nr += NR_SIDES) {
		struct estimate change;

		ret = boot(lab, pair, alternation_side(nr), false, err) ?:
		      boot(lab, pair, alternation_side(nr + 1), false, err) ?:
		      judge(lab, pair, err);
		if (ret || alternation_is_over(c))
			break;
		change = estimate_percent(c->decision.change);
		lab->options->say("So far %+.1f%% (%+.1f%% to %+.1f%%), after %zu of at most %u boots.",
				  change.value, change.low, change.high, nr + NR_SIDES,
				  lab->options->max_boots);
	}
	return ret;
}

static bool has_suspects(const struct lab *lab, const struct pair *pair)
{
	const struct lab_side *base = &pair->sides[BASE], *new = &pair->sides[NEW];
	enum verdict verdict = pair->comparison.decision.verdict;
	struct strlist names OWNED_LIST = {};
	struct error why;

	return (verdict == VERDICT_REGRESSION || verdict == VERDICT_IMPROVEMENT) &&
	       base->boots + new->boots + NR_SIDES <= lab->options->max_boots &&
	       base->kernel->module &&
	       new->kernel->module && has_timed_calls(base->first) && has_timed_calls(new->first) &&
	       !suspects_pick(base->first, new->first, &names, &why);
}

/* The verdict stands without these boots, so their failure is only told. */
static int confirm_causes(struct lab *lab, struct pair *pair, struct error *err)
{
	size_t nr = pair->sides[BASE].boots + pair->sides[NEW].boots;
	int ret = boot(lab, pair, alternation_side(nr), true, err) ?:
		  boot(lab, pair, alternation_side(nr + 1), true, err);

	if (ret != -EKERNEL)
		return ret;
	lab->options->say("The causes are not confirmed: %s.", err->msg);
	return 0;
}

int pair_measure(struct lab *lab, struct pair *pair, bool confirm, struct error *err)
{
	struct comparison *c = &pair->comparison;
	int ret = build_kernel(lab, pair->sides[BASE].kernel, err) ?:
		  build_kernel(lab, pair->sides[NEW].kernel, err) ?:
		  boot_until_clear(lab, pair, err);
	bool late;

	if (!ret && confirm && has_suspects(lab, pair))
		ret = confirm_causes(lab, pair, err);
	late = ret == -ETIME && pair->sides[BASE].boots && pair->sides[NEW].boots;
	ret = ret && !late ? ret : judge(lab, pair, err);
	if (ret)
		return ret;
	compare_explain(c);
	if (late)
		strlist_add(&c->notes,
			    "--max-time ended the boots; the same command goes on from here.");
	if (boots_count_instructions(pair->sides[NEW].rec))
		strlist_add(&c->notes,
			    "Time is a count of instructions, blind to caches and contention.");
	lab->cut_short |= late;
	return 0;
}

int pair_check_save(const char *directory, const char *prefix, struct error *err)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		char *name OWNED_TEXT = xasprintf("%s%s", prefix, files[side]);

		if (path_exists(directory, name))
			return error_set(err, -EEXIST,
					 "%s/%s exists; remove it, or give --save another directory",
					 directory, name);
	}
	return 0;
}

int pair_save(const struct pair *pair, const char *directory, const char *prefix, struct error *err)
{
	int ret = directory_make(directory, err);

	for (enum side side = BASE; !ret && side < NR_SIDES; side++) {
		char *path OWNED_TEXT = xasprintf("%s/%s%s", directory, prefix, files[side]);
		struct store *store = NULL;

		ret = store_create(path, &store, err) ?:
		      store_sync(store, pair->sides[side].rec, err);
		store_close(store);
	}
	return ret;
}

void pair_clear(struct pair *pair)
{
	forget_verdict(pair);
	for (enum side side = BASE; side < NR_SIDES; side++)
		lab_side_clear(&pair->sides[side]);
}
