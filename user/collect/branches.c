// SPDX-License-Identifier: GPL-2.0
#include <capstone.h>
#include <endian.h>
#include <string.h>

#include "collect/branches.h"
#include "util/alloc.h"

#define X86_ENDBR	"\xf3\x0f\x1e\xfa"
#define ARM64_WORD	4

static struct branch x86_branch(const cs_insn *insn, bool is_call)
{
	const cs_x86_op *op = &insn->detail->x86.operands[0];

	if (op->type == X86_OP_IMM)
		return (struct branch){ BRANCH_DIRECT, is_call, (uint64_t)op->imm };
	if (op->type == X86_OP_MEM && op->mem.base == X86_REG_RIP)
		return (struct branch){
			BRANCH_THROUGH, is_call, insn->address + insn->size + (uint64_t)op->mem.disp
		};
	return (struct branch){ BRANCH_UNKNOWN, is_call, 0 };
}

/* Returns how many bytes could not be decoded. */
static size_t find_x86(const uint8_t *code, size_t size, uint64_t address,
		       struct branch **branches, size_t *nr)
{
	cs_insn *insn;
	csh handle;

	if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
		return size;
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	insn = alloc_checked(cs_malloc(handle));
	while (cs_disasm_iter(handle, &code, &size, &address, insn)) {
		bool is_call = cs_insn_group(handle, insn, CS_GRP_CALL);

		if (is_call || cs_insn_group(handle, insn, CS_GRP_JUMP))
			*array_push(*branches, *nr) = x86_branch(insn, is_call);
	}
	cs_free(insn, 1);
	cs_close(&handle);
	return size;
}

static uint32_t arm64_word(const uint8_t *code)
{
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return le32toh(word);
}

/* The signed field of @bits bits that starts at bit @first. */
static int64_t field(uint32_t word, int first, int bits)
{
	return (int64_t)((uint64_t)word << (64 - first - bits)) >> (64 - bits);
}

/* B and BL; B.cond, CBZ and CBNZ; TBZ and TBNZ. */
static bool arm64_direct(uint32_t word, int64_t *words)
{
	if ((word & 0x7c000000) == 0x14000000)
		*words = field(word, 0, 26);
	else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000)
		*words = field(word, 5, 19);
	else if ((word & 0x7e000000) == 0x36000000)
		*words = field(word, 5, 14);
	else
		return false;
	return true;
}

/*
 * Branches have few forms here, and masks pass over the newer instructions at
 * which a disassembler would stop. A PLT entry is ADRP x16, LDR x17, and BR x17.
 */
static void find_arm64(const uint8_t *code, size_t size, uint64_t address,
		       struct branch **branches, size_t *nr)
{
	uint64_t page = 0, slot = 0;

	for (size_t at = 0; at + ARM64_WORD <= size; at += ARM64_WORD) {
		uint32_t word = arm64_word(code + at);
		uint64_t pc = address + at;
		int64_t words;

		if ((word & 0x9f00001f) == 0x90000010)
			page = (pc & ~0xfffULL) +
			       ((uint64_t)field(word, 5, 19) << 14 | (word >> 29 & 3) << 12);
		else if ((word & 0xffc003ff) == 0xf9400211)
			slot = page + (uint64_t)(word >> 10 & 0xfff) * sizeof(uint64_t);
		else if (arm64_direct(word, &words))
			*array_push(*branches, *nr) = (struct branch){
				BRANCH_DIRECT, word >> 26 == 0x25, pc + (uint64_t)words * ARM64_WORD
			};
		else if ((word & 0xfedf0000) == 0xd61f0000)	/* BR and BLR, signed or not */
			*array_push(*branches, *nr) = (struct branch){
				word == 0xd61f0220 && slot ? BRANCH_THROUGH : BRANCH_UNKNOWN,
				word >> 21 & 1, slot
			};
	}
}

size_t branches_find(const char *arch, const uint8_t *code, size_t size, uint64_t address,
		     struct branch **branches)
{
	size_t nr = 0;

	*branches = NULL;
	if (!strcmp(arch, "aarch64"))
		find_arm64(code, size, address, branches, &nr);
	else if (strcmp(arch, "x86_64") != 0 || find_x86(code, size, address, branches, &nr))
		array_push(*branches, nr)->kind = BRANCH_UNKNOWN;
	return nr;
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

static void arm64_opener(uint32_t word, enum fncost_opener *opener)
{
	bool address = (word & 0x1f000000) == 0x10000000;	/* ADR and ADRP */
	bool literal = (word & 0x3b000000) == 0x18000000;
	bool indirect = (word & 0xff9ffc1f) == 0xd61f0000;	/* BR, BLR and RET */
	int64_t words;

	if (address || literal || indirect || arm64_direct(word, &words))
		*opener = FNCOST_OPENER_EMULATED;
	else if ((word & 0xfffff01f) == 0xd503201f)
		*opener = FNCOST_OPENER_HINT;
}

bool branches_opener(const char *arch, const struct elf_function *function,
		     enum fncost_opener *opener)
{
	uint8_t code[4] = {};

	memcpy(code, function->code, function->size < sizeof(code) ? function->size : sizeof(code));
	*opener = FNCOST_OPENER_STEPPED;
	if (!strcmp(arch, "x86_64"))
		return x86_opener(code, opener);
	arm64_opener(arm64_word(code), opener);
	return true;
}
