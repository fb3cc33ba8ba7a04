// SPDX-License-Identifier: GPL-2.0
/* Where the two builds put each hot function, and what that does to the cache. */
#include "analysis/layout/layout.h"
#include "binary/api.h"

/* A kernel is loaded on a page at least, and a program's segments are linked so far apart. */
#define KERNEL_GRANULE 0x1000
#define PROGRAM_GRANULE 0x10000
#define MODULE_SPACE_BITS 44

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

void layout_place_hot(struct layout *l)
{
	struct strlist modules = {};

	find_load_offset(l);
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
