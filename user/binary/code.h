/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions of one function, with its control flow. */
#ifndef FNCOST_BINARY_CODE_H
#define FNCOST_BINARY_CODE_H

#include "binary/image.h"
#include "binary/insn.h"

struct loop {
	size_t *members;	/* indices of instructions, ascending */
	size_t nr;
	unsigned int depth;	/* 1 for an outermost one */
	bool innermost;
	uint64_t shape;		/* equal for loops that differ at most in no-ops and constants */
};

struct code {
	struct insn *insns;	/* none if there are no bytes, or no decoder for them */
	size_t nr;
	struct loop *loops;	/* by their heads' addresses */
	size_t nr_loops;
};

void code_read(struct code *code, const struct image *image, uint32_t function);
void code_clear(struct code *code);

/* The instruction that starts at @address, or -1. */
long code_find(const struct code *code, uint64_t address);
/* The function that @insn calls, or leaves for with a jump; or -1. */
int code_callee(const struct code *code, const struct image *image, const struct insn *insn);

#endif
