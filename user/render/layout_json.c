// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/json.h"
#include "render/layout.h"

static void put_pair(json_t *object, const char *key, double a, double b)
{
	json_put(object, key, json_pair(a, b));
}

static double known_size(int64_t size)
{
	return size < 0 ? NAN : (double)size;
}

/* A figure that it takes a profile to have. */
static double if_hot(const struct layout *l, double value)
{
	return l->nr_hot ? value : NAN;
}

static json_t *side_json(const struct layout *l, enum side side)
{
	const struct image *image = l->images[side];
	const struct pressure *p = &l->pressure[side];
	json_t *object = json_object();

	json_put_text(object, "path", image->rec->path);
	json_put_text(object, "kind", image_kind_name(image->kind));
	json_put_text(object, "build_id", image->elf ? image->elf->build_id : NULL);
	json_put_number(object, "functions", (double)image->nr);
	json_put_number(object, "hot_lines", if_hot(l, (double)p->lines));
	json_put_number(object, "hot_pages", if_hot(l, (double)l->hot_pages[side]));
	json_put_number(object, "conflict_sets", if_hot(l, (double)l->conflict_sets[side]));
	json_put_number(object, "line_visits", if_hot(l, p->visits));
	json_put_number(object, "predicted_misses", if_hot(l, p->misses));
	return object;
}

static json_t *icache_json(const struct icache *icache)
{
	json_t *object = json_object();

	json_put_number(object, "size", icache->size);
	json_put_number(object, "ways", icache->ways);
	json_put_number(object, "line", icache->line);
	json_put_number(object, "sets", icache_sets(icache));
	json_put_number(object, "fetch_block", icache->fetch);
	json_put_number(object, "page", icache->page);
	json_put_text(object, "cpu", icache->cpu);
	json_put_text(object, "source", icache->source);
	return object;
}

static json_t *shift_json(const struct shift *s)
{
	json_t *object = json_object();
	bool any = s->kind != SHIFT_NONE;

	json_put_text(object, "function", s->name);
	json_put_text(object, "module", s->module);
	json_put_text(object, "kind", shift_kind_name(s->kind));
	json_put_number(object, "bytes", any ? (double)s->bytes : NAN);
	put_pair(object, "size", any ? known_size(s->size[BASE]) : NAN,
		 any ? known_size(s->size[NEW]) : NAN);
	json_put_text(object, "next_hot", s->next_hot);
	json_put_number(object, "next_hot_bytes", any ? (double)s->next_hot_bytes : NAN);
	return object;
}

static json_t *placement_json(const struct placement *at, const struct icache *icache)
{
	json_t *object;

	if (at->function < 0)
		return json_null();
	object = json_object();
	json_put_number(object, "offset", (double)at->offset);
	json_put_number(object, "size", known_size(at->size));
	json_put_number(object, "mod16", (double)(at->address % 16));
	json_put_number(object, "mod32", (double)(at->address % 32));
	json_put_number(object, "mod_line", (double)(at->address % icache->line));
	json_put_number(object, "set", (double)(at->address / icache->line % icache_sets(icache)));
	json_put_number(object, "lines", at->lines ? (double)at->lines : NAN);
	json_put_number(object, "pages", at->pages ? (double)at->pages : NAN);
	return object;
}

static json_t *function_json(const struct layout *l, const struct hot_function *h)
{
	json_t *object = json_object();

	json_put_text(object, "name", h->name);
	json_put_text(object, "module", h->module);
	json_put_number(object, "calls", h->calls);
	json_put_number(object, "visits", h->visits);
	json_put_text(object, "status", fate_name(h->fate));
	json_put(object, "code_compared", json_boolean(h->code_compared));
	json_put_number(object, "moved_bytes", h->fate >= FATE_NEW ? NAN :
			(double)(h->at[NEW].offset - h->at[BASE].offset));
	json_put(object, "a", placement_json(&h->at[BASE], &l->options.icache));
	json_put(object, "b", placement_json(&h->at[NEW], &l->options.icache));
	return object;
}

static json_t *set_json(const struct layout *l, unsigned int set)
{
	const struct set_load *a = &l->pressure[BASE].sets[set], *b = &l->pressure[NEW].sets[set];
	json_t *object = json_object();

	json_put_number(object, "set", set);
	put_pair(object, "hot_lines", (double)a->lines, (double)b->lines);
	put_pair(object, "line_visits", a->visits, b->visits);
	put_pair(object, "predicted_misses", a->misses, b->misses);
	return object;
}

static json_t *conflict_json(const struct layout *l, const struct conflict *c)
{
	json_t *object = set_json(l, c->set), *names = json_put(object, "functions", json_array());

	for (size_t k = 0; k < c->nr; k++)
		json_array_append_new(names, json_text(l->hot[c->functions[k]].name));
	json_put(object, "new", json_boolean(c->is_new));
	return object;
}

static json_t *hazard_json(const struct layout *l, const struct hazard *h)
{
	json_t *object = json_object();

	json_put_text(object, "kind", hazard_kind_name(h->kind));
	json_put_text(object, "function", l->hot[h->function].name);
	json_put_number(object, "offset", (double)h->offset);
	json_put_text(object, "other", h->other < 0 ? NULL : l->hot[h->other].name);
	put_pair(object, "amount", h->amount[BASE], h->amount[NEW]);
	json_put_number(object, "visits", h->weight);
	json_put(object, "new", json_boolean(h->is_new));
	json_put(object, "heuristic", json_boolean(hazard_is_heuristic(h->kind)));
	return object;
}

static json_t *suggestion_json(const struct layout *l, const struct layout_view *view)
{
	const struct suggestion *s = &l->suggestion;
	struct strlist symbols = layout_order_symbols(l);
	json_t *object = json_object();

	json_put_number(object, "alignment", s->alignment);
	json_put(object, "steps", json_texts(&s->steps));
	json_put(object, "order", json_texts(&symbols));
	json_put_text(object, "order_file", view->order_path);
	json_put_text(object, "edges", l->arc_source);
	json_put_number(object, "predicted_misses", s->pressure.misses);
	json_put_number(object, "predicted_gain_pct",
			100 * (1 - s->pressure.misses / l->pressure[NEW].misses));
	json_put_number(object, "conflict_sets", (double)s->conflicts);
	json_put_number(object, "hot_lines", (double)s->pressure.lines);
	json_put_number(object, "hot_pages", (double)s->pages);
	strlist_clear(&symbols);
	return object;
}

void layout_print_json(FILE *out, const struct layout *l, const struct layout_view *view)
{
	json_t *root = json_object(), *array;

	json_put(root, "a", side_json(l, BASE));
	json_put(root, "b", side_json(l, NEW));
	json_put_text(root, "arch", l->arch);
	json_put(root, "icache", icache_json(&l->options.icache));
	json_put_text(json_put(root, "first_shift", shift_json(&l->first_shift)), "source",
		      l->first_shift.source);
	array = json_put(root, "conflicts", json_array());
	for (size_t i = 0; i < l->nr_conflicts; i++)
		json_array_append_new(array, conflict_json(l, &l->conflicts[i]));
	array = json_put(root, "hazards", l->has_code && l->nr_hot ? json_array() : json_null());
	for (size_t i = 0; i < l->nr_hazards; i++)
		json_array_append_new(array, hazard_json(l, &l->hazards[i]));
	array = json_put(root, "functions", json_array());
	for (size_t i = 0; i < l->nr_hot; i++)
		json_array_append_new(array, function_json(l, &l->hot[i]));
	array = json_put(root, "shifts", json_array());
	for (size_t i = 0; i < l->nr_shifts; i++)
		json_array_append_new(array, shift_json(&l->shifts[i]));
	array = json_put(root, "sets", l->nr_hot ? json_array() : json_null());
	for (unsigned int s = 0; l->nr_hot && s < icache_sets(&l->options.icache); s++)
		json_array_append_new(array, set_json(l, s));
	json_put(root, "suggestion", l->options.suggest ? suggestion_json(l, view) : json_null());
	json_put(root, "notes", json_texts(&l->notes));
	json_print(out, root);
}
