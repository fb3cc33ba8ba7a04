// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/layout.h"
#include "util/api.h"

const char *fate_name(enum fate fate)
{
	static const char *const names[] = { "unmoved", "moved", "changed", "new", "gone" };

	return names[fate];
}

static int check_arch(struct layout *l, struct error *err)
{
	const struct image *a = l->images[BASE], *b = l->images[NEW];

	l->arch = b->arch ?: a->arch;
	if (a->arch && b->arch && strcmp(a->arch, b->arch) != 0)
		return error_set(err, -EINVAL,
				 "%s is for %s, but %s is for %s: files of different architectures cannot be compared",
				 a->rec->path, a->arch, b->rec->path, b->arch);
	return 0;
}

/* Any name of a function will do, as the two builds may prefer different aliases. */
static int pair_functions(struct layout *l, struct error *err)
{
	const struct image *a = l->images[BASE], *b = l->images[NEW];
	size_t pairs = 0;

	for (enum side side = BASE; side < NR_SIDES; side++) {
		size_t nr = l->images[side]->rec->nr_functions;

		l->partner[side] = memset(xcalloc(nr, sizeof(int)), 0xff, nr * sizeof(int));
	}
	for (uint32_t f = 0; f < a->rec->nr_functions; f++) {
		int ours = (int)a->places[f].primary, theirs;

		if (l->partner[BASE][ours] >= 0 || image_function(a, f)->offset < 0)
			continue;
		theirs = image_match(b, a->rec, f);
		if (theirs < 0 || l->partner[NEW][theirs] >= 0)
			continue;
		l->partner[BASE][ours] = theirs;
		l->partner[NEW][theirs] = ours;
		pairs++;
	}
	if (!pairs)
		return error_set(err, -EINVAL,
				 "%s and %s have no function in common: they have to be two builds of one thing",
				 a->rec->path, b->rec->path);
	return 0;
}

static int by_rise(const void *a, const void *b, void *pressures)
{
	const struct pressure *p = pressures;
	unsigned int i = ((const struct conflict *)a)->set, j = ((const struct conflict *)b)->set;
	double x = p[NEW].sets[i].misses - p[BASE].sets[i].misses;
	double y = p[NEW].sets[j].misses - p[BASE].sets[j].misses;

	return (x < y) - (x > y) ?: (i > j) - (i < j);
}

static void find_conflicts(struct layout *l)
{
	const struct icache *icache = &l->options.icache;
	bool *present = xcalloc(l->nr_hot + 1, sizeof(*present));

	for (unsigned int s = 0; s < icache_sets(icache); s++) {
		const struct set_load *set = &l->pressure[NEW].sets[s];
		struct conflict *c;

		if (!set_conflicts(set, icache))
			continue;
		c = array_push(l->conflicts, l->nr_conflicts);
		c->set = s;
		c->is_new = !set_conflicts(&l->pressure[BASE].sets[s], icache);
		for (size_t k = 0; k < set->nr_fetches; k++)
			present[set->fetches[k].owner] = true;
		for (size_t i = 0; i < l->nr_hot; i++) {
			if (present[i])
				*array_push(c->functions, c->nr) = i;
			present[i] = false;
		}
	}
	if (l->nr_conflicts)
		qsort_r(l->conflicts, l->nr_conflicts, sizeof(*l->conflicts), by_rise, l->pressure);
	free(present);
}

static void add_notes(struct layout *l)
{
	const struct icache *icache = &l->options.icache;
	const struct image *a = l->images[BASE], *b = l->images[NEW];

	for (enum side side = BASE; side < NR_SIDES; side++)
		if (l->images[side]->kind == IMAGE_MAP)
			strlist_extend(&l->notes, &l->images[side]->rec->notes);
	if (!l->nr_hot) {
		strlist_add(&l->notes,
			    "Nothing says which code is hot, so the cache was not modelled. Give --profile a recording, or a CSV with the columns function and calls.");
		return;
	}
	if (!strcmp(icache->source, "default"))
		strlist_add(&l->notes,
			    "The cache geometry is a guess: give --cpu or --icache for the machine that got slower.");
	if (!l->has_code && a->elf && b->elf && !insns_can_decode(l->arch))
		strlist_addf(&l->notes, "Code for %s cannot be disassembled.", l->arch);
	if (!l->has_code)
		strlist_addf(&l->notes,
			     "Without the code of both builds, as in ELF files, a function counts as changed only if its size did, all of it counts as hot%s, and loops and jumps are not checked.",
			     a->exact_sizes && b->exact_sizes ? "" : " up to the next symbol");
	if (icache->size / icache->ways > icache->page)
		strlist_add(&l->notes,
			    "A way of this cache is larger than a page, so sets are right only for code that is contiguous in physical memory: vmlinux is, but modules and programs may not be.");
	if (l->pressure[NEW].lines * icache->line > icache->size)
		strlist_add(&l->notes,
			    "The hot code is larger than the cache, so no placement ends all conflicts. Go by the change in misses, not by their number.");
}

int layout_compare(struct layout *l, const struct image *a, const struct image *b,
		   const struct layout_options *options, struct error *err)
{
	int ret;

	*l = (struct layout){ .images = { a, b }, .options = *options };
	/* With one side's code alone, the sides' lines would be counted differently. */
	l->has_code = insns_can_decode(b->arch) && a->places[a->order[0]].code &&
		      b->places[b->order[0]].code;
	ret = check_arch(l, err) ?: pair_functions(l, err) ?: layout_find_hot(l, err);
	if (ret)
		return ret;
	layout_place_hot(l);
	layout_find_shifts(l);
	for (enum side side = BASE; side < NR_SIDES; side++)
		layout_load(l, side, NULL, &l->pressure[side], &l->conflict_sets[side],
			    &l->hot_pages[side]);
	find_conflicts(l);
	layout_find_hazards(l);
	if (options->suggest)
		layout_suggest(l);
	add_notes(l);
	return 0;
}

void layout_clear(struct layout *l)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		for (size_t i = 0; i < l->nr_hot; i++) {
			code_clear(&l->hot[i].at[side].code);
			free(l->hot[i].at[side].spans);
		}
		pressure_clear(&l->pressure[side]);
		free(l->partner[side]);
	}
	for (size_t i = 0; i < l->nr_conflicts; i++)
		free(l->conflicts[i].functions);
	free(l->conflicts);
	free(l->hot);
	free(l->arcs);
	free(l->first_shift.source);
	free(l->shifts);
	free(l->hazards);
	free(l->suggestion.order);
	pressure_clear(&l->suggestion.pressure);
	strlist_clear(&l->suggestion.steps);
	strlist_clear(&l->notes);
	*l = (struct layout){};
}
