// SPDX-License-Identifier: GPL-2.0
#include <capstone.h>
#include <endian.h>
#include <string.h>

#include "collect/uprobe/branches.h"
#include "util/alloc.h"

#define X86_ENDBR	"\xf3\x0f\x1e\xfa"
#define ARM64_WORD	4

struct branch_list {
	struct branch *branches;
	size_t nr;
};

/* A compiler sets the stack pointer only in a function whose frame pointer lets it back. */
struct stack_use {
	bool sets_frame_pointer;
	bool sets_stack_pointer;
	bool loads_other_stack;		/* from outside the frame */
};

typedef void x86_visitor(csh handle, const cs_insn *insn, void *data);

/* Returns how many bytes could not be decoded. */
static size_t walk_x86(const uint8_t *code, size_t size, uint64_t address, x86_visitor *visit,
		       void *data)
{
	cs_insn *insn;
	csh handle;

	if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
		return size;
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	insn = alloc_checked(cs_malloc(handle));
	while (cs_disasm_iter(handle, &code, &size, &address, insn))
		visit(handle, insn, data);
	cs_free(insn, 1);
	cs_close(&handle);
	return size;
}

static void add_x86_branch(csh handle, const cs_insn *insn, void *data)
{
	const cs_x86_op *op = &insn->detail->x86.operands[0];
	struct branch_list *list = data;
	struct branch branch = {
		.kind = BRANCH_UNKNOWN,
		.is_call = cs_insn_group(handle, insn, CS_GRP_CALL),
		.next = insn->address + insn->size,
	};

	if (!branch.is_call && !cs_insn_group(handle, insn, CS_GRP_JUMP))
		return;
	if (op->type == X86_OP_IMM) {
		branch.kind = BRANCH_DIRECT;
		branch.target = (uint64_t)op->imm;
	} else if (op->type == X86_OP_MEM && op->mem.base == X86_REG_RIP) {
		branch.kind = BRANCH_THROUGH;
		branch.target = branch.next + (uint64_t)op->mem.disp;
	}
	*array_push(list->branches, list->nr) = branch;
}

static bool is_x86_register(const cs_x86_op *op, x86_reg reg)
{
	return op->type == X86_OP_REG && op->reg == reg;
}

static void note_x86_stack_use(csh handle __attribute__((unused)), const cs_insn *insn, void *data)
{
	const cs_x86_op *to = &insn->detail->x86.operands[0], *from = to + 1;
	struct stack_use *use = data;

	if (insn->id == X86_INS_XCHG)
		use->loads_other_stack |= is_x86_register(to, X86_REG_RSP) ||
					  is_x86_register(from, X86_REG_RSP);
	if (insn->id != X86_INS_MOV)
		return;
	use->sets_frame_pointer |= is_x86_register(to, X86_REG_RBP) &&
				   is_x86_register(from, X86_REG_RSP);
	if (!is_x86_register(to, X86_REG_RSP) || is_x86_register(from, X86_REG_RBP))
		return;
	use->sets_stack_pointer = true;
	use->loads_other_stack |= from->type == X86_OP_MEM && from->mem.base != X86_REG_RBP &&
				  from->mem.base != X86_REG_RSP;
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
static void find_arm64(const uint8_t *code, size_t size, uint64_t address, struct branch_list *list)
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
			*array_push(list->branches, list->nr) = (struct branch){
				BRANCH_DIRECT, word >> 26 == 0x25,
				pc + (uint64_t)words * ARM64_WORD, pc + ARM64_WORD
			};
		else if ((word & 0xfedf0000) == 0xd61f0000)	/* BR and BLR, signed or not */
			*array_push(list->branches, list->nr) = (struct branch){
				word == 0xd61f0220 && slot ? BRANCH_THROUGH : BRANCH_UNKNOWN,
				word >> 21 & 1, slot, pc + ARM64_WORD
			};
	}
}

size_t branches_find(const char *arch, const uint8_t *code, size_t size, uint64_t address,
		     struct branch **branches)
{
	struct branch_list list = {};

	if (!strcmp(arch, "aarch64"))
		find_arm64(code, size, address, &list);
	else if (strcmp(arch, "x86_64") != 0 ||
		 walk_x86(code, size, address, add_x86_branch, &list))
		array_push(list.branches, list.nr)->kind = BRANCH_UNKNOWN;
	*branches = list.branches;
	return list.nr;
}

/* Both moves are an ADD of a constant, in which register 31 is SP. */
static void note_arm64_stack_use(uint32_t word, struct stack_use *use)
{
	uint32_t to = word & 31, from = word >> 5 & 31;

	if ((word & 0xff800000) != 0x91000000)
		return;
	use->sets_frame_pointer |= to == 29 && from == 31;
	use->sets_stack_pointer |= to == 31 && from != 31 && from != 29;
}

bool branches_switch_stacks(const char *arch, const struct elf_function *function)
{
	struct stack_use use = {};

	if (!strcmp(arch, "x86_64"))
		walk_x86(function->code, function->size, function->address, note_x86_stack_use,
			 &use);
	else
		for (size_t at = 0; at + ARM64_WORD <= function->size; at += ARM64_WORD)
			note_arm64_stack_use(arm64_word(function->code + at), &use);
	return use.loads_other_stack || (use.sets_stack_pointer && !use.sets_frame_pointer);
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
