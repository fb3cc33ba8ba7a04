// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/layout.h"
#include "binary/code_equal.h"
#include "util/alloc.h"

/* A kernel is loaded on a page at least, and a program's segments are linked so far apart. */
#define KERNEL_GRANULE 0x1000
#define PROGRAM_GRANULE 0x10000
#define MODULE_SPACE_BITS 44

const char *fate_name(enum fate fate)
{
	static const char *const names[] = { "unmoved", "moved", "changed", "new", "gone" };

	return names[fate];
}

int64_t layout_offset(const struct layout *l, enum side which, int function)
{
	const struct function *f = image_function(l->images[which], (size_t)function);

	return f->offset - (which == NEW && !f->module ? l->load_offset : 0);
}

void layout_sizes(const struct layout *l, const int function[NR_SIDES], int64_t size[NR_SIDES])
{
	const struct image *a = l->images[BASE], *b = l->images[NEW];
	bool alike = a->exact_sizes == b->exact_sizes &&
		     (a->kind == IMAGE_RECORDING) == (b->kind == IMAGE_RECORDING);

	for (enum side side = BASE; side < NR_SIDES; side++) {
		int f = function[side];

		if (f < 0)
			size[side] = -1;
		else if (alike)
			size[side] = image_function(l->images[side], (size_t)f)->size;
		else
			size[side] = l->images[side]->places[f].extent;
	}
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

static int64_t text_start(const struct image *image)
{
	return image_function(image, image->order[0])->offset;
}

/* If the text moved as a whole, and by whole granules, it was only loaded elsewhere. */
static void find_load_offset(struct layout *l)
{
	const struct image *a = l->images[BASE], *b = l->images[NEW];
	int64_t granule = a->kernel || b->kernel ? KERNEL_GRANULE : PROGRAM_GRANULE, from, to;
	size_t i = 0;

	while (l->partner[NEW][b->order[i]] < 0)
		i++;
	if (image_function(b, b->order[i])->module)
		return;
	to = image_function(b, b->order[i])->offset;
	from = image_function(a, (size_t)l->partner[NEW][b->order[i]])->offset;
	/* A recording leaves out the functions that cannot be traced. */
	if (!((to - from) % granule) &&
	    ((a->kind == IMAGE_RECORDING) != (b->kind == IMAGE_RECORDING) ||
	     to - text_start(b) == from - text_start(a)))
		l->load_offset = to - from;
}

static unsigned int blocks_spanned(const struct placement *at, unsigned int block)
{
	if (at->size <= 0)
		return 0;
	return (unsigned int)((at->address % block + (uint64_t)at->size + block - 1) / block);
}

static void place(struct layout *l, struct placement *at, enum side which, struct strlist *modules)
{
	const struct function *f = image_function(l->images[which], (size_t)at->function);
	int space = strlist_find(modules, f->module ?: "");

	if (space < 0)
		space = (int)strlist_add(modules, f->module ?: "");
	at->offset = layout_offset(l, which, at->function);
	at->size = f->size;
	at->address = ((uint64_t)(space + 1) << MODULE_SPACE_BITS) + (uint64_t)at->offset;
	at->lines = blocks_spanned(at, l->options.icache.line);
	at->pages = blocks_spanned(at, l->options.icache.page);
}

static enum fate judge(const struct layout *l, struct hot_function *h)
{
	const struct placement *a = &h->at[BASE], *b = &h->at[NEW];
	int function[NR_SIDES] = { a->function, b->function };
	int64_t size[NR_SIDES];

	if (a->function < 0 || b->function < 0)
		return a->function < 0 ? FATE_NEW : FATE_GONE;
	layout_sizes(l, function, size);
	h->code_compared = a->code.nr && b->code.nr;
	if (h->code_compared ? !code_equal(&a->code, l->images[BASE], &b->code, l->images[NEW]) :
			       size[BASE] >= 0 && size[NEW] >= 0 && size[BASE] != size[NEW])
		return FATE_CHANGED;
	return a->offset == b->offset ? FATE_UNMOVED : FATE_MOVED;
}

static void place_hot(struct layout *l)
{
	struct strlist modules = {};

	for (size_t i = 0; i < l->nr_hot; i++) {
		struct hot_function *h = &l->hot[i];

		for (enum side side = BASE; side < NR_SIDES; side++)
			if (h->at[side].function >= 0)
				place(l, &h->at[side], side, &modules);
		h->fate = judge(l, h);
		l->fates[h->fate]++;
	}
	strlist_clear(&modules);
}

static void load_lines(const struct layout *l, enum side which, const uint64_t *addresses,
		       const struct icache *icache, struct pressure *pressure)
{
	for (size_t i = 0; i < l->nr_hot; i++) {
		const struct placement *at = &l->hot[i].at[which];

		for (size_t k = 0; k < at->nr_spans; k++)
			pressure_add(pressure, icache,
				     (addresses ? addresses[i] : at->address) + at->spans[k].start,
				     at->spans[k].size, at->spans[k].visits, i);
	}
	pressure_finish(pressure, icache);
}

void layout_load(const struct layout *l, enum side which, const uint64_t *addresses,
		 struct pressure *pressure, size_t *conflicts, size_t *pages)
{
	const struct icache *icache = &l->options.icache;
	struct icache paged = { .size = icache->page, .ways = 1, .line = icache->page };
	struct pressure by_page = {};

	load_lines(l, which, addresses, &paged, &by_page);
	*pages = by_page.lines;
	pressure_clear(&by_page);
	load_lines(l, which, addresses, icache, pressure);
	*conflicts = 0;
	for (unsigned int s = 0; s < icache_sets(icache); s++)
		*conflicts += set_conflicts(&pressure->sets[s], icache);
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
	find_load_offset(l);
	place_hot(l);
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
