// SPDX-License-Identifier: GPL-2.0
/*
 * arm64 and ppc64le. Their branches and relocated fields are a few fixed bit
 * patterns, and those are read directly: capstone 4 stops at instructions that
 * every current kernel has, such as LSE atomics and POWER10's prefixed ones.
 */
#include <stdlib.h>

#include "binary/insn.h"
#include "util/api.h"

#define BIT(n) (1U << (n))
/* Each carries the bases over one more backward jump. */
#define PASSES 6
#define ARM64_FP 29
#define ARM64_SP 31
#define PPC_SP 1
#define PPC_TOC 2

/* The registers that hold the upper part of an address, whose lower part the linker fills in. */
struct bases {
	uint32_t registers;
	uint64_t slots;		/* of the stack, modulo 64, where one is ever spilt */
	bool relative_prefix;
	/* An arm64 PLT entry is "adrp x16, page", "ldr x17, [x16, slot - page]" and "br x17". */
	uint64_t plt_page;
	uint64_t plt_slot;
};

typedef uint32_t decode_fn(struct insn *insn, uint32_t word, struct bases *bases);

static uint32_t field(uint32_t word, unsigned int low, unsigned int bits)
{
	return word >> low & (BIT(bits) - 1);
}

static int64_t signed_field(uint32_t word, unsigned int low, unsigned int bits)
{
	return (int64_t)(field(word, low, bits) ^ BIT(bits - 1)) - BIT(bits - 1);
}

static bool is_base(const struct bases *bases, uint32_t reg)
{
	return bases->registers & BIT(reg);
}

static void set_base(struct bases *bases, uint32_t reg, bool base)
{
	bases->registers = (bases->registers & ~BIT(reg)) | (uint32_t)base << reg;
}

/* Take a signed distance in instructions from @word, and return the word without it. */
static uint32_t branch(struct insn *insn, enum insn_kind kind, uint32_t word, unsigned int low,
		       unsigned int bits)
{
	insn->kind = kind;
	insn->target = insn->address + (uint64_t)(4 * signed_field(word, low, bits));
	insn->unlinked = insn->target == insn->address;
	return word & ~((BIT(bits) - 1) << low);
}

static void spill(struct bases *bases, bool load, uint32_t reg, uint32_t slot)
{
	if (load)
		set_base(bases, reg, bases->slots >> slot % 64 & 1);
	else
		bases->slots |= (uint64_t)is_base(bases, reg) << slot % 64;
}

/* Returns whether @word moves one or two 64-bit registers to or from the frame. */
static bool spill_arm64(uint32_t word, struct bases *bases)
{
	bool pair = (word & 0xff800000) == 0xa9000000, load = word & BIT(22);
	uint32_t rn = field(word, 5, 5), slot = pair ? field(word, 15, 7) : field(word, 10, 12);

	if ((rn != ARM64_SP && rn != ARM64_FP) || (!pair && (word & 0xff800000) != 0xf9000000))
		return false;
	spill(bases, load, field(word, 0, 5), slot);
	if (pair)
		spill(bases, load, field(word, 10, 5), slot + 1);
	return true;
}

static uint32_t decode_arm64_data(uint32_t word, struct bases *bases)
{
	uint32_t rd = field(word, 0, 5), rn = field(word, 5, 5), shape = word;
	bool add = (word & 0xffc00000) == 0x91000000, access = (word & 0x3b000000) == 0x39000000;
	bool store = (word & 0x0a400000) == 0x08000000, vector = word & BIT(26);
	bool compare = (word & 0x1fe00000) == 0x1a400000, move = (word & 0xffe0ffe0) == 0xaa0003e0;

	if (spill_arm64(word, bases))
		return word;
	if ((word & 0x9f000000) == 0x90000000) {		/* adrp */
		set_base(bases, rd, true);
		return word & 0x9f00001f;
	}
	if ((word & 0x9f000000) == 0x10000000)			/* adr */
		shape &= 0x9f00001f;
	else if ((word & 0x3b000000) == 0x18000000)		/* ldr from a literal */
		shape &= 0xff00001f;
	else if ((add || access) && is_base(bases, rn))
		shape &= 0xffc003ff;
	if (!store && !vector && !compare)
		set_base(bases, rd, move && is_base(bases, field(word, 16, 5)));
	return shape;
}

static void follow_plt(struct insn *insn, uint32_t word, struct bases *bases)
{
	if ((word & 0x9f00001f) == 0x90000010)
		bases->plt_page = (insn->address & ~0xfffULL) +
				  ((uint64_t)signed_field(word, 5, 19) << 14 | field(word, 29, 2) << 12);
	else if ((word & 0xffc003ff) == 0xf9400211)
		bases->plt_slot = bases->plt_page + field(word, 10, 12) * sizeof(uint64_t);
	else if (word == 0xd61f0220)
		insn->slot = bases->plt_slot;
}

/* A move to or from the stack pointer is an add of a constant. */
static uint8_t stack_use_arm64(uint32_t word)
{
	uint32_t to = field(word, 0, 5), from = field(word, 5, 5);

	if ((word & 0xff800000) != 0x91000000)
		return 0;
	if (from == ARM64_SP)
		return to == ARM64_FP ? STACK_SETS_FRAME : 0;
	return to == ARM64_SP && from != ARM64_FP ? STACK_SETS_POINTER : 0;
}

static uint32_t decode_arm64(struct insn *insn, uint32_t word, struct bases *bases)
{
	follow_plt(insn, word, bases);
	insn->stack = stack_use_arm64(word);
	if ((word & 0x7c000000) == 0x14000000)			/* b, bl */
		return branch(insn, word >> 31 ? INSN_CALL : INSN_JUMP, word, 0, 26);
	if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000)
		return branch(insn, INSN_BRANCH, word, 5, 19);	/* b.cond, cbz, cbnz */
	if ((word & 0x7e000000) == 0x36000000)			/* tbz, tbnz */
		return branch(insn, INSN_BRANCH, word, 5, 14);
	if ((word & 0xfe000000) == 0xd6000000)			/* br, blr, ret, eret */
		insn->kind = field(word, 21, 3) == 0 ? INSN_INDIRECT_JUMP :
			     field(word, 21, 3) == 1 ? INSN_CALL : INSN_RETURN;
	else if (word == 0xd503201f)
		insn->kind = INSN_NOP;
	else if ((word & 0xffe0001f) == 0xd4200000 || !(word >> 16))	/* brk, udf */
		insn->kind = INSN_TRAP;
	else
		return decode_arm64_data(word, bases);
	return word;
}

static uint32_t decode_ppc_data(uint32_t word, struct bases *bases)
{
	uint32_t op = word >> 26, rt = field(word, 21, 5), ra = field(word, 16, 5);
	bool from_base = ra == PPC_TOC || (ra && is_base(bases, ra));

	if (op == 15 && (ra == PPC_TOC || rt == PPC_TOC)) {	/* addis */
		set_base(bases, rt, true);
		return word & 0xffff0000;
	}
	if ((op == 58 || op == 62) && ra == PPC_SP)		/* ld, std */
		spill(bases, op == 58, rt, field(word, 3, 13));
	else if (op == 14 || op == 15 || op == 32 || op == 34 || op == 40 || op == 58)
		set_base(bases, rt, false);			/* addi, addis and loads */
	else if (op == 31 && field(word, 1, 10) == 444)		/* or, mr */
		set_base(bases, ra, rt == field(word, 11, 5) && is_base(bases, rt));
	if (from_base && (op == 58 || op == 62))		/* the low bits are opcode */
		return word & 0xffff0003;
	return from_base && (op == 14 || (op >= 32 && op <= 55)) ? word & 0xffff0000 : word;
}

static uint32_t decode_ppc64le(struct insn *insn, uint32_t word, struct bases *bases)
{
	bool link = word & 1, always = (field(word, 21, 5) & 0x14) == 0x14;
	bool suffix = bases->relative_prefix;
	uint32_t op = word >> 26, extended = field(word, 1, 10);

	bases->relative_prefix = !suffix && op == 1 && (word & BIT(20));
	if (suffix)
		return word & 0xffff0000;
	if (bases->relative_prefix)
		return word & 0xfffc0000;
	if (op == 18)						/* b, bl */
		return branch(insn, link ? INSN_CALL : INSN_JUMP, word, 2, 24);
	if (op == 16 && !link)					/* bc */
		return branch(insn, always ? INSN_JUMP : INSN_BRANCH, word, 2, 14);
	if (op == 19 && (extended == 16 || extended == 528))	/* bclr, bcctr */
		insn->kind = link ? INSN_CALL : !always ? INSN_BRANCH :
			     extended == 16 ? INSN_RETURN : INSN_INDIRECT_JUMP;
	else if (word == 0x60000000 || word == 0x60420000)	/* the second ends a group */
		insn->kind = INSN_NOP;
	else if (word == 0x7fe00008 || !word)
		insn->kind = INSN_TRAP;
	else
		return decode_ppc_data(word, bases);
	return word;
}

/* @entering has the bases that jumps bring to each instruction; the last, to a jump table's. */
static void decode_pass(struct insns *insns, const uint8_t *bytes, uint64_t address,
			decode_fn *decode, uint32_t *entering, uint64_t *slots)
{
	struct bases bases = { .slots = *slots };

	for (size_t i = 0; i < insns->nr; i++) {
		const uint8_t *b = bytes + 4 * i;
		uint32_t word = b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24;
		struct insn *insn = &insns->items[i];

		*insn = (struct insn){ .address = address + 4 * i, .target = NO_TARGET, .size = 4 };
		bases.registers |= entering[i];
		insn->shape = decode(insn, word, &bases);
		if (insn->kind == INSN_INDIRECT_JUMP)
			entering[insns->nr] |= bases.registers;
		else if (insn->kind != INSN_CALL && !insn->unlinked &&
			 (insn->target - address) / 4 < insns->nr)
			entering[(insn->target - address) / 4] |= bases.registers;
		if (!insn_falls_through(insn))
			bases.registers = entering[insns->nr];
	}
	*slots = bases.slots;
}

static struct insns decode_words(const uint8_t *bytes, size_t size, uint64_t address,
				 decode_fn *decode)
{
	struct insns insns = { xcalloc(size / 4 + 1, sizeof(struct insn)), size / 4 };
	uint32_t *entering = xcalloc(insns.nr + 1, sizeof(*entering));
	uint64_t slots = 0;

	for (int pass = 0; pass < PASSES; pass++)
		decode_pass(&insns, bytes, address, decode, entering, &slots);
	free(entering);
	return insns;
}

struct insns insns_decode_arm64(const uint8_t *bytes, size_t size, uint64_t address)
{
	return decode_words(bytes, size, address, decode_arm64);
}

struct insns insns_decode_ppc64le(const uint8_t *bytes, size_t size, uint64_t address)
{
	return decode_words(bytes, size, address, decode_ppc64le);
}
