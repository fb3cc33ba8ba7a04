// SPDX-License-Identifier: GPL-2.0
/* What a move does to loops and jumps. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layout/layout.h"
#include "binary/api.h"
#include "util/api.h"

/* One more line hardly slows a longer loop. */
#define MAX_LOOP_BYTES 256
#define JCC_BOUNDARY 32
/* Predictors are not documented. All use the low bits, so take those below a page. */
#define ALIAS_MASK 0xfffU
/* Among more branches than this, most aliases would be chance. */
#define MAX_BRANCHES 128

struct branch {
	size_t function;
	uint64_t address[NR_SIDES];
};

const char *hazard_kind_name(enum hazard_kind kind)
{
	static const char *const names[] = {
		"loop_crosses_line", "loop_crosses_fetch_block", "padding_in_loop", "jcc_erratum",
		"branch_alias", "prefetch_lost",
	};

	return names[kind];
}

bool hazard_is_heuristic(enum hazard_kind kind)
{
	return kind == HAZARD_BRANCH_ALIAS || kind == HAZARD_PREFETCH;
}

static struct hazard *add_hazard(struct layout *l, enum hazard_kind kind, size_t function,
				 uint64_t offset, double before, double after)
{
	struct hazard *hazard = array_push(l->hazards, l->nr_hazards);

	*hazard = (struct hazard){
		.kind = kind,
		.is_new = after > before,
		.function = function,
		.offset = (int64_t)offset,
		.other = -1,
		.amount = { before, after },
		.weight = l->hot[function].visits,
	};
	return hazard;
}

static uint64_t offset_of(const struct placement *at, size_t insn)
{
	return at->code.insns[insn].address - at->code.insns->address;
}

static int compare_span(const void *key, const void *item)
{
	uint64_t offset = *(const uint64_t *)key;
	const struct span *span = item;

	return (offset >= span->start + span->size) - (offset < span->start);
}

static bool is_hot(const struct placement *at, uint64_t offset)
{
	return at->nr_spans &&
	       bsearch(&offset, at->spans, at->nr_spans, sizeof(*at->spans), compare_span);
}

static double loop_blocks(const struct placement *at, const struct loop *loop, unsigned int block)
{
	uint64_t next = 0, blocks = 0;

	for (size_t k = 0; k < loop->nr; k++) {
		uint64_t address = at->address + offset_of(at, loop->members[k]);
		uint64_t end = (address + at->code.insns[loop->members[k]].size - 1) / block + 1;

		blocks += end - (address / block > next ? address / block : next);
		next = end;
	}
	return (double)blocks;
}

static double loop_bytes(const struct code *code, const struct loop *loop, bool nops_only)
{
	double bytes = 0;

	for (size_t k = 0; k < loop->nr; k++) {
		const struct insn *insn = &code->insns[loop->members[k]];

		if (!nops_only || (insn->kind == INSN_NOP && insn->depth == loop->depth))
			bytes += insn->size;
	}
	return bytes;
}

/* The loop of @a that is the same code as @loop of @b, and as far down among its like. */
static const struct loop *same_loop(const struct code *a, const struct code *b,
				    const struct loop *loop)
{
	size_t rank = 0;

	for (const struct loop *earlier = b->loops; earlier < loop; earlier++)
		rank += earlier->shape == loop->shape;
	for (size_t i = 0; i < a->nr_loops; i++)
		if (a->loops[i].shape == loop->shape && !rank--)
			return &a->loops[i];
	return NULL;
}

static void check_loop(struct layout *l, size_t function, const struct loop *loop)
{
	const struct placement *a = &l->hot[function].at[BASE], *b = &l->hot[function].at[NEW];
	const unsigned int blocks[] = {
		[HAZARD_LOOP_LINE] = l->options.icache.line,
		[HAZARD_LOOP_FETCH] = l->options.icache.fetch,
	};
	const struct loop *old = same_loop(&a->code, &b->code, loop);
	uint64_t offset = offset_of(b, loop->members[0]);
	double nops = loop_bytes(&b->code, loop, true);

	if (!is_hot(b, offset))
		return;
	if (nops)
		add_hazard(l, HAZARD_LOOP_PADDING, function, offset,
			   old ? loop_bytes(&a->code, old, true) : NAN, nops);
	if (!old || !loop->innermost || loop_bytes(&b->code, loop, false) > MAX_LOOP_BYTES)
		return;
	for (enum hazard_kind kind = HAZARD_LOOP_LINE; kind <= HAZARD_LOOP_FETCH; kind++) {
		double before = loop_blocks(a, old, blocks[kind]);
		double after = loop_blocks(b, loop, blocks[kind]);

		if (after > before) {
			add_hazard(l, kind, function, offset, before, after);
			return;
		}
	}
}

/* A jump, with what is fused to it, that crosses a 32-byte boundary or ends on one. */
static bool jcc_hits(const struct placement *at, size_t i)
{
	const struct insn *insn = &at->code.insns[i];
	uint64_t start = at->address + offset_of(at, i && insn[-1].fuses ? i - 1 : i);
	uint64_t end = at->address + offset_of(at, i) + insn->size;

	return insn->kind >= INSN_BRANCH && start / JCC_BOUNDARY != end / JCC_BOUNDARY &&
	       is_hot(at, offset_of(at, i));
}

static bool same_code(const struct hot_function *h)
{
	return h->code_compared && h->fate != FATE_CHANGED;
}

static void check_jumps(struct layout *l, size_t function)
{
	const struct hot_function *h = &l->hot[function];
	const struct placement *a = &h->at[BASE], *b = &h->at[NEW];
	double before = 0, after = 0;
	size_t shown = 0, twin = code_skip_padding(&a->code, 0);
	unsigned int best = 0;
	bool any_new = false;

	for (size_t i = 0; i < a->code.nr; i++)
		before += jcc_hits(a, i);
	for (size_t i = code_skip_padding(&b->code, 0); i < b->code.nr;
	     i = code_skip_padding(&b->code, i + 1), twin = code_skip_padding(&a->code, twin + 1)) {
		unsigned int merit;
		bool is_new;

		if (!jcc_hits(b, i))
			continue;
		after++;
		is_new = same_code(h) && !jcc_hits(a, twin);
		any_new |= is_new;
		/* Point at a jump that was not hit before, and then at the deepest in loops. */
		merit = 1 + b->code.insns[i].depth + (is_new ? UINT16_MAX : 0);
		if (merit > best) {
			best = merit;
			shown = i;
		}
	}
	if (after)
		add_hazard(l, HAZARD_JCC, function, offset_of(b, shown), before, after)->is_new |=
			any_new;
}

/* The branches of the hottest functions whose code did not change. */
static size_t hot_branches(const struct layout *l, struct branch *branches)
{
	size_t nr = 0;

	for (size_t f = 0; f < l->nr_hot; f++) {
		const struct placement *a = &l->hot[f].at[BASE], *b = &l->hot[f].at[NEW];

		for (size_t i = code_skip_padding(&a->code, 0), j = code_skip_padding(&b->code, 0);
		     same_code(&l->hot[f]) && j < b->code.nr && nr < MAX_BRANCHES;
		     i = code_skip_padding(&a->code, i + 1), j = code_skip_padding(&b->code, j + 1)) {
			const struct insn *insn = &b->code.insns[j];

			if (is_hot(b, offset_of(b, j)) &&
			    (insn->kind == INSN_BRANCH || insn->kind == INSN_INDIRECT_JUMP))
				branches[nr++] = (struct branch){
					f, { a->address + offset_of(a, i), b->address + offset_of(b, j) },
				};
		}
	}
	return nr;
}

static bool aliases(const struct branch *x, const struct branch *y, enum side side)
{
	return !((x->address[side] ^ y->address[side]) & ALIAS_MASK);
}

/* One entry for each pair of functions. */
static void check_aliases(struct layout *l)
{
	struct branch branches[MAX_BRANCHES];
	size_t nr = hot_branches(l, branches), first = l->nr_hazards;

	for (const struct branch *x = branches; x < branches + nr; x++) {
		for (const struct branch *y = branches; y < x; y++) {
			size_t k = first;

			if (!aliases(x, y, NEW) || aliases(x, y, BASE))
				continue;
			while (k < l->nr_hazards && (l->hazards[k].function != x->function ||
						     l->hazards[k].other != (long)y->function))
				k++;
			if (k < l->nr_hazards)
				l->hazards[k].amount[NEW]++;
			else
				add_hazard(l, HAZARD_BRANCH_ALIAS, x->function,
					   x->address[NEW] - l->hot[x->function].at[NEW].address, 0,
					   1)->other = (long)y->function;
		}
	}
}

/* The use of a function's first line, or of the one before it, by other code about as hot. */
static const struct fetch *lead_in(const struct layout *l, size_t function, enum side side)
{
	const struct icache *icache = &l->options.icache;
	uint64_t line = l->hot[function].at[side].address / icache->line;

	for (unsigned int back = 0; back < 2; back++) {
		const struct fetch *f = pressure_other(&l->pressure[side], icache, line - back,
						       function);

		if (f && f->visits >= l->hot[function].calls / 2 &&
		    l->hot[f->owner].at[side].address < l->hot[function].at[side].address)
			return f;
	}
	return NULL;
}

static void check_prefetch(struct layout *l, size_t function)
{
	const struct fetch *before = l->hot[function].fate == FATE_NEW ? NULL :
				     lead_in(l, function, BASE);

	if (before && !lead_in(l, function, NEW))
		add_hazard(l, HAZARD_PREFETCH, function, 0, 0, 1)->other = (long)before->owner;
}

static int by_kind(const void *a, const void *b)
{
	const struct hazard *x = a, *y = b;

	return (int)x->kind - (int)y->kind ?: y->is_new - x->is_new ?:
	       (x->function > y->function) - (x->function < y->function) ?:
	       (x->offset > y->offset) - (x->offset < y->offset) ?:
	       (x->other > y->other) - (x->other < y->other);
}

void layout_find_hazards(struct layout *l)
{
	bool jcc = l->has_code && l->options.icache.jcc_erratum && !strcmp(l->arch, "x86_64");

	for (size_t f = 0; l->has_code && f < l->nr_hot; f++) {
		const struct code *code = &l->hot[f].at[NEW].code;

		if (!code->nr)
			continue;
		for (size_t i = 0; i < code->nr_loops; i++)
			check_loop(l, f, &code->loops[i]);
		if (jcc)
			check_jumps(l, f);
		check_prefetch(l, f);
	}
	check_aliases(l);
	if (l->nr_hazards)
		qsort(l->hazards, l->nr_hazards, sizeof(*l->hazards), by_kind);
}
