// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "lab/search.h"

/* A commit that does not build mostly has neighbours that do not either. */
#define NEAR_SKIP_PENALTY 0.15

static size_t add(struct search *s, const char *hash)
{
	size_t at = names_add(&s->hashes, hash);

	if (at == s->nr)
		(void)array_push(s->commits, s->nr);
	return at;
}

void search_init(struct search *s, const char *list, const char *good)
{
	struct strlist lines OWNED_LIST = text_lines(list);
	size_t at;

	*s = (struct search){};
	/* The range comes first, and has each commit before its parents. */
	for (int with_parents = 0; with_parents < 2; with_parents++) {
		for (size_t i = 0; i < lines.nr; i++) {
			struct strlist words OWNED_LIST = {};

			strlist_split(&words, lines.items[i], ' ');
			at = add(s, words.items[0]);
			s->commits[at].weight = 1;
			s->commits[at].candidate = true;
			for (size_t k = 1; with_parents && k < words.nr; k++) {
				size_t parent = add(s, words.items[k]);

				*array_push(s->commits[at].parents, s->commits[at].nr_parents) = parent;
			}
		}
	}
	at = add(s, good);
	s->commits[at].result = RESULT_GOOD;
	s->commits[0].result = RESULT_BAD;
}

void search_clear(struct search *s)
{
	for (size_t i = 0; i < s->nr; i++)
		free(s->commits[i].parents);
	free(s->commits);
	names_clear(&s->hashes);
	*s = (struct search){};
}

/* Of @commit and its ancestors among the candidates, which are marked in @reached. */
static double reach(const struct search *s, size_t commit, bool *reached)
{
	double weight = 0;

	for (size_t i = 0; i < s->nr; i++)
		reached[i] = i == commit;
	for (size_t i = commit; i < s->nr; i++) {
		const struct search_commit *c = &s->commits[i];

		if (!reached[i] || !c->candidate)
			continue;
		weight += c->weight;
		for (size_t k = 0; k < c->nr_parents; k++)
			reached[c->parents[k]] = true;
	}
	return weight;
}

void search_learn(struct search *s, size_t commit, enum result result)
{
	bool *reached = xcalloc(s->nr, sizeof(*reached));

	reach(s, commit, reached);
	for (size_t i = 0; result != RESULT_SKIP && i < s->nr; i++)
		s->commits[i].candidate &= reached[i] == (result == RESULT_BAD);
	s->commits[commit].result = result;
	if (result == RESULT_BAD)
		s->bad = commit;
	free(reached);
}

size_t search_nr_candidates(const struct search *s)
{
	size_t nr = 0;

	for (size_t i = 0; i < s->nr; i++)
		nr += s->commits[i].candidate;
	return nr;
}

static double skip_penalty(const struct search *s, size_t commit, const size_t *skips,
			   size_t nr_skips)
{
	double penalty = 0;

	for (size_t i = 0; i < nr_skips; i++)
		penalty += s->commits[skips[i]].candidate * NEAR_SKIP_PENALTY /
			   fabs((double)commit - (double)skips[i]);
	return penalty;
}

static int most_even(const struct search *s)
{
	double *below = xcalloc(s->nr, sizeof(*below)), best = INFINITY, all;
	bool *reached = xcalloc(s->nr, sizeof(*reached));
	size_t *skips = NULL, nr_skips = 0;
	int found = -1;

	for (size_t i = s->nr; i--;) {
		const struct search_commit *c = &s->commits[i];

		if (c->candidate)
			below[i] = c->nr_parents == 1 ? c->weight + below[*c->parents] :
				   reach(s, i, reached);
		if (c->result == RESULT_SKIP)
			*array_push(skips, nr_skips) = i;
	}
	all = below[s->bad];
	for (size_t i = 0; i < s->nr; i++) {
		double unevenness;

		if (!s->commits[i].candidate || s->commits[i].result != RESULT_NONE)
			continue;
		unevenness = fabs(below[i] / all - 0.5) + skip_penalty(s, i, skips, nr_skips);
		if (unevenness < best) {
			best = unevenness;
			found = (int)i;
		}
	}
	free(skips);
	free(reached);
	free(below);
	return found;
}

static int parent_with(const struct search *s, enum result result)
{
	const struct search_commit *bad = &s->commits[s->bad];

	for (size_t k = 0; bad->candidate && search_nr_candidates(s) == 1 && k < bad->nr_parents;
	     k++)
		if (s->commits[bad->parents[k]].result == result)
			return (int)bad->parents[k];
	return -1;
}

int search_good_parent(const struct search *s)
{
	return parent_with(s, RESULT_GOOD);
}

/* A parent may be good only by inference, from a good commit that came after it. */
int search_next(const struct search *s)
{
	if (search_nr_candidates(s) > 1)
		return most_even(s);
	return search_good_parent(s) < 0 ? parent_with(s, RESULT_NONE) : -1;
}
