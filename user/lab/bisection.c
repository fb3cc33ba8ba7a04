// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lab/bisection.h"
#include "lab/build.h"

/* Of one step, before it is skipped. */
#define MAX_STEP_BOOTS 3
#define MAX_LISTED 20

/* The weight that the commits so close to the first cause share, where all others have 1 together. */
static const double odds[NR_CLOSENESS] = { 0.1, 0.7, 1.5, 3 };

int bisection_init(struct bisection *b, struct lab *lab, struct kernel *good, struct kernel *bad,
		   struct error *err)
{
	char *not_good OWNED_TEXT = xasprintf("^%s", good->commit), *list OWNED_TEXT = NULL;
	int ret;

	*b = (struct bisection){
		lab, .ends.sides = { { .kernel = good }, { .kernel = bad } }, .shown = &b->ends,
	};
	ret = tree_git(&lab->tree,
		       WORDS("rev-list", "--topo-order", "--parents", bad->commit, not_good, "--"),
		       NULL, &list, err);
	if (!ret && !*list)
		return error_set(err, -EINVAL,
				 "--bad has no commit that --good lacks; are they the wrong way round?");
	if (!ret)
		search_init(&b->search, list, good->commit);
	return ret;
}

static void weigh(struct bisection *b, const struct touches *touches)
{
	const struct causes *causes = &b->ends.comparisons->blame.causes;
	double all = (double)search_nr_candidates(&b->search);

	for (const struct touch *t = touches->items; t < touches->items + touches->nr; t++) {
		double part =
			causes->items[t->cause].change_ns.value / causes->items->change_ns.value,
			peers = 0;
		int at = names_find(&b->search.hashes, t->commit);

		for (size_t i = 0; i < touches->nr; i++)
			peers += touches->items[i].cause == t->cause &&
				touches->items[i].closeness == t->closeness;
		if (at >= 0 && b->search.commits[at].candidate && part > 0)
			b->search.commits[at].weight += all * odds[t->closeness] * fmin(part,
											1) / peers;
	}
}

/* Which end it is nearer to. A kernel that cannot tell is no error. */
static int place(struct bisection *b, const struct check *check, struct kernel *kernel,
		 const char *role, enum result *result, struct error *err)
{
	struct job_step step = { .like = pair_pattern(&b->ends, 0) };
	const struct job job = { .steps = &step, .nr_steps = 1, .no_causes = true };
	char *prefix OWNED_TEXT = xasprintf("%s-%.12s", kernel->key, kernel->commit);
	struct lab_side side = { .kernel = kernel };
	int ret = build_kernel(b->lab, kernel, err);

	*result = RESULT_SKIP;
	while (!ret && *result == RESULT_SKIP && side.boots < MAX_STEP_BOOTS) {
		struct estimate change;
		struct comparison c;

		ret = lab_side_boot(b->lab, &side, prefix, role, job, err) ?:
		      metric_adopt_units(side.workloads->rec, check->base, err);
		if (ret)
			break;
		check_judge(check, side.workloads->rec, &c);
		change = estimate_percent(c.decision.change);
		if (c.decision.verdict != VERDICT_INCONCLUSIVE)
			*result = c.decision.verdict == VERDICT_REGRESSION ? RESULT_BAD : RESULT_GOOD;
		b->lab->options->say("It is %s, at %+.1f%% (%+.1f%% to %+.1f%%).",
				     *result == RESULT_SKIP ? "unclear" : *result == RESULT_BAD ? "bad" : "good",
				     change.value, change.low, change.high);
		comparison_clear(&c);
	}
	lab_side_clear(&side);
	if (ret != -EKERNEL)
		return ret;
	b->lab->options->say("Skipped: %s", err->msg);
	return 0;
}

static struct kernel *kernel_at(const struct bisection *b, size_t at)
{
	return lab_commit(b->lab, b->search.hashes.list.items[at]);
}

static int narrow(struct bisection *b, const struct check *check, struct error *err)
{
	struct lab *lab = b->lab;
	int next, ret = 0;

	while (!ret && (next = search_next(&b->search)) >= 0) {
		size_t left = search_nr_candidates(&b->search);
		double steps = fmax(1, ceil(log2((double)left)));
		char *estimate OWNED_TEXT =
			task_estimate(steps * (lab->build_s + lab->boot_s[true]));
		enum result result;

		lab->options->say("%zu commit%s left: some %.0f more step%s%s.", left,
				  left > 1 ? "s" : "", steps, steps > 1 ? "s" : "", estimate);
		ret = place(b, check, kernel_at(b, (size_t)next), "a step", &result, err);
		if (!ret)
			search_learn(&b->search, (size_t)next, result);
	}
	return ret;
}

static void give_up(struct bisection *b, const char *why)
{
	const struct search *s = &b->search;

	b->result.why_not = why;
	b->result.nr_candidates = search_nr_candidates(s);
	for (size_t i = 0; i < s->nr && b->result.candidates.nr < MAX_LISTED; i++)
		if (s->commits[i].candidate)
			*array_push(b->result.candidates.items, b->result.candidates.nr) =
				tree_show(&b->lab->tree, s->hashes.list.items[i], "%H %s");
}

/* A slowdown that several commits add up to may be below the threshold in each. */
static bool is_slower(const struct comparison *c)
{
	return c->decision.verdict == VERDICT_REGRESSION ||
	       (c->decision.change.low > 0 && !c->misbehaviour);
}

static int measure_last(struct bisection *b, size_t parent, struct error *err)
{
	struct kernel *good = kernel_at(b, parent), *bad = kernel_at(b, b->search.bad);
	int ret = 0;

	if (good != b->ends.sides[BASE].kernel || bad != b->ends.sides[NEW].kernel) {
		b->last = (struct pair){ .sides = { { .kernel = good }, { .kernel = bad } } };
		ret = pair_measure(b->lab, &b->last, true, err);
		b->shown = ret ? &b->ends : &b->last;
	}
	if (!ret && is_slower(b->shown->comparisons))
		b->result.commit = tree_show(&b->lab->tree, bad->commit, "%H %s");
	else if (!ret)
		give_up(b, "The search led to this one, but it is not clearly slower than its parent.");
	return ret;
}

static int try_revert(struct bisection *b, const struct check *check, struct error *err)
{
	char *commit OWNED_TEXT = NULL;
	enum result result = RESULT_SKIP;
	int ret = tree_revert(&b->lab->tree, kernel_at(b, b->search.bad)->commit,
			      b->ends.sides[NEW].kernel->commit, &commit, err);

	if (ret == -EIO)
		b->lab->options->say("The commit is not confirmed, since %s.", err->msg);
	ret = ret == -EIO ? 0 : ret ?:
	      place(b, check, lab_commit(b->lab, commit), "the revert", &result, err);
	b->result.revert = result == RESULT_SKIP ? REVERT_UNTESTED :
			   result == RESULT_GOOD ? REVERT_MENDS :
											     REVERT_DOES_NOT_MEND;
	return ret;
}

int bisection_run(struct bisection *b, const struct touches *touches, bool revert,
		  struct error *err)
{
	struct check check;
	int parent, ret;

	if (b->ends.comparisons->decision.verdict != VERDICT_REGRESSION) {
		b->result.why_not = "The bad end is not a regression against the good one.";
		return 0;
	}
	weigh(b, touches);
	ret = check_init(&check, b->ends.sides[BASE].workloads->rec,
			 b->ends.sides[NEW].workloads->rec, &b->lab->options->judging, err) ?:
	      narrow(b, &check, err);
	parent = search_good_parent(&b->search);
	if (!ret && parent < 0)
		give_up(b, search_nr_candidates(&b->search) ?
			   "It is one of these, which had to be skipped or have a parent that was." :
			   "A commit before the range is slow too; give an earlier --good.");
	else if (!ret)
		ret = measure_last(b, (size_t)parent, err);
	if (!ret && revert && b->result.commit)
		ret = try_revert(b, &check, err);
	if (ret == -ETIME && !b->result.commit)
		give_up(b, "--max-time ended the search among these; the same command goes on from here.");
	b->lab->cut_short |= ret == -ETIME;
	check_clear(&check);
	return ret == -ETIME ? 0 : ret;
}

void bisection_clear(struct bisection *b)
{
	pair_clear(&b->ends);
	pair_clear(&b->last);
	search_clear(&b->search);
	strlist_clear(&b->result.candidates);
	free(b->result.commit);
}
