// SPDX-License-Identifier: GPL-2.0
/*
 * arm64 and ppc64le. Their branches and relocated fields are a few fixed bit
 * patterns, and those are read directly: capstone 4 stops at instructions that
 * every current kernel has, such as LSE atomics and POWER10's prefixed ones.
 */
#include "analysis/insn.h"
#include "util/alloc.h"

#define BIT(n) (1U << (n))
#define ARM64_CALLEE_SAVED 0x1ff80000U	/* x19 to x28 */
#define PPC_CALLEE_SAVED 0xffffc000U	/* r14 to r31 */
#define PPC_TOC 2

/* The registers that hold the upper part of an address, whose lower part the linker fills in. */
struct bases {
	uint32_t now;
	uint32_t always;	/* saved over calls, and so used far from where they are set */
	bool relative_prefix;
};

typedef uint32_t decode_fn(struct insn *insn, uint32_t word, struct bases *bases);

static uint32_t field(uint32_t word, unsigned int low, unsigned int bits)
{
	return word >> low & (BIT(bits) - 1);
}

static bool is_base(const struct bases *bases, uint32_t reg)
{
	return (bases->now | bases->always) & BIT(reg);
}

/* Take a signed distance in instructions from @word, and return the word without it. */
static uint32_t branch(struct insn *insn, enum insn_kind kind, uint32_t word, unsigned int low,
		       unsigned int bits)
{
	int64_t distance = (int64_t)(field(word, low, bits) ^ BIT(bits - 1)) - BIT(bits - 1);

	insn->kind = kind;
	if (distance)
		insn->target = insn->address + (uint64_t)(4 * distance);
	return word & ~((BIT(bits) - 1) << low);
}

static uint32_t decode_arm64_data(uint32_t word, struct bases *bases)
{
	uint32_t rd = field(word, 0, 5), rn = field(word, 5, 5), shape = word;
	bool add = (word & 0xffc00000) == 0x91000000, access = (word & 0x3b000000) == 0x39000000;
	bool store = (word & 0x0a400000) == 0x08000000;

	if ((word & 0x9f000000) == 0x90000000) {		/* adrp */
		bases->now |= BIT(rd);
		bases->always |= BIT(rd) & ARM64_CALLEE_SAVED;
		return word & 0x9f00001f;
	}
	if ((word & 0x9f000000) == 0x10000000)			/* adr */
		shape &= 0x9f00001f;
	else if ((word & 0x3b000000) == 0x18000000)		/* ldr from a literal */
		shape &= 0xff00001f;
	else if ((add || access) && is_base(bases, rn))
		shape &= 0xffc003ff;
	if (!store)
		bases->now &= ~BIT(rd);
	return shape;
}

static uint32_t decode_arm64(struct insn *insn, uint32_t word, struct bases *bases)
{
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
		bases->now |= BIT(rt);
		bases->always |= BIT(rt) & PPC_CALLEE_SAVED;
		return word & 0xffff0000;
	}
	if (op == 14 || op == 15 || op == 32 || op == 34 || op == 40 || op == 58)
		bases->now &= ~BIT(rt);				/* addi, addis and loads */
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

static struct insns decode_words(const uint8_t *bytes, size_t size, uint64_t address,
				 decode_fn *decode)
{
	struct insns insns = { xcalloc(size / 4 + 1, sizeof(struct insn)), size / 4 };
	struct bases bases = {};

	/* The first pass finds the bases that are set below where they are used. */
	for (int pass = 0; pass < 2; pass++) {
		bases = (struct bases){ .always = bases.always };
		for (size_t i = 0; i < insns.nr; i++) {
			const uint8_t *b = bytes + 4 * i;
			uint32_t word = b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24;
			struct insn *insn = &insns.items[i];

			insn->address = address + 4 * i;
			insn->target = NO_TARGET;
			insn->size = 4;
			insn->shape = decode(insn, word, &bases);
		}
	}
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
