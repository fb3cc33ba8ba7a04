// SPDX-License-Identifier: GPL-2.0
/*
 * That is the first instruction, unless the function jumps back to it. Most Go
 * functions do, after they have grown the stack, and pass their check of it once:
 *
 *	start:	cmp; jbe grow		(twice, for a very large frame)
 *		...
 *	grow:	call runtime.morestack; jmp start
 */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "binary/api.h"
#include "collect/uprobe/entry.h"

#define X86_ENDBR "\xf3\x0f\x1e\xfa"

static bool is_jump(const struct insn *branch, uint64_t target)
{
	return branch->kind != INSN_CALL && branch->target == target;
}

static uint64_t end_of(const struct insn *insn)
{
	return insn->address + insn->size;
}

/* Whether branches[@back] ends the code that grows the stack, to which the first one leads. */
static bool ends_growing(const struct binary *binary, const struct insn *branches, size_t back)
{
	const struct binary_function *callee =
		back < 2 ? NULL : binary_function_at(binary, branches[back - 1].target);

	return callee && !fnmatch("runtime.morestack*", callee->symbol->name, 0) &&
	       branches->target >= end_of(&branches[back - 2]) &&
	       branches->target < end_of(&branches[back - 1]);
}

bool entry_find(const struct binary *binary, const struct elf_function *symbol,
		struct elf_function *entry)
{
	struct insns found = insns_branches(binary->elf->arch, symbol->code, symbol->size,
					    symbol->address);
	struct insn *branches = found.items;
	size_t nr = found.nr;
	bool loops = false, grows = false;
	uint64_t skipped = 0;

	for (size_t i = 0; i < nr; i++) {
		if (!is_jump(&branches[i], symbol->address))
			continue;
		if (ends_growing(binary, branches, i))
			grows = true;
		else
			loops = true;
	}
	for (size_t i = 0; grows && i + 1 < nr && is_jump(&branches[i], branches->target); i++)
		skipped = end_of(&branches[i]) - symbol->address;
	free(branches);

	*entry = *symbol;
	entry->address += skipped;
	entry->file_offset += (int64_t)skipped;
	entry->code += skipped;
	entry->size -= skipped;
	return !loops && grows == !!skipped;
}

static bool x86_opener(const uint8_t *code, enum fncost_opener *opener)
{
	bool push = (code[0] & 0xf8) == 0x50 || (code[0] == 0x41 && (code[1] & 0xf8) == 0x50);
	bool branch = code[0] == 0xe8 || code[0] == 0xe9 || code[0] == 0xeb ||
		      (code[0] & 0xf0) == 0x70 || (code[0] == 0x0f && (code[1] & 0xf0) == 0x80);

	if (push || branch || code[0] == 0x90)
		*opener = FNCOST_OPENER_EMULATED;
	else if (!memcmp(code, X86_ENDBR, strlen(X86_ENDBR)))
		*opener = FNCOST_OPENER_HINT;
	/* Kernels have taken some AVX opcodes for the jumps that share their number. */
	return code[0] != 0xc4 && code[0] != 0xc5 && code[0] != 0x62;
}

static void arm64_opener(const uint8_t *code, enum fncost_opener *opener)
{
	struct insns first = insns_decode("aarch64", code, 4, 0);
	uint32_t word = code[0] | code[1] << 8 | code[2] << 16 | (uint32_t)code[3] << 24;
	bool address = (word & 0x1f000000) == 0x10000000;	/* ADR and ADRP */
	bool literal = (word & 0x3b000000) == 0x18000000;
	bool indirect = (word & 0xff9ffc1f) == 0xd61f0000;	/* BR, BLR and RET, unsigned */

	if (address || literal || indirect || first.items->target != NO_TARGET)
		*opener = FNCOST_OPENER_EMULATED;
	else if ((word & 0xfffff01f) == 0xd503201f)
		*opener = FNCOST_OPENER_HINT;
	free(first.items);
}

bool entry_opener(const char *arch, const struct elf_function *function,
		  enum fncost_opener *opener)
{
	uint8_t code[4] = {};

	memcpy(code, function->code, function->size < sizeof(code) ? function->size : sizeof(code));
	*opener = FNCOST_OPENER_STEPPED;
	if (!strcmp(arch, "x86_64"))
		return x86_opener(code, opener);
	arm64_opener(code, opener);
	return true;
}
