// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "binary/code_equal.h"
#include "util/api.h"

/* A move by a multiple of this changes no padding. */
#define MAX_CODE_ALIGN 128

struct version {
	const struct code *code;
	const struct image *image;
	size_t *rank;	/* of each instruction, among those that are not padding */
};

size_t code_skip_padding(const struct code *code, size_t i)
{
	while (i < code->nr && code->insns[i].padding)
		i++;
	return i;
}

static struct version version_of(const struct code *code, const struct image *image)
{
	struct version v = { code, image, xcalloc(code->nr + 1, sizeof(size_t)) };

	for (size_t i = 0; i < code->nr; i++)
		v.rank[i + 1] = v.rank[i] + !code->insns[i].padding;
	return v;
}

/* The kernel's addresses also appear cut to 32 bits. */
static bool is_address(const struct elf_file *elf, uint64_t value)
{
	uint64_t extended = (uint64_t)(int64_t)(int32_t)value;

	return elf->high && ((value >= elf->low && value <= elf->high) ||
			     (extended >= elf->low && extended <= elf->high));
}

static const struct elf_variable *variable_at(const struct elf_file *elf, uint64_t value)
{
	for (size_t i = 0; i < elf->nr_variables; i++)
		if (value - elf->variables[i].address < elf->variables[i].size)
			return &elf->variables[i];
	return NULL;
}

static bool same_constant(const struct elf_file *a, uint64_t x, const struct elf_file *b,
			  uint64_t y)
{
	const struct elf_variable *p, *q;

	if (x == y || (is_address(a, x) && is_address(b, y)))
		return true;
	p = variable_at(a, x);
	q = variable_at(b, y);
	return p && q && x - p->address == y - q->address && !strcmp(p->name, q->name);
}

static bool same_target(const struct version *a, uint64_t x, const struct version *b, uint64_t y)
{
	long i = code_find(a->code, x), j = code_find(b->code, y);
	const char *p, *q;
	int f, g;

	if (i >= 0 || j >= 0)
		return i >= 0 && j >= 0 && a->rank[i] == b->rank[j];
	f = image_function_at(a->image, x);
	g = image_function_at(b->image, y);
	if (x == NO_TARGET || y == NO_TARGET || f < 0 || g < 0)
		return true;
	p = image_function(a->image, (size_t)f)->name;
	q = image_function(b->image, (size_t)g)->name;
	return image_match(b->image, a->image->rec, (uint32_t)f) == g ||
	       (function_plain_length(p) == function_plain_length(q) &&
		!strncmp(p, q, function_plain_length(p)));
}

static bool same_insn(const struct version *a, const struct insn *x, const struct version *b,
		      const struct insn *y)
{
	for (size_t k = 0; k < ARRAY_SIZE(x->constants); k++)
		if (!same_constant(a->image->elf, x->constants[k], b->image->elf, y->constants[k]))
			return false;
	return x->shape == y->shape &&
	       (x->kind < INSN_BRANCH || same_target(a, x->target, b, y->target));
}

bool code_equal(const struct code *a, const struct image *in_a, const struct code *b,
		const struct image *in_b)
{
	struct version x = version_of(a, in_a), y = version_of(b, in_b);
	size_t i = code_skip_padding(a, 0), j = code_skip_padding(b, 0);
	bool realigned = (a->insns->address - b->insns->address) % MAX_CODE_ALIGN;

	while (i < a->nr && j < b->nr && same_insn(&x, &a->insns[i], &y, &b->insns[j])) {
		i = code_skip_padding(a, i + 1);
		j = code_skip_padding(b, j + 1);
	}
	free(x.rank);
	free(y.rank);
	return i == a->nr && j == b->nr && (realigned || a->nr == b->nr);
}
