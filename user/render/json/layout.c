// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/api.h"

static double known_size(int64_t size)
{
	return size < 0 ? NAN : (double)size;
}

static json_t *figure_if(bool known, double value)
{
	return json_measured(known ? value : NAN);
}

static json_t *side_json(const struct layout *l, enum side side)
{
	const struct image *image = l->images[side];
	const struct pressure *p = &l->pressure[side];

	return json_pack("{s:o s:s s:o s:o s:o s:o s:o s:o s:o}",
			 "path", json_text(image->rec->path),
			 "kind", image_kind_name(image->kind),
			 "build_id", json_text(image->elf ? image->elf->build_id : NULL),
			 "functions", json_measured(image->nr),
			 "hot_lines", figure_if(l->nr_hot, p->lines),
			 "hot_pages", figure_if(l->nr_hot, l->hot_pages[side]),
			 "conflict_sets", figure_if(l->nr_hot, l->conflict_sets[side]),
			 "line_visits", figure_if(l->nr_hot, p->visits),
			 "predicted_misses", figure_if(l->nr_hot, p->misses));
}

static json_t *icache_json(const struct icache *icache)
{
	return json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o}", "size", json_measured(icache->size),
			 "ways", json_measured(icache->ways),
			 "line", json_measured(icache->line),
			 "sets", json_measured(icache_sets(icache)),
			 "fetch_block", json_measured(icache->fetch),
			 "page", json_measured(icache->page),
			 "cpu", json_text(icache->cpu),
			 "source", json_text(icache->source));
}

static json_t *shift_json(const struct shift *s, bool first)
{
	bool any = s->kind != SHIFT_NONE;

	return json_pack("{s:o s:o s:s? s:o s:[oo] s:o s:o s:o*}", "function", json_text(s->name),
			 "module", json_text(s->module),
			 "kind", shift_kind_name(s->kind),
			 "bytes", figure_if(any, s->bytes),
			 "size", figure_if(any, known_size(s->size[BASE])),
				 figure_if(any, known_size(s->size[NEW])),
			 "next_hot", json_text(s->next_hot),
			 "next_hot_bytes", figure_if(any, s->next_hot_bytes),
			 "source", first ? json_text(s->source) : NULL);
}

static json_t *placement_json(const struct placement *at, const struct icache *icache)
{
	if (at->function < 0)
		return json_null();
	return json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o}", "offset", json_measured(at->offset),
			 "size", json_measured(known_size(at->size)),
			 "mod16", json_integer(at->address % 16),
			 "mod32", json_integer(at->address % 32),
			 "mod_line", json_integer(at->address % icache->line),
			 "set", json_integer(at->address / icache->line % icache_sets(icache)),
			 "lines", figure_if(at->lines, at->lines),
			 "pages", figure_if(at->pages, at->pages));
}

static json_t *function_json(const struct layout *l, const struct hot_function *h)
{
	return json_pack("{s:o s:o s:o s:o s:s s:b s:o s:o s:o}", "name", json_text(h->name),
		"module", json_text(h->module),
		"calls", json_measured(h->calls),
		"visits", json_measured(h->visits),
		"status", fate_name(h->fate),
		"code_compared", h->code_compared,
		"moved_bytes",
		figure_if(h->fate < FATE_NEW, h->at[NEW].offset - h->at[BASE].offset),
		"a", placement_json(&h->at[BASE], &l->options.icache),
		"b", placement_json(&h->at[NEW], &l->options.icache));
}

static json_t *set_json(const struct layout *l, size_t set)
{
	const struct set_load *a = &l->pressure[BASE].sets[set], *b = &l->pressure[NEW].sets[set];

	return json_pack("{s:o s:o s:o s:o}", "set", json_measured(set),
			 "hot_lines", json_pair(a->lines, b->lines),
			 "line_visits", json_pair(a->visits, b->visits),
			 "predicted_misses", json_pair(a->misses, b->misses));
}

static json_t *conflict_json(const struct layout *l, const struct conflict *c)
{
	return json_join(set_json(l, c->set), json_pack("{s:o s:b}",
		"functions", json_array_of(k, c->nr, json_text(l->hot[c->functions[k]].name)),
		"new", c->is_new));
}

static json_t *hazard_json(const struct layout *l, const struct hazard *h)
{
	return json_pack("{s:s s:o s:o s:o s:o s:o s:b s:b}", "kind", hazard_kind_name(h->kind),
			 "function", json_text(l->hot[h->function].name),
			 "offset", json_measured(h->offset),
			 "other", json_text(h->other < 0 ? NULL : l->hot[h->other].name),
			 "amount", json_pair(h->amount[BASE], h->amount[NEW]),
			 "visits", json_measured(h->weight),
			 "new", h->is_new,
			 "heuristic", hazard_is_heuristic(h->kind));
}

static json_t *suggestion_json(const struct layout *l, const struct layout_view *view)
{
	const struct suggestion *s = &l->suggestion;
	struct strlist symbols = layout_order_symbols(l);
	json_t *object = json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o}",
		"alignment", json_measured(s->alignment),
		"steps", json_texts(&s->steps),
		"order", json_texts(&symbols),
		"order_file", json_text(view->order_path),
		"edges", json_text(l->arc_source),
		"predicted_misses", json_measured(s->pressure.misses),
		"predicted_gain_pct",
		json_measured(100 * (1 - s->pressure.misses / l->pressure[NEW].misses)),
		"conflict_sets", json_measured(s->conflicts),
		"hot_lines", json_measured(s->pressure.lines),
		"hot_pages", json_measured(s->pages));

	strlist_clear(&symbols);
	return object;
}

void layout_print_json(FILE *out, const struct layout *l, const struct layout_view *view)
{
	json_print(out, json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o}",
		"a", side_json(l, BASE),
		"b", side_json(l, NEW),
		"arch", json_text(l->arch),
		"icache", icache_json(&l->options.icache),
		"first_shift", shift_json(&l->first_shift, true),
		"conflicts", json_array_of(i, l->nr_conflicts, conflict_json(l, &l->conflicts[i])),
		"hazards", !l->has_code || !l->nr_hot ? json_null() :
			   json_array_of(i, l->nr_hazards, hazard_json(l, &l->hazards[i])),
		"functions", json_array_of(i, l->nr_hot, function_json(l, &l->hot[i])),
		"shifts", json_array_of(i, l->nr_shifts, shift_json(&l->shifts[i], false)),
		"sets", !l->nr_hot ? json_null() :
			json_array_of(i, icache_sets(&l->options.icache), set_json(l, i)),
		"suggestion", l->options.suggest ? suggestion_json(l, view) : json_null(),
		"notes", json_texts(&l->notes)));
}
