// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/layout/pressure.h"
#include "math/api.h"
#include "util/api.h"

/* Of a set's visits. */
#define MIN_MISS_SHARE 0.01

void pressure_add(struct pressure *p, const struct icache *icache, uint64_t address,
		  uint64_t size, double visits, size_t owner)
{
	for (uint64_t line = address / icache->line; line <= (address + size - 1) / icache->line;
	     line++) {
		struct fetch *last = p->nr_fetches ? &p->fetches[p->nr_fetches - 1] : NULL;

		if (last && last->line == line && last->owner == owner)
			last->visits = fmax(last->visits, visits);
		else
			*array_push(p->fetches, p->nr_fetches) = (struct fetch){ line, visits, owner };
	}
}

static int by_set(const void *a, const void *b, void *nr_sets)
{
	const struct fetch *x = a, *y = b;
	uint64_t n = *(unsigned int *)nr_sets;

	return (x->line % n > y->line % n) - (x->line % n < y->line % n) ?:
	       (x->line > y->line) - (x->line < y->line) ?:
	       (x->owner > y->owner) - (x->owner < y->owner);
}

/*
 * With LRU, a line misses if @ways others were fetched since its last visit. If
 * visits are evenly spread, a line with fewer of them was fetched in that time
 * with a probability of the ratio of the two, and one with more was for certain.
 */
static double miss_probability(const double *visits, size_t nr, size_t own, unsigned int ways)
{
	double *exactly = xcalloc(ways, sizeof(*exactly)), hit = 0;

	exactly[0] = 1;
	for (size_t j = 0; j < nr; j++) {
		double p = j == own ? 0 : fmin(1, visits[j] / visits[own]);

		for (unsigned int k = ways; k--;)
			exactly[k] = exactly[k] * (1 - p) + (k ? exactly[k - 1] * p : 0);
	}
	for (unsigned int k = 0; k < ways; k++)
		hit += exactly[k];
	free(exactly);
	return fmax(0, 1 - hit);
}

static void finish_set(struct set_load *set, unsigned int ways)
{
	double *visits = xcalloc(set->nr_fetches + 1, sizeof(*visits));

	/* Functions that share a line mostly run together, so their visits do not add up. */
	for (size_t i = 0; i < set->nr_fetches; i++) {
		set->lines += !i || set->fetches[i].line != set->fetches[i - 1].line;
		visits[set->lines - 1] = fmax(visits[set->lines - 1], set->fetches[i].visits);
	}
	summary_sort(visits, set->lines);
	for (size_t i = 0; i < set->lines; i++) {
		set->visits += visits[i];
		if (i + ways < set->lines)
			set->misses += visits[i];
		else if (set->lines > ways)
			set->misses += visits[i] * miss_probability(visits, set->lines, i, ways);
	}
	free(visits);
}

void pressure_finish(struct pressure *p, const struct icache *icache)
{
	unsigned int nr_sets = icache_sets(icache);

	p->sets = xcalloc(nr_sets, sizeof(*p->sets));
	if (!p->nr_fetches)
		return;
	qsort_r(p->fetches, p->nr_fetches, sizeof(*p->fetches), by_set, &nr_sets);
	for (size_t i = 0; i < p->nr_fetches; i++) {
		struct set_load *set = &p->sets[p->fetches[i].line % nr_sets];

		if (!set->nr_fetches++)
			set->fetches = &p->fetches[i];
	}
	for (unsigned int s = 0; s < nr_sets; s++) {
		finish_set(&p->sets[s], icache->ways);
		p->lines += p->sets[s].lines;
		p->visits += p->sets[s].visits;
		p->misses += p->sets[s].misses;
	}
}

void pressure_clear(struct pressure *p)
{
	free(p->sets);
	free(p->fetches);
	*p = (struct pressure){};
}

bool set_conflicts(const struct set_load *set, const struct icache *icache)
{
	return set->lines > icache->ways && set->misses >= MIN_MISS_SHARE * set->visits;
}

const struct fetch *pressure_other(const struct pressure *p, const struct icache *icache,
				   uint64_t line, size_t owner)
{
	const struct set_load *set = &p->sets[line % icache_sets(icache)];
	const struct fetch *found = NULL;

	for (size_t i = 0; i < set->nr_fetches; i++) {
		const struct fetch *f = &set->fetches[i];

		if (f->line == line && f->owner != owner && (!found || f->visits > found->visits))
			found = f;
	}
	return found;
}
