// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "binary/code_bounds.h"
#include "util/api.h"

/* Each round carries a bound over one more backward jump. Stopping early is only less tight. */
#define ROUNDS 3

static bool jumps(const struct insn *insn)
{
	return insn->kind == INSN_BRANCH || insn->kind == INSN_JUMP;
}

static void bound_by_successors(const struct code *code, const long *target, double *most)
{
	for (size_t i = code->nr; i--;) {
		const struct insn *insn = &code->insns[i];
		double sum = 0;

		if (jumps(insn))
			sum += target[i] < 0 ? INFINITY : most[target[i]];
		if (insn_falls_through(insn))
			sum += i + 1 < code->nr ? most[i + 1] : INFINITY;
		if (jumps(insn) || insn_falls_through(insn))
			most[i] = fmin(most[i], sum);
	}
}

static void bound_by_predecessors(const struct code *code, const long *target, double *most)
{
	double *in = xcalloc(code->nr + 1, sizeof(*in));

	in[0] = INFINITY;
	for (size_t i = 0; i < code->nr; i++)
		if (target[i] >= 0 && (size_t)target[i] <= i)
			in[target[i]] += most[i];
	for (size_t i = 0; i < code->nr; i++) {
		most[i] = fmin(most[i], in[i]);
		if (target[i] > (long)i)
			in[target[i]] += most[i];
		if (insn_falls_through(&code->insns[i]))
			in[i + 1] += most[i];
	}
	free(in);
}

void code_tighten_bounds(const struct code *code, double *most)
{
	long *target = xcalloc(code->nr + 1, sizeof(*target));
	bool all_edges_known = true;

	for (size_t i = 0; i < code->nr; i++) {
		const struct insn *insn = &code->insns[i];

		target[i] = jumps(insn) ? code_find(code, insn->target) : -1;
		if (insn->kind == INSN_INDIRECT_JUMP || insn->kind == INSN_UNKNOWN)
			all_edges_known = false;
	}
	for (int round = 0; round < ROUNDS; round++) {
		bound_by_successors(code, target, most);
		if (all_edges_known)
			bound_by_predecessors(code, target, most);
	}
	free(target);
}
