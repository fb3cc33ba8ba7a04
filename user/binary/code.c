// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "binary/code.h"
#include "util/api.h"

#define NONE SIZE_MAX
#define MAX_LOOPS 1024
/* Assemblers align at least so far: a jump's target, and anything else. */
#define LABEL_ALIGN 8
#define OTHER_ALIGN 16
#define MAX_PADDING 128

struct flow_edge {
	size_t from;
	size_t to;
	size_t next_out;
	size_t next_in;
};

struct flow_node {
	size_t out;		/* the first of a list of edges; the search uses it up */
	size_t in;
	size_t parent;
	size_t entered;		/* by the search's clock, which starts at 1 */
	size_t left;
	size_t loop;		/* the head of the last loop that took it in */
	bool label;
};

/* A node for each instruction, and a last one that stands for every jump table. */
struct flow {
	struct flow_node *nodes;
	struct flow_edge *edges;
	size_t nr_edges;
};

static int compare_address(const void *key, const void *item)
{
	uint64_t x = *(const uint64_t *)key, y = ((const struct insn *)item)->address;

	return (x > y) - (x < y);
}

long code_find(const struct code *code, uint64_t address)
{
	const struct insn *insn = !code->nr ? NULL :
		bsearch(&address, code->insns, code->nr, sizeof(*insn), compare_address);

	return insn ? insn - code->insns : -1;
}

int code_callee(const struct code *code, const struct image *image, const struct insn *insn)
{
	if (insn->target == NO_TARGET ||
	    (insn->kind != INSN_CALL && code_find(code, insn->target) >= 0))
		return -1;
	return image_function_at(image, insn->target);
}

static void add_edge(struct flow *flow, size_t from, size_t to)
{
	*array_push(flow->edges, flow->nr_edges) =
		(struct flow_edge){ from, to, flow->nodes[from].out, flow->nodes[to].in };
	flow->nodes[from].out = flow->nr_edges - 1;
	flow->nodes[to].in = flow->nr_edges - 1;
}

static void link_flow(struct flow *flow, const struct code *code)
{
	size_t table = code->nr;
	bool cut_off = false;

	flow->nodes = xcalloc(code->nr + 1, sizeof(*flow->nodes));
	for (size_t i = 0; i <= code->nr; i++)
		flow->nodes[i] = (struct flow_node){ .out = NONE, .in = NONE, .loop = NONE };
	for (size_t i = 0; i < code->nr; i++) {
		const struct insn *insn = &code->insns[i];
		long to = insn->kind == INSN_CALL ? -1 : code_find(code, insn->target);

		if (to >= 0) {
			add_edge(flow, i, (size_t)to);
			flow->nodes[to].label = true;
		}
		/* After bytes that were not understood, anything may follow. */
		if (insn->kind == INSN_INDIRECT_JUMP || insn->kind == INSN_UNKNOWN)
			add_edge(flow, i, table);
		if (insn_falls_through(insn) && i + 1 < code->nr)
			add_edge(flow, i, i + 1);
	}
	/* A table leads to the code that nothing else does. */
	for (size_t i = 0; i < code->nr; i++) {
		enum insn_kind kind = code->insns[i].kind;

		if (cut_off && !flow->nodes[i].label && (kind == INSN_NOP || kind == INSN_TRAP))
			continue;
		if (cut_off && !flow->nodes[i].label)
			add_edge(flow, table, i);
		cut_off = !insn_falls_through(&code->insns[i]);
	}
}

/* Depth first from the entry. */
static void search(struct flow *flow)
{
	size_t at = 0, clock = 1;

	flow->nodes[0].entered = clock++;
	flow->nodes[0].parent = NONE;
	while (at != NONE) {
		struct flow_node *node = &flow->nodes[at];
		size_t to;

		if (node->out == NONE) {
			node->left = clock++;
			at = node->parent;
			continue;
		}
		to = flow->edges[node->out].to;
		node->out = flow->edges[node->out].next_out;
		if (!flow->nodes[to].entered) {
			flow->nodes[to].entered = clock++;
			flow->nodes[to].parent = at;
			at = to;
		}
	}
}

static bool descends(const struct flow_node *node, const struct flow_node *from)
{
	return node->entered >= from->entered && node->left <= from->left;
}

static int by_index(const void *a, const void *b)
{
	size_t x = *(const size_t *)a, y = *(const size_t *)b;

	return (x > y) - (x < y);
}

/* The loop of @head is whatever the search found below it that leads back to it. */
static struct loop gather_loop(struct flow *flow, size_t head)
{
	struct loop loop = {};

	for (size_t done = 0, at = head; at != NONE;
	     at = done < loop.nr ? loop.members[done++] : NONE) {
		for (size_t e = flow->nodes[at].in; e != NONE; e = flow->edges[e].next_in) {
			struct flow_node *from = &flow->nodes[flow->edges[e].from];

			if (from->loop == head || !descends(from, &flow->nodes[head]))
				continue;
			from->loop = head;
			*array_push(loop.members, loop.nr) = flow->edges[e].from;
		}
	}
	if (loop.nr)
		qsort(loop.members, loop.nr, sizeof(*loop.members), by_index);
	return loop;
}

static void find_loops(struct code *code, struct flow *flow)
{
	for (size_t head = 0; head <= code->nr && code->nr_loops < MAX_LOOPS; head++) {
		struct loop loop;

		if (!flow->nodes[head].entered)
			continue;
		loop = gather_loop(flow, head);
		if (loop.nr && loop.members[loop.nr - 1] == code->nr)
			loop.nr--;
		for (size_t k = 0; k < loop.nr; k++)
			code->insns[loop.members[k]].depth++;
		if (loop.nr)
			*array_push(code->loops, code->nr_loops) = loop;
		else
			free(loop.members);
	}
}

static void describe_loop(const struct code *code, struct loop *loop)
{
	unsigned int deepest = 0;

	loop->depth = UINT32_MAX;
	for (size_t k = 0; k < loop->nr; k++) {
		const struct insn *insn = &code->insns[loop->members[k]];

		if (insn->depth < loop->depth)
			loop->depth = insn->depth;
		if (insn->depth > deepest)
			deepest = insn->depth;
		if (insn->kind != INSN_NOP)
			loop->shape = insn_mix(loop->shape, insn->shape);
	}
	loop->innermost = deepest == loop->depth;
}

static void mark_padding(struct code *code, const struct flow *flow)
{
	uint64_t aligned = 0;

	for (size_t i = code->nr; i--;) {
		struct insn *insn = &code->insns[i];
		unsigned int align = flow->nodes[i].label ? LABEL_ALIGN : OTHER_ALIGN;

		insn->reached = flow->nodes[i].entered;
		if (insn->kind == INSN_NOP)
			insn->padding = !insn->reached ||
					(aligned && aligned - insn->address < MAX_PADDING);
		else
			aligned = insn->address % align ? 0 : insn->address;
	}
}

void code_read(struct code *code, const struct image *image, uint32_t function)
{
	const struct function *f = image_function(image, function);
	const uint8_t *bytes = image->places[function].code;
	struct flow flow = {};
	struct insns insns;

	*code = (struct code){};
	if (!bytes)
		return;
	insns = insns_decode(image->arch, bytes, (size_t)f->size, image->origin + (uint64_t)f->offset);
	code->insns = insns.items;
	code->nr = insns.nr;
	if (!code->nr)
		return;
	for (size_t i = 0; i < code->nr; i++)
		if (code->insns[i].unlinked)
			code->insns[i].target = NO_TARGET;
	link_flow(&flow, code);
	search(&flow);
	find_loops(code, &flow);
	for (size_t i = 0; i < code->nr_loops; i++)
		describe_loop(code, &code->loops[i]);
	mark_padding(code, &flow);
	free(flow.nodes);
	free(flow.edges);
}

void code_clear(struct code *code)
{
	for (size_t i = 0; i < code->nr_loops; i++)
		free(code->loops[i].members);
	free(code->loops);
	free(code->insns);
	*code = (struct code){};
}
