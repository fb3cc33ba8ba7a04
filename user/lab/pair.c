// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/runs/api.h"
#include "import/api.h"
#include "lab/build.h"
#include "lab/pair.h"
#include "recording/db/api.h"

static const char *const roles[NR_SIDES] = { "BASE", "NEW" };
static const char *const files[NR_SIDES] = { "base.fnc", "new.fnc" };

static int keep(struct recorded *recorded, struct recording *rec, const char *name,
		struct error *err)
{
	int ret = 0;

	if (!recorded->rec) {
		recorded->rec = recording_create();
		recorded->merger = (struct merger){ recorded->rec, .force = true,
						    .boot_per_file = true };
		ret = recording_load(rec->path, &recorded->first, err);
	}
	ret = ret ?: merger_add(&recorded->merger, rec, err);
	free(recorded->rec->path);
	recorded->rec->path = xstrdup(name);
	return ret;
}

int lab_side_boot(struct lab *lab, struct lab_side *side, const char *prefix, const char *role,
		  struct job job, struct error *err)
{
	bool suspects = job.steps->suspects;
	char *name OWNED_TEXT = xasprintf("%s-%zu%s", prefix, side->boots + 1,
					  suspects ? "-suspects" : "");
	char *title OWNED_TEXT = xasprintf("%s, %s%s", role, side->kernel->name,
					   suspects ? ", to confirm the causes" : "");
	int ret;

	job.kernel = side->kernel;
	job.cmdline = side->cmdline;
	job.name = name;
	job.title = title;
	for (size_t i = 0; !side->kernel->module && i < job.nr_steps; i++)
		job.steps[i].like = NULL;
	side->nr = lab->options->nr_workloads;
	side->workloads = side->workloads ?: xcalloc(side->nr, sizeof(*side->workloads));
	ret = job_record(lab, &job, err);
	for (struct job_step *step = job.steps; step < job.steps + job.nr_steps; step++) {
		ret = ret ?: keep(&side->workloads[step->workload], step->result, side->kernel->name,
				  err);
		recording_destroy(step->result);
		step->result = NULL;
	}
	side->boots += !ret;
	return ret;
}

void lab_side_clear(struct lab_side *side)
{
	for (size_t i = 0; i < side->nr; i++) {
		merger_clear(&side->workloads[i].merger);
		recording_destroy(side->workloads[i].rec);
		recording_destroy(side->workloads[i].first);
	}
	free(side->workloads);
	*side = (struct lab_side){};
}

const struct recording *pair_pattern(const struct pair *pair, size_t workload)
{
	for (enum side side = BASE; side < NR_SIDES; side++)
		if (pair->sides[side].boots && pair->sides[side].kernel->module)
			return pair->sides[side].workloads[workload].first;
	return NULL;
}

static size_t count_boots(const struct pair *pair)
{
	return pair->sides[BASE].boots + pair->sides[NEW].boots;
}

static bool is_judged(const struct comparison *c)
{
	return c->sides[BASE].rec;
}

static void forget_verdict(struct comparison *c)
{
	if (is_judged(c))
		comparison_clear(c);
	*c = (struct comparison){};
}

/* The next boot records the workloads that have no verdict. */
static int boot(struct lab *lab, struct pair *pair, bool suspects, struct error *err)
{
	enum side side = alternation_side(count_boots(pair));
	char *prefix OWNED_TEXT = xasprintf("%s-%s-%s", pair->sides[BASE].kernel->key,
					    pair->sides[NEW].kernel->key, roles[side]);
	struct job job = {
		.steps = xcalloc(pair->nr, sizeof(*job.steps)),
		.no_causes = pair->sides[side].boots && !suspects,
	};
	int ret;

	for (size_t i = 0; i < pair->nr; i++)
		if (!is_judged(&pair->comparisons[i]))
			job.steps[job.nr_steps++] = (struct job_step){
				.workload = i, .like = pair_pattern(pair, i),
				.suspects = suspects ? pair->sides[NEW].workloads[i].first : NULL,
			};
	ret = lab_side_boot(lab, &pair->sides[side], prefix, roles[side], job, err);
	free(job.steps);
	return ret;
}

static int boot_both(struct lab *lab, struct pair *pair, bool suspects, struct error *err)
{
	int ret = 0;

	for (int i = 0; !ret && i < NR_SIDES; i++)
		ret = boot(lab, pair, suspects, err);
	return ret;
}

static int judge(const struct lab *lab, struct pair *pair, struct error *err)
{
	struct compare_options options = lab->options->judging;
	int ret = 0;

	options.sequential = true;
	options.others = pair->nr - 1;
	for (size_t i = 0; !ret && i < pair->nr; i++) {
		struct recording *base = pair->sides[BASE].workloads[i].rec;
		struct recording *new = pair->sides[NEW].workloads[i].rec;

		ret = metric_adopt_units(new, base, err);
		if (!ret && !is_judged(&pair->comparisons[i]))
			compare_judge(base, new, &options, &pair->comparisons[i]);
	}
	return ret;
}

/* Forget each verdict that needs more boots. Returns whether there was one. */
static bool reopen_unclear(const struct lab *lab, struct pair *pair)
{
	bool any = false;

	for (size_t i = 0; i < pair->nr; i++) {
		const char *name = lab->options->workloads[i].name;
		struct comparison *c = &pair->comparisons[i];
		struct estimate change = estimate_percent(c->decision.change);

		if (alternation_is_over(c))
			continue;
		lab->options->say("So far %+.1f%% (%+.1f%% to %+.1f%%)%s%s, after %zu of at most %u boots.",
				  change.value, change.low, change.high, name ? " in " : "",
				  name ?: "", count_boots(pair), lab->options->max_boots);
		forget_verdict(c);
		any = true;
	}
	return any;
}

static bool has_room(const struct lab *lab, const struct pair *pair)
{
	return count_boots(pair) + NR_SIDES <= lab->options->max_boots;
}

static int boot_until_clear(struct lab *lab, struct pair *pair, struct error *err)
{
	int ret;

	do {
		ret = boot_both(lab, pair, false, err) ?: judge(lab, pair, err);
	} while (!ret && has_room(lab, pair) && reopen_unclear(lab, pair));
	return ret;
}

static bool has_suspects(const struct pair *pair, size_t workload)
{
	const struct recording *base = pair->sides[BASE].workloads[workload].first;
	const struct recording *new = pair->sides[NEW].workloads[workload].first;
	struct strlist names OWNED_LIST = {};
	struct error why;

	return verdict_is_change(pair->comparisons[workload].decision.verdict) &&
	       pair->sides[BASE].kernel->module && pair->sides[NEW].kernel->module &&
	       has_timed_calls(base) && has_timed_calls(new) &&
	       !suspects_pick(base, new, &names, &why);
}

/* The verdicts stand without these boots, so their failure is only told. */
static int confirm_causes(struct lab *lab, struct pair *pair, struct error *err)
{
	bool any = false;
	int ret;

	for (size_t i = 0; i < pair->nr; i++) {
		if (!has_suspects(pair, i))
			continue;
		forget_verdict(&pair->comparisons[i]);
		any = true;
	}
	ret = any ? boot_both(lab, pair, true, err) : 0;
	if (ret != -EKERNEL)
		return ret;
	lab->options->say("The causes are not confirmed: %s.", err->msg);
	return 0;
}

int pair_measure(struct lab *lab, struct pair *pair, bool confirm, struct error *err)
{
	bool late;
	int ret;

	pair->nr = lab->options->nr_workloads;
	pair->comparisons = xcalloc(pair->nr, sizeof(*pair->comparisons));
	ret = build_kernel(lab, pair->sides[BASE].kernel, err) ?:
	      build_kernel(lab, pair->sides[NEW].kernel, err) ?: boot_until_clear(lab, pair, err);
	if (!ret && confirm && has_room(lab, pair))
		ret = confirm_causes(lab, pair, err);
	late = ret == -ETIME && pair->sides[BASE].boots && pair->sides[NEW].boots;
	ret = ret && !late ? ret : judge(lab, pair, err);
	if (ret)
		return ret;
	for (struct comparison *c = pair->comparisons; c < pair->comparisons + pair->nr; c++) {
		compare_explain(c);
		if (late)
			strlist_add(&c->notes,
				    "--max-time ended the boots; the same command goes on from here.");
		if (boots_count_instructions(c->sides[NEW].rec))
			strlist_add(&c->notes,
				    "Time is a count of instructions, blind to caches and contention.");
	}
	lab->cut_short |= late;
	return 0;
}

static char *saved_path(const struct workload *workload, const char *directory, const char *prefix,
			enum side side)
{
	return xasprintf("%s/%s%s%s%s", directory, prefix, workload->name ?: "",
			 workload->name ? "-" : "", files[side]);
}

int pair_check_save(const struct lab_options *options, const char *directory, const char *prefix,
		    struct error *err)
{
	for (size_t i = 0; i < options->nr_workloads; i++) {
		for (enum side side = BASE; side < NR_SIDES; side++) {
			char *path OWNED_TEXT = saved_path(&options->workloads[i], directory, prefix,
							   side);

			if (!access(path, F_OK))
				return error_set(err, -EEXIST,
						 "%s exists; remove it, or give --save another directory",
						 path);
		}
	}
	return 0;
}

int pair_save(const struct lab_options *options, const struct pair *pair, const char *directory,
	      const char *prefix, struct error *err)
{
	int ret = directory_make(directory, err);

	for (size_t i = 0; i < pair->nr; i++) {
		for (enum side side = BASE; !ret && side < NR_SIDES; side++) {
			char *path OWNED_TEXT = saved_path(&options->workloads[i], directory, prefix,
							   side);
			struct store *store = NULL;

			ret = store_create(path, &store, err) ?:
			      store_sync(store, pair->sides[side].workloads[i].rec, err);
			store_close(store);
		}
	}
	return ret;
}

void pair_clear(struct pair *pair)
{
	for (size_t i = 0; i < pair->nr; i++)
		forget_verdict(&pair->comparisons[i]);
	free(pair->comparisons);
	for (enum side side = BASE; side < NR_SIDES; side++)
		lab_side_clear(&pair->sides[side]);
	*pair = (struct pair){};
}
