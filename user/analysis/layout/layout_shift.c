// SPDX-License-Identifier: GPL-2.0
/*
 * What pushed the hot code. The functions that keep their order are anchors.
 * Wherever an anchor has moved further than the one before it, the cause lies
 * between the two, and is the largest change there that points the same way.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/layout.h"
#include "util/api.h"

#define NONE SIZE_MAX

/* Positions in the images' order[]. */
struct anchor {
	size_t at[NR_SIDES];
	int64_t moved;
};

struct walk {
	struct layout *layout;
	size_t *position;	/* by function of A */
	const char **hot_name;	/* by function of B; NULL if it is cold */
	size_t from[NR_SIDES];	/* the module at hand, or the rest */
	size_t to[NR_SIDES];
};

const char *shift_kind_name(enum shift_kind kind)
{
	static const char *const names[] = {
		NULL, "grew", "shrank", "added", "removed", "reordered", "gap",
	};

	return names[kind];
}

static int function_at(const struct walk *w, enum side which, size_t position)
{
	return (int)w->layout->images[which]->order[position];
}

static const char *module_at(const struct walk *w, enum side which, size_t position)
{
	const struct image *image = w->layout->images[which];

	return image_function(image, image->order[position])->module ?: "";
}

/* Where A has the function that B has at @position; NONE if not in this module. */
static size_t position_in_a(const struct walk *w, size_t position)
{
	int partner = w->layout->partner[NEW][function_at(w, NEW, position)];
	size_t found = partner < 0 ? NONE : w->position[partner];

	return found >= w->from[BASE] && found < w->to[BASE] ? found : NONE;
}

/* A longest increasing subsequence, by patience sorting. */
static struct anchor *find_anchors(const struct walk *w, size_t *nr)
{
	size_t *tails = xcalloc(w->to[NEW] + 1, sizeof(size_t));
	size_t *before = xcalloc(w->to[NEW] + 1, sizeof(size_t));
	struct anchor *anchors;

	*nr = 0;
	for (size_t i = w->from[NEW]; i < w->to[NEW]; i++) {
		size_t key = position_in_a(w, i), low = 0, high = *nr;

		if (key == NONE)
			continue;
		while (low < high) {
			size_t middle = (low + high) / 2;

			if (position_in_a(w, tails[middle]) < key)
				low = middle + 1;
			else
				high = middle;
		}
		before[i] = low ? tails[low - 1] : NONE;
		tails[low] = i;
		*nr += low == *nr;
	}
	anchors = xcalloc(*nr + 1, sizeof(*anchors));
	for (size_t k = *nr, i = k ? tails[k - 1] : 0; k--; i = before[i]) {
		size_t a = position_in_a(w, i);

		anchors[k] = (struct anchor){
			.at = { a, i },
			.moved = layout_offset(w->layout, NEW, function_at(w, NEW, i)) -
				 layout_offset(w->layout, BASE, function_at(w, BASE, a)),
		};
	}
	free(before);
	free(tails);
	return anchors;
}

static struct shift describe(const struct walk *w, enum side which, size_t position)
{
	const struct layout *l = w->layout;
	int function = function_at(w, which, position);
	const struct function *f = image_function(l->images[which], (size_t)function);
	struct shift shift = { .kind = SHIFT_GAP, .name = f->name, .module = f->module };

	shift.function[which] = function;
	shift.function[!which] = l->partner[which][function];
	layout_sizes(l, shift.function, shift.size);
	return shift;
}

/* The cause of the step from @last, which may be NULL, to @next. */
static struct shift explain(const struct walk *w, const struct anchor *last,
			    const struct anchor *next)
{
	const struct image *const *images = w->layout->images;
	int64_t bytes = next->moved - (last ? last->moved : 0), largest = 0;
	struct shift best = describe(w, NEW, next->at[NEW]), shift;
	enum side more = bytes > 0 ? NEW : BASE;
	/* That a recording lacks a function may only mean that it cannot be traced. */
	bool absence_shows = images[!more]->kind != IMAGE_RECORDING ||
			     images[more]->kind == IMAGE_RECORDING;

	if (last) {
		shift = describe(w, NEW, last->at[NEW]);
		if (shift.size[!more] >= 0 && shift.size[more] > shift.size[!more]) {
			largest = shift.size[more] - shift.size[!more];
			best = shift;
			best.kind = more == NEW ? SHIFT_GREW : SHIFT_SHRANK;
		}
	}
	for (size_t i = last ? last->at[more] + 1 : w->from[more]; i < next->at[more]; i++) {
		shift = describe(w, more, i);
		if (shift.size[more] <= largest || (shift.function[!more] < 0 && !absence_shows))
			continue;
		largest = shift.size[more];
		best = shift;
		best.kind = shift.function[!more] >= 0 ? SHIFT_REORDERED :
			    more == NEW ? SHIFT_ADDED : SHIFT_REMOVED;
	}
	best.bytes = bytes;
	return best;
}

static void add_shift(struct layout *l, const struct shift *shift)
{
	enum shift_kind first = l->first_shift.kind;

	*array_push(l->shifts, l->nr_shifts) = *shift;
	if (first == SHIFT_GAP && shift->kind != SHIFT_GAP)
		strlist_addf(&l->notes,
			     "Ahead of the first shift, padding or code that is not listed had already moved %s by %+" PRId64 " bytes.",
			     l->first_shift.name, l->first_shift.bytes);
	else if (first != SHIFT_NONE)
		return;
	l->first_shift = *shift;
}

static void walk_module(const struct walk *w)
{
	size_t nr, start = 0;
	struct anchor *anchors = find_anchors(w, &nr);

	for (size_t k = 0; k < nr; k++) {
		const char *hot = w->hot_name[function_at(w, NEW, anchors[k].at[NEW])];

		/* What alignment or another change undid has shifted no hot code. */
		if (!anchors[k].moved)
			start = k + 1;
		for (; hot && start <= k; start++) {
			const struct anchor *last = start ? &anchors[start - 1] : NULL;
			struct shift shift;

			if (anchors[start].moved == (last ? last->moved : 0))
				continue;
			shift = explain(w, last, &anchors[start]);
			shift.next_hot = hot;
			shift.next_hot_bytes = anchors[k].moved;
			add_shift(w->layout, &shift);
		}
	}
	free(anchors);
}

/* A hot function that moved although no anchor did has changed places with others. */
static void add_reordered(const struct walk *w)
{
	struct layout *l = w->layout;

	for (size_t i = 0; i < l->images[NEW]->nr && !l->nr_shifts; i++) {
		struct shift shift = describe(w, NEW, i);

		shift.next_hot = w->hot_name[shift.function[NEW]];
		if (!shift.next_hot || shift.function[BASE] < 0)
			continue;
		shift.kind = SHIFT_REORDERED;
		shift.bytes = layout_offset(l, NEW, shift.function[NEW]) -
			      layout_offset(l, BASE, shift.function[BASE]);
		shift.next_hot_bytes = shift.bytes;
		if (shift.bytes)
			add_shift(l, &shift);
	}
}

static int by_bytes(const void *a, const void *b)
{
	const struct shift *x = a, *y = b;

	return (llabs(x->bytes) < llabs(y->bytes)) - (llabs(x->bytes) > llabs(y->bytes)) ?:
	       strcmp(x->name, y->name);
}

void layout_find_shifts(struct layout *l)
{
	const struct image *a = l->images[BASE], *b = l->images[NEW];
	struct walk w = {
		.layout = l,
		.position = xcalloc(a->rec->nr_functions, sizeof(*w.position)),
		.hot_name = xcalloc(b->rec->nr_functions, sizeof(*w.hot_name)),
	};

	for (size_t i = 0; i < a->nr; i++)
		w.position[a->order[i]] = i;
	for (size_t i = 0; i < l->nr_hot; i++)
		if (l->hot[i].at[NEW].function >= 0)
			w.hot_name[l->hot[i].at[NEW].function] = l->hot[i].name;
	/* Without a profile, any function may be hot. */
	for (size_t f = 0; !l->nr_hot && f < b->rec->nr_functions; f++)
		w.hot_name[f] = image_function(b, f)->name;
	for (; w.from[NEW] < b->nr; w.from[NEW] = w.to[NEW]) {
		const char *module = module_at(&w, NEW, w.from[NEW]);

		while (w.from[BASE] < a->nr && strcmp(module_at(&w, BASE, w.from[BASE]), module) < 0)
			w.from[BASE]++;
		for (enum side side = BASE; side < NR_SIDES; side++) {
			w.to[side] = w.from[side];
			while (w.to[side] < l->images[side]->nr &&
			       !strcmp(module_at(&w, side, w.to[side]), module))
				w.to[side]++;
		}
		walk_module(&w);
	}
	add_reordered(&w);
	if (l->nr_shifts)
		qsort(l->shifts, l->nr_shifts, sizeof(*l->shifts), by_bytes);
	free(w.hot_name);
	free(w.position);
}
