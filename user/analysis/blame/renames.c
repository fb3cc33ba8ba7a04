// SPDX-License-Identifier: GPL-2.0
/*
 * A function is known again by its place in the call graph, and by the words of
 * its name. The likeliest pairs are joined first, and each pair that is joined
 * gives its neighbours a place to be known by.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/blame/renames.h"
#include "util/api.h"

/* Likenesses run from 0 to 1. They are NAN where there is nothing to compare. */
#define HALF 0.5
#define CLOSE 0.8
#define MAX_PASSES 8
/* More functions than this did not change their names, but are another workload's. */
#define MAX_CANDIDATES 2000

struct candidate {
	struct subject *subject;
	struct strlist words;
};

struct pair {
	struct subject *old, *new;
	double score;
	bool guessed;
};

static bool only_on(const struct subject *s, enum side side)
{
	return s->function[side] >= 0 && s->function[!side] < 0;
}

static bool runs_on_both(const struct contrast *c, const struct subject *s)
{
	return s && contrast_node(c, s, BASE)->calls && contrast_node(c, s, NEW)->calls;
}

static double ratio(double a, double b)
{
	return fmin(a, b) / fmax(a, b);
}

/* The calls to or from @s, of those functions that both sides run. */
static double known_calls(const struct contrast *c, const struct subject *s, enum side which,
			  bool inward)
{
	const struct node *node = contrast_node(c, s, which);
	const struct arc *arcs = inward ? node->in : node->out;
	double sum = 0;

	for (size_t k = 0; k < (inward ? node->nr_in : node->nr_out); k++)
		if (runs_on_both(c, contrast_subject(c, which, inward ? arcs[k].caller : arcs[k].callee)))
			sum += arcs[k].calls;
	return sum;
}

static double same_callers(const struct contrast *c, const struct subject *old,
			   const struct subject *new)
{
	const struct node *was = contrast_node(c, old, BASE), *is = contrast_node(c, new, NEW);
	double before = known_calls(c, old, BASE, true), after = known_calls(c, new, NEW, true);
	double shared = 0;

	if (!was->nr_in && !is->nr_in)
		return NAN;
	for (const struct arc *arc = was->in; after && arc < was->in + was->nr_in; arc++) {
		const struct subject *caller = contrast_subject(c, BASE, arc->caller);

		if (runs_on_both(c, caller))
			shared += fmin(arc->calls / before,
				       contrast_arc(c, caller, new, NEW)->calls / after);
	}
	return shared;
}

static double same_callees(const struct contrast *c, const struct subject *old,
			   const struct subject *new)
{
	const struct node *was = contrast_node(c, old, BASE), *is = contrast_node(c, new, NEW);
	double most = fmax(known_calls(c, old, BASE, false) / was->calls,
			   known_calls(c, new, NEW, false) / is->calls), shared = 0;

	for (const struct arc *arc = was->out; arc < was->out + was->nr_out; arc++) {
		const struct subject *callee = contrast_subject(c, BASE, arc->callee);

		if (runs_on_both(c, callee))
			shared += fmin(arc->calls / was->calls, contrast_rate(c, new, callee, NEW));
	}
	/* Callees that are seldom called tell little. */
	return most < HALF ? NAN : shared / most;
}

static size_t shared_words(const struct strlist *a, const struct strlist *b)
{
	size_t nr = 0;

	for (size_t i = 0; i < a->nr; i++)
		nr += strlist_find(b, a->items[i]) >= 0;
	return nr;
}

/* Its score is 0 unless the two may be one function. */
static struct pair weigh(const struct contrast *c, const struct candidate *old,
			 const struct candidate *new)
{
	const struct node *was = contrast_node(c, old->subject, BASE);
	const struct node *is = contrast_node(c, new->subject, NEW);
	size_t shared = shared_words(&old->words, &new->words);
	double name = (double)shared / fmax((double)old->words.nr, (double)new->words.nr);
	double calls = ratio(was->calls, is->calls), callers, callees;
	double cost = ratio(fmax(was->inclusive_ns, 1), fmax(is->inclusive_ns, 1));
	/* It gained or lost a word at most, as with "_noprof". */
	bool evident = shared && 2 * shared + 1 >= old->words.nr + new->words.nr;
	struct pair pair = { .old = old->subject, .new = new->subject };

	if (name < HALF && calls < CLOSE)
		return pair;
	callers = same_callers(c, old->subject, new->subject);
	if (callers < HALF)
		return pair;
	callees = same_callees(c, old->subject, new->subject);
	if (name >= HALF ? !evident && (callees < HALF / 2 || calls < HALF) :
	    isnan(callees) ? cost < CLOSE : callees < CLOSE)
		return pair;
	pair.score = 2 * name + calls + cost + fmax(callers, 0) + fmax(callees, 0);
	pair.guessed = !evident || callees < HALF;
	return pair;
}

static size_t list_candidates(const struct contrast *c, enum side which, struct candidate **list)
{
	size_t nr = 0;

	*list = NULL;
	for (struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++) {
		const char *name = only_on(s, which) ? contrast_name(c, s) : NULL;
		char *plain, *rest, *word;

		if (!name || nr == MAX_CANDIDATES)
			continue;
		array_push(*list, nr)->subject = s;
		plain = xstrndup(name, function_plain_length(name));
		for (rest = plain; (word = strsep(&rest, "_"));)
			if (*word && strlist_find(&(*list)[nr - 1].words, word) < 0)
				strlist_add(&(*list)[nr - 1].words, word);
		free(plain);
	}
	return nr;
}

static int by_score(const void *a, const void *b)
{
	const struct pair *x = a, *y = b;

	return ((x->score < y->score) - (x->score > y->score)) ?: (x->old > y->old) - (x->old < y->old);
}

/* The best partner of each function that only BASE has. Returns how many. */
static size_t find_pairs(const struct contrast *c, struct pair **pairs)
{
	struct candidate *lists[NR_SIDES];
	size_t nr[] = { list_candidates(c, BASE, &lists[BASE]), list_candidates(c, NEW, &lists[NEW]) };
	size_t nr_pairs = 0;

	for (size_t i = 0; i < nr[BASE]; i++) {
		struct pair best = {};

		for (size_t k = 0; k < nr[NEW]; k++) {
			struct pair pair = weigh(c, &lists[BASE][i], &lists[NEW][k]);

			if (pair.score > best.score)
				best = pair;
		}
		if (best.score)
			*array_push(*pairs, nr_pairs) = best;
	}
	for (enum side side = BASE; side < NR_SIDES; side++) {
		for (size_t i = 0; i < nr[side]; i++)
			strlist_clear(&lists[side][i].words);
		free(lists[side]);
	}
	if (nr_pairs)
		qsort(*pairs, nr_pairs, sizeof(**pairs), by_score);
	return nr_pairs;
}

/* Returns whether it joined any. */
static bool join(struct contrast *c, bool guesses)
{
	struct pair *pairs = NULL;
	size_t nr = find_pairs(c, &pairs);
	bool joined = false;

	for (const struct pair *pair = pairs; pair < pairs + nr; pair++) {
		if (!only_on(pair->new, NEW) || (pair->guessed && !guesses))
			continue;
		pair->old->function[NEW] = pair->new->function[NEW];
		pair->old->renamed = true;
		pair->old->guessed = pair->guessed;
		c->subject_of[NEW][pair->new->function[NEW]] = (int)(pair->old - c->subjects);
		pair->new->function[NEW] = -1;
		joined = true;
	}
	free(pairs);
	return joined;
}

void renames_join(struct contrast *contrast)
{
	for (int pass = 0; pass < MAX_PASSES; pass++)
		if (!join(contrast, false) && !join(contrast, true))
			break;
}
